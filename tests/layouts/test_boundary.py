import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from sklearn.preprocessing import PolynomialFeatures

import gdviz
from gdviz.solver.optimizers.presets import PRESETS
from tests.inputs import blobs
from tests.support import decoded, redrawn, texts, words

THEME = gdviz.Theme()


def plot_of(scene, count=500):
    """Random places in the decision plot: their data coordinates and their pixels."""
    axes = max(scene.figure.axes[:-1], key=lambda ax: ax.bbox.width * ax.bbox.height)
    x, y = np.random.RandomState(0).uniform(axes.bbox.min + 2, axes.bbox.max - 2, (count, 2)).astype(int).T
    return axes.transData.inverted().transform(np.column_stack([x, y]) + 0.5), (scene.size[1] - 1 - y, x)


def scores_at(frame, X):
    scores = X @ frame.w.T + frame.b
    return np.column_stack([0 * scores, scores]) if scores.ndim == 1 else scores


def band_colours(classes):
    tints = [[THEME.tint(THEME.class_look(k)[0], share) for share in THEME.tints] for k in range(classes)]
    return np.round(255 * np.array([[to_rgb(tint) for tint in row] for row in tints]))


@pytest.mark.parametrize(("classes", "degree"), [(2, 1), (3, 1), (7, 1), (20, 1), (2, 3), (4, 2)])
def test_each_place_has_the_tint_of_its_class_and_confidence(classes, degree):
    scene = gdviz.boundary(blobs(classes, 60), optimizer="adam", degree=degree, frames=8)
    places, pixels = plot_of(scene)
    reach = 1.5 * np.ptp(places, axis=0) / 450  # a pixel and a half

    def colours_at(places, frame):
        X = PolynomialFeatures(degree, include_bias=False).fit_transform(places)
        scores = scores_at(frame, X)
        confidence = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
        return band_colours(classes)[scores.argmax(axis=1), np.searchsorted([0.6, 0.8, 0.95], confidence)]

    labels = texts(scene)
    for k in (2, -1):
        expected, seen = colours_at(places, scene.frames[k]), redrawn(scene, k)[pixels]
        around = [colours_at(places + reach * way, scene.frames[k]) for way in ((1, 1), (1, -1), (-1, 1), (-1, -1))]
        off_edges = (around == expected).all(axis=(0, 2))
        uncovered = (seen[:, None] == band_colours(classes).reshape(-1, 3)).all(axis=2).any(axis=1)  # by a mark
        uncovered &= [not any(box.grown(5).contains(x, y) for *_, box in labels) for y, x in zip(*pixels)]
        assert (off_edges & uncovered).mean() > 0.75
        assert (seen == expected)[off_edges & uncovered].all()


def test_the_zero_start_prefers_no_class_and_a_vertical_boundary_stands_at_its_x():
    scene = gdviz.boundary(blobs(2, 10), start="zero", steps=2)
    assert (redrawn(scene, 0)[plot_of(scene)[1]] == (0xF4, 0xF5, 0xF7)).all(axis=1).mean() > 0.95
    scene = gdviz.boundary(blobs(2, 10), start=[4, 0, -1], steps=2)
    axes = max(scene.figure.axes[:-1], key=lambda ax: ax.bbox.width * ax.bbox.height)
    (left, bottom), (right, top) = axes.bbox.get_points().round().astype(int)
    ink = (redrawn(scene, 0)[700 - top : 700 - bottom, left:right].max(axis=2) < 60).mean(axis=0)
    assert np.flatnonzero(ink > 0.9).mean() + left + 0.5 == pytest.approx(axes.transData.transform((0.25, 0))[0], abs=1)


def flips(scene):
    """The share of the plot whose class changes from each picture to the next."""
    places = plot_of(scene)[0]
    classes = np.array([scores_at(frame, places).argmax(axis=1) for frame in scene.frames])
    return (classes[1:] != classes[:-1]).mean(axis=1), (classes[0] != classes[-1]).mean()


def test_a_two_class_boundary_visibly_moves():
    assert flips(gdviz.boundary(classes="versicolor,virginica"))[1] > 0.4


def test_a_long_unshuffled_run_does_not_strobe():
    scene = gdviz.boundary(optimizer="minibatch:lr=0.1", epochs=800, standardize=False, shuffle=False)
    steps = [frame.step for frame in scene.frames]
    assert (len(steps), steps[0], steps[-1]) == (200, 0, 12_000) and not (np.array(steps) % 15).any()
    assert flips(scene)[0].mean() < 0.02
    assert steps[100] < 3000  # most of the change comes early


def test_shuffled_frames_over_an_epoch_apart_are_on_epoch_ends():
    steps = np.array([frame.step for frame in gdviz.boundary(steps=12_000).frames])
    assert len(steps) == 200 and not (steps[1:][np.diff(steps) > 15] % 15).any()


def test_a_short_run_shows_every_step_for_at_least_four_seconds():
    scene = gdviz.boundary(steps=5)
    assert [frame.step for frame in scene.frames] == [0, 1, 2, 3, 4, 5]
    assert 4 <= len(list(scene.animation.new_saved_frame_seq())) / 25 < 5.5


def test_the_readout_and_the_csv_give_the_solvers_numbers(iris):
    X = iris[["Petal.Length", "Petal.Width"]] * [1e5, 1]
    frames = list(gdviz.descend(X, iris.Species, steps=4500))
    scene = gdviz.boundary((X, iris.Species), steps=4500)
    shown = [
        float(text.replace("−", "-"))
        for text in words(scene)
        if text.lstrip("−")[:1].isdigit() and text[-1].isdigit() and "/" not in text
    ]
    for value in (*frames[-1].w.ravel(), *frames[-1].b, frames[-1].error, frames[-1].loss):
        assert float(f"{value:.3g}") in shown
    scene.save("steps.csv")
    table = pd.read_csv("steps.csv")
    assert table.step.tolist() == list(range(4501))
    assert table["w_virginica_Petal.Width"].tolist() == pytest.approx([frame.w[2, 1] for frame in frames])
    assert table.loss.tolist() == pytest.approx([frame.loss for frame in frames])


def test_each_family_of_optimizer_shows_its_own_rule():
    rules = {tuple(text for text in words(gdviz.boundary(optimizer=name, steps=2)) if "$" in text) for name in PRESETS}
    assert len(rules) == 11  # gd, sgd and minibatch differ only in the batch


def test_three_features_say_so_and_mark_the_rows_that_are_wrong():
    scene = gdviz.boundary(features="all", steps=20)
    assert any("principal plane of 4 features (96% of variance)" in text for text in words(scene))
    assert "wrong" in words(scene)


def test_a_higher_degree_fits_moons_and_too_high_a_one_overfits():
    low, right, high = (
        gdviz.boundary("moons", degree=d, optimizer="adam", steps=3000).summary["runs"][0] for d in (1, 3, 9)
    )
    assert right["test_loss"] < min(low["test_loss"], high["test_loss"]) and high["loss"] < right["loss"] < low["loss"]
    assert any("degree=2" in note for note in gdviz.boundary("circles", degree=1).notes)


@pytest.mark.parametrize("features", [2, 4])
def test_a_wild_value_is_marked_at_the_edge_and_the_view_holds_the_rest(features):
    table = blobs(rows=300, features=features)
    clean = np.ptp(plot_of(gdviz.boundary(table, features="all", steps=2))[0], axis=0)
    table.loc[0, "f0"], table.loc[40, "f1"] = np.nan, 14_000
    table.to_csv("t.csv", index=False)
    scene = gdviz.boundary("t.csv", features="all", steps=2)
    assert np.ptp(plot_of(scene)[0], axis=0) == pytest.approx(clean, rel=0.2)
    assert any("1 outside the view" in text for text in words(scene))
    assert any('row 41 (line 42), where "f1" is 14000' in note for note in scene.notes)


def test_a_small_distant_class_is_no_outlier():
    table = blobs(2)
    table.loc[:4] = table.loc[:4].assign(f0=lambda rows: rows.f0 + 900, label="far")
    assert not any("outside" in text for text in words(gdviz.boundary(table, steps=2)))


def test_the_error_says_what_it_is_and_an_empty_title_is_none():
    shown = words(gdviz.boundary(steps=2, title=""))
    assert "mean |y−p|" in shown and not any("decision boundary" in text for text in shown)


def test_the_advice_for_a_hopeless_label_names_its_rival():
    table = blobs(2).rename(columns={"label": "passed"}).assign(tier=np.random.RandomState(0).randint(4, size=150))
    assert any('If the label should be "passed"' in note for note in gdviz.boundary(table, optimizer="gd").notes)


def test_the_first_picture_is_held():
    gdviz.boundary().save("a.gif")
    assert decoded("a.gif")[1][0] == 600


def test_many_weights_are_left_to_the_json():
    report = gdviz.boundary("moons", degree=9, steps=2).report
    assert "54 weights; --json lists them" in report and max(map(len, report.splitlines())) < 120
