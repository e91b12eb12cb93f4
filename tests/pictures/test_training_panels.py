"""What the panels of a training scene draw, and where."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import gdviz
from tests.inputs import blobs
from tests.recording import Picture, same_points

THEME = gdviz.Theme()
TABLE = blobs(rows=60)
X, Y = TABLE[["f0", "f1"]].to_numpy(), np.arange(60) % 3


def bowl(x, y):
    return (x - 1) ** 2 + 6 * (y + 0.5) ** 2 + x * y


def loss_plot(picture):
    return next(ax for ax in picture.plots if ax.get_xlim()[0] == 0 and ax is not picture.largest_plot)


@pytest.mark.parametrize("k", [1, 7, -1])
def test_the_clock_and_the_readout_give_this_pictures_numbers(k):
    picture = Picture(gdviz.boundary(TABLE, steps=20), k)
    frame = picture.frame
    assert picture.beside("step") == f"{frame.step}/20"
    assert picture.beside("accuracy") == f"{frame.accuracy:.1%}"
    assert float(picture.beside("mean |y−p|")) == float(f"{frame.error:.3g}")


@pytest.mark.parametrize("k", [3, -1])
def test_the_loss_curve_runs_up_to_this_pictures_step(k):
    scene = gdviz.boundary(TABLE, steps=20)
    picture = Picture(scene, k)
    expected = [(frame.step, frame.loss) for frame in scene.frames[: picture.frame.step + 1]]
    [curve] = picture.lines(loss_plot(picture), THEME.accent)
    assert curve == pytest.approx(np.array(expected))
    assert picture.marks(loss_plot(picture), face=THEME.accent) == pytest.approx(np.array(expected[-1:]))


def test_each_row_has_the_colour_and_shape_of_its_class():
    picture = Picture(gdviz.boundary(TABLE, steps=2))
    for code, shape in enumerate("o^s"):
        assert same_points(picture.marks(picture.largest_plot, face=THEME.classes[code], shape=shape), X[code == Y])


@pytest.mark.parametrize("k", [1, 4])
def test_rings_are_on_the_rows_of_this_steps_batch(k):
    picture = Picture(gdviz.boundary(TABLE, steps=6), k)
    batch = np.random.RandomState(0).permutation(60)[10 * (k - 1) : 10 * k]
    assert same_points(picture.marks(picture.largest_plot, shape="o", face=None), X[batch])


def test_crosses_are_on_the_rows_that_the_model_gets_wrong():
    table = blobs(rows=60, features=3)
    picture = Picture(gdviz.boundary(table, features="all", steps=3), 1)
    scores = table.filter(like="f").to_numpy() @ picture.frame.w.T + picture.frame.b
    wrong, ax = scores.argmax(axis=1) != Y, picture.largest_plot
    expected = [picture.marks(ax, face=THEME.classes[code])[wrong[code == Y]] for code in range(3)]
    assert 0 < wrong.sum() < 30 and same_points(picture.marks(ax, shape="x"), np.concatenate(expected))


def test_each_plot_of_a_comparison_has_its_own_runs_boundary():
    picture = Picture(gdviz.compare(blobs(2), optimizers=["gd:lr=0.1", "gd:lr=3"], steps=4))
    plots = sorted((ax for ax in picture.plots if ax.get_xlim()[0] != 0), key=lambda ax: ax.bbox.x0)
    for ax, frame in zip(plots, picture.frame, strict=True):
        [boundary] = picture.lines(ax, THEME.ink)
        assert boundary[:2] @ frame.w + frame.b == pytest.approx([0, 0], abs=1e-6)


def test_paths_follow_the_steps_and_each_head_is_at_this_pictures_step():
    scene = gdviz.landscape(bowl, optimizers=["gd:lr=0.05", "adam:lr=0.2"], start=(-2, 1))
    k = next(k for k, frames in enumerate(scene.frames) if frames[0].step == 9)
    picture = Picture(scene, k)
    for run, (colour, shape) in enumerate(map(THEME.run_look, (0, 3))):
        expected = np.array([(frames[run].x, frames[run].y) for frames in scene.frames[: k + 1]])
        [path] = picture.lines(picture.largest_plot, colour)
        assert path == pytest.approx(expected)
        assert picture.marks(picture.largest_plot, shape=shape) == pytest.approx(expected[-1:])


def test_each_contour_is_a_level_of_the_function():
    picture = Picture(gdviz.landscape(bowl, optimizer="gd:lr=0.05", start=(-2, 1)))
    contours = picture.lines(picture.largest_plot, THEME.page)
    assert len(contours) >= 5
    for contour in contours:
        levels = bowl(*contour[np.isfinite(contour[:, 0])].T)
        assert np.ptp(levels) < 0.03


def test_the_relief_is_a_shaded_surface_under_the_paths():
    picture = Picture(gdviz.landscape("himmelblau", view="3d"))
    places = np.concatenate([call.points for call in picture.found("line", where=lambda c: c.moving)])
    x, y = np.median(places[places[:, 0] < 500], axis=0).astype(int)
    around = picture.pixels[y - 60 : y + 60, x - 60 : x + 60].reshape(-1, 3) / 255
    way = np.subtract(to_rgb(THEME.surface), 1)
    share = (around - 1) @ way / (way @ way)
    is_tint = (np.abs(around - 1 - share[:, None] * way).max(axis=1) < 0.01) & (share > 0.04)
    assert is_tint.mean() > 0.7 and np.ptp(share[is_tint]) > 0.1


class Dot:
    def draw(self, ax, frames, theme):
        self.ax = ax
        ax.set(xlim=(-1, 11), ylim=(-1, 1))
        [dot] = ax.plot([], [], "s", color="#FF00FF", markersize=9)
        return lambda k: [dot.set_data([frames[k].step], [0]) or dot]


@pytest.mark.parametrize("k", [0, 6])
def test_a_panel_of_ones_own_is_posed_for_each_picture(k):
    panel = Dot()
    picture = Picture(gdviz.boundary(TABLE, steps=10, panels=[panel]), k)
    assert [step for step in range(11) if picture.colour_at((step, 0), panel.ax) == "#FF00FF"] == [k]
