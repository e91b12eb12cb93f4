"""Rows and columns of panels, `panels=`, and panels and scenes of one's own."""

from itertools import combinations

import numpy as np
import pytest

import gdviz
from gdviz.draw.box import Box
from gdviz.scene.slots import Slot, Span, column, first_that_fits, optional, row
from tests.recording import Picture
from tests.support import text_faults, words


def test_slots_share_a_box_within_their_limits_and_fall_back_in_order():
    a, b, c = (
        Slot(print, Span(least, share, most), shows=name)
        for name, least, share, most in (("a", 100, 3, 999), ("b", 100, 1, 150), ("c", 300, 1, 999))
    )
    layout = first_that_fits(row(a, b, optional(c), gap=0), column(a, b, gap=0))

    def widths(width):
        return {slot.shows: box.width for slot, box in layout.placed(Box(0, 0, width, 400))}

    assert widths(1650) == {"a": 999, "b": 150, "c": 501} and widths(700) == {"a": 300, "b": 100, "c": 300}
    assert widths(480) == {"a": 360, "b": 120} and widths(150) == {"a": 150, "b": 150}


@pytest.mark.parametrize("seed", range(5))
def test_random_layouts_that_fit_keep_their_panels_apart_and_inside(seed):
    random = np.random.RandomState(seed)

    def tree(depth):
        if not depth:
            return Slot(print, *(Span(random.randint(20, 90), random.randint(3)) for _ in "xy"))
        return (row, column)[random.randint(2)](*(tree(random.randint(depth)) for _ in range(random.randint(2, 4))))

    for layout in (tree(3) for _ in range(20)):
        box = Box(0, 0, layout.width.least + random.randint(500), layout.height.least + random.randint(500))
        placed = layout.placed(box)
        assert all(
            one.within(box.grown(3)) and one.width >= s.width.least - 1 and one.height >= s.height.least - 1
            for s, one in placed
        )
        assert not any(one.meets(other) for (_, one), (_, other) in combinations(placed, 2))


class Layers:
    title = "Mine"

    def draw(self, ax, frames, theme):
        self.ax = ax
        ax.set(xlim=(0, 4), ylim=(0, 1))
        ax.axvspan(0, 1, color="#00FF00", zorder=9)  # fixed, and above all that moves
        high, low = ax.axvspan(0, 2, color="#FF0000", zorder=5), ax.axvspan(0, 3, color="#0000FF", zorder=4)
        blinking = ax.axvspan(3, 4, color="#FF00FF")

        def pose(k):
            blinking.set_visible(k % 2 == 1)
            return [high, low, blinking]

        return pose


@pytest.mark.parametrize(("k", "last"), [(0, "#FFFFFF"), (1, "#FF00FF"), (2, "#FFFFFF")])
def test_a_panel_of_ones_own_keeps_its_zorder_and_visibility(k, last):
    panel = Layers()
    picture = Picture(gdviz.Scene(range(3), panels=[panel]), k)
    assert [picture.colour_at((x + 0.5, 0.5), panel.ax) for x in range(4)] == ["#00FF00", "#FF0000", "#0000FF", last]


MIXES = [
    ("boundary", {}, ["data", "surface"]),
    ("boundary", {}, ["surface", "data", "loss", "readout", "rule"]),
    ("boundary", {}, ["loss", Layers(), "data"]),
    ("compare", {}, ["data", "surface", "readout"]),
    ("landscape", {"data": "beale"}, ["loss", "surface"]),
    ("thresholds", {"search": "exact"}, ["matrix", "scores", "scorecard"]),
]


@pytest.mark.parametrize(("command", "settings", "panels"), MIXES)
def test_named_panels_are_all_that_is_shown_and_the_first_is_the_largest(command, settings, panels):
    scene = getattr(gdviz, command)(panels=panels, frames=5, size=(960, 900), **settings)
    areas = [box.width * box.height for slot, box in scene.stage.panels if slot.height.least > 50]
    assert len(areas) == len(panels) and areas[0] == max(areas)
    assert not [fault for size in (480, 960, (600, 900)) for fault in text_faults(scene.rebuild(size=size))]


@pytest.mark.parametrize(
    ("command", "panels", "size"),
    [
        ("boundary", ["data", "surface"], 720),
        ("boundary", ["loss", "surface"], 720),
        ("boundary", ["loss", "readout", "data", "surface"], 960),
        ("compare", ["surface", "data"], 640),
    ],
)
def test_named_plots_shrink_before_one_is_left_out(command, panels, size):
    scene = getattr(gdviz, command)(panels=panels, frames=5, size=size)
    areas = [box.width * box.height for slot, box in scene.stage.panels if slot.height.least > 50]
    assert len(areas) == len(panels) and areas[0] == max(areas) and not text_faults(scene)


def test_data_and_surface_show_one_run_in_both_spaces():
    scene = gdviz.boundary(classes="versicolor,virginica", features="Petal.Width", panels="data,surface", steps=20)
    picture = Picture(scene, 9)
    surface = max(picture.plots, key=lambda ax: ax.bbox.x0)
    assert picture.marks(surface, size=14) == pytest.approx(picture.frame.params[None])
    assert {"Petal width (cm)", "w, standardised"} <= set(words(scene)) and "Loss" not in words(scene)


def test_a_panel_with_no_room_is_named():
    scene = gdviz.boundary(panels="data,loss,surface", size=480, steps=2)
    assert any('no room for "surface"' in note for note in scene.notes) and "Direction 1" not in words(scene)


@pytest.mark.parametrize(
    ("command", "settings", "message"),
    [
        ("boundary", {"panels": "data,matrix"}, "^panels must be some of data, surface"),
        ("landscape", {"data": "beale", "panels": "data"}, "no data to show"),
        ("thresholds", {"search": ["exact", "exact"], "panels": "matrix"}, "for one search"),
    ],
)
def test_a_panel_that_does_not_apply_is_refused_by_the_call(command, settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        getattr(gdviz, command)(**settings)


def test_the_clock_of_ones_own_scene_shows_real_steps_or_the_readings_given(iris):
    run = list(gdviz.descend(iris.iloc[:, :4], iris.Species, steps=40))[::10]
    for values, settings, expected in [
        (run, {}, {"step", "10/40"}),
        (list(zip(run, run)), {}, {"step", "10/40"}),
        ("abcde", {}, {"frame", "2/5"}),
        (run, {"readings": [0.5, 1.5, 2, 4, 8], "clock": "λ"}, {"λ", "1.5/8"}),
        (run, {"readings": ["k = 1", "近傍 5", "c", "d", "e"]}, {"近傍 5"}),
    ]:
        assert expected <= set(words(gdviz.Scene(values, panels=[Layers()], **settings), 1))
    with pytest.raises(gdviz.InputError, match="2 readings for 5 values"):
        gdviz.Scene(run, panels=[Layers()], readings=[1, 2])
