"""What the pictures of a comparison draw: the wait, rings, trails, bands, ravines, parabolas and ghosts."""

import numpy as np
import pytest

import gdviz
from gdviz.draw.theme import see_through
from gdviz.panels.run_marks import run_looks
from gdviz.player.changes import Changes
from gdviz.player.steering import Turn, dials_of
from tests.recording import Picture, same_points
from tests.support import words

THEME = gdviz.Theme()
PENGUINS = gdviz.load("penguins")[["bill_length_mm", "bill_depth_mm"]].dropna().to_numpy()


@pytest.mark.parametrize(
    "settings", [{}, {"frames": 36}, {"epochs": 2}, {"data": "iris"}, {"data": "moons", "epochs": 3}]
)
def test_gd_waits_for_at_most_a_quarter_of_the_pictures(settings):
    frames = gdviz.compare(**settings).frames
    assert 0.1 < np.mean([gd.step == 0 for gd, *_ in frames]) <= 0.25


def test_a_waiting_run_says_which_row_it_is_reading():
    scene = gdviz.compare()
    assert f"reading row {scene.frames[30][1].step} of 342" in " ".join(
        words(scene, 30)
    )  # SGD takes a step for each row
    assert not any("reading" in text for text in words(scene, 60))


def test_each_run_has_its_batch_ringed_and_a_trail_of_its_last_boundaries():
    scene = gdviz.compare(classes="Adelie,Chinstrap,Gentoo")
    picture = Picture(scene, 120)
    *tiles, loss = picture.plots
    for ax, frame in zip(tiles, picture.frame):
        rings = picture.marks(ax, face=None, edge=THEME.ink)
        assert same_points(rings, PENGUINS[frame.batch] if len(frame.batch) < 342 else np.empty((0, 2)))
    [trail] = picture.lines(tiles[1], see_through(THEME.ink, 0.35))
    ends = trail[np.isfinite(trail[:, 0])]
    scores = np.sort([ends @ frames[1].w.T + frames[1].b for frames in scene.frames[117:120]], axis=2)
    is_on = np.isclose(scores[..., -1], scores[..., -2])
    assert is_on.any(axis=0).all() and is_on.any(axis=1).all()
    assert loss.bbox.width > 700 and loss.bbox.height > 140


def test_the_loss_panel_shows_medians_bands_and_wins():
    scene = gdviz.compare("iris", optimizers=["sgd", "minibatch"], steps=30, seeds=9, panels="loss")
    picture, sgd = Picture(scene), scene.summary["runs"][0]
    ax, colour = picture.largest_plot, THEME.optimizers[1]
    low, median, high = np.quantile([one["loss"] for one in sgd["seeds"]], [0.1, 0.5, 0.9])
    assert picture.lines(ax, colour)[0][-1] == pytest.approx([30, median])
    [band] = picture.found("fill", ax, lambda call: call.look == see_through(colour, 0.18))
    assert band.points[np.isclose(band.points[:, 0], 30), 1] == pytest.approx([low, high])
    assert f"SGD, won {sgd['wins']}" in words(scene)


@pytest.mark.parametrize("settings", [{}, {"features": "flipper_length_mm,body_mass_g", "classes": "Adelie,Chinstrap"}])
def test_the_raw_surface_is_a_ravine_beside_a_bowl(settings):
    scene = gdviz.compare(vary="standardize=no,yes", **settings)
    assert words(scene).count("The way to the answer") == 2
    steepness = []
    for part, _ in scene.result.by_surface:
        [surface] = part._surfaces.values()
        [(*start, height)], [(*bottom, lowest)] = surface.paths[0][:1], surface.minima
        assert (height, *bottom) == pytest.approx([part.runs[0].losses[0], 0, 0], abs=1e-6)
        [aside] = part.objective.losses(part.parameter_plane.lift(np.array([[0, start[0] / 4]])))
        steepness.append((aside - lowest) / (height - lowest))
    assert steepness[0] > 20 * steepness[1]


def test_newton_shows_the_parabola_that_it_fits():
    picture = Picture(gdviz.landscape("x^4/4", start=2, optimizers=["newton"], steps=3), 0)
    ax = picture.largest_plot
    [parabola] = [
        call for call in picture.found("line", where=lambda c: c.look == THEME.accent) if len(call.points) == 120
    ]
    x, y = picture.in_data(parabola.points, ax).T
    assert y == pytest.approx(4 + 8 * (x - 2) + 6 * (x - 2) ** 2)
    assert picture.marks(ax, face=THEME.page, edge=THEME.accent) == pytest.approx(np.array([[4 / 3, 4 / 3]]))


def test_an_optimizer_keeps_its_colour_where_it_can():
    def looks(*optimizers):
        scene = gdviz.landscape("ravine", optimizers=optimizers, steps=2)
        return run_looks(scene.stage.page, scene.result)

    assert looks("adam", "gd")[::-1] == looks("gd", "momentum", "adam:name=Mine")[::2]
    assert len({*looks("sgd", "newton", "adamw", "lion", "gd")}) == 5 and len({*looks("gd", "gd:lr=0.1")}) == 2


def steer(scene, changes, *turns):
    for turn in turns:
        changes.add_turn(turn)
    following = scene.rebuild(**changes.keywords_for(scene))
    changes.made_from(scene)
    following.follow(scene)
    return following


@pytest.mark.parametrize(("dial", "key"), [("learning rate", "lr"), ("batch", "batch")])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_turn_and_its_opposite_return_to_the_same_value(dial, key, direction):
    changes, scenes = Changes(), [gdviz.boundary(optimizer="adam:lr=0.04,batch=16", steps=5)]
    for way in (direction, direction, -direction, -direction):
        scenes.append(steer(scenes[-1], changes, Turn(0, dial, way)))
    values = [scene.summary["runs"][0][key] for scene in scenes]
    assert values == values[::-1] and len(set(values)) == 3


def test_steering_a_varied_scene_turns_every_run_of_that_optimizer():
    scene = gdviz.compare("moons", vary="degree=1,3", steps=5)
    runs = steer(scene, Changes(), Turn(0, "learning rate", 1)).summary["runs"]
    assert [(run["degree"], run["lr"]) for run in runs] == [(1, 1), (3, 1)]
    for differing in (scene.rebuild(vary="lr=1,2"), gdviz.compare(vary="standardize=no,yes")):
        assert [list(dials) for dials in dials_of(differing)] == [["optimizer", "batch"]]


@pytest.mark.parametrize("make", [gdviz.landscape, gdviz.regression, lambda: gdviz.landscape("x^2 + 9*y^2")])
def test_the_view_stays_still_and_the_last_run_stays_as_a_ghost(make, monkeypatch):
    before = make()
    after = steer(before, Changes(), *[Turn(0, "learning rate", -1)] * 4)
    monkeypatch.setattr(after, "rebuild", lambda: after)
    picture, old = Picture(after), before.result.runs[0]
    assert [ax.viewLim.bounds for ax in after.figure.axes] == [ax.viewLim.bounds for ax in before.figure.axes]
    colour = run_looks(after.stage.page, after.result)[0][0]
    [curve] = picture.lines(picture.plots[-1], THEME.tint(colour, 0.3))
    assert curve[:, 1] == pytest.approx(old.losses)
    [path] = picture.lines(picture.plots[-2], THEME.tint(colour, 0.45))
    assert path == pytest.approx(before.result.parameter_plane.project(old.params))
