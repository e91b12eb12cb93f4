"""What the network, hidden and margin pictures draw, against the frame's own w and b."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

import gdviz
from tests.inputs import blobs, through_layers
from tests.recording import Picture, same_points
from tests.support import words

THEME = gdviz.Theme()
NEGATIVE, POSITIVE = (THEME.tint(colour, 0.6) for colour in (THEME.exact, THEME.accent))
TABLE = gdviz.load("xor")
X, IS_B = TABLE[["x1", "x2"]].to_numpy(), (TABLE.label == "B").to_numpy()


def neurons(picture):
    """For each layer, the corners of its neurons from the top down."""
    boxes = sorted(tuple(call.points.ravel()) for call in picture.found("image"))
    return [[box for box in boxes if box[0] == left] for left in sorted({box[0] for box in boxes})]


def test_each_neuron_shows_the_sign_of_its_output_over_the_plane():
    picture = Picture(gdviz.boundary("xor", model="mlp:hidden=4x3", steps=80))
    ax, shares = picture.largest_plot, np.array([(a, b) for a in (0.1, 0.5, 0.9) for b in (0.1, 0.5, 0.9)])
    places = ax.transData.inverted().transform(ax.transAxes.transform(shares))
    layers, checked = neurons(picture), 0
    assert list(map(len, layers)) == [2, 4, 3, 1]
    for boxes, outputs in zip(layers[1:-1], through_layers(places, picture.frame.w, picture.frame.b)):
        for (left, top, right, bottom), values in zip(boxes, outputs.T):
            for (across, up), value in zip(shares, values):
                if abs(value) > 0.9:
                    pixel = picture.pixels[int(bottom - up * (bottom - top)), int(left + across * (right - left))]
                    assert to_hex(pixel / 255) == (POSITIVE if value > 0 else NEGATIVE)
                    checked += 1
    assert checked > 25


def test_each_weight_joins_its_two_neurons_in_the_colour_of_its_sign():
    picture = Picture(gdviz.boundary("xor", model="mlp:hidden=4x3", steps=80, standardize=False))
    layers, drawn = neurons(picture), {}
    for order, call in enumerate(picture.found("line", where=lambda call: call.look in (NEGATIVE, POSITIVE))):
        for curve in call.points.reshape(-1, 16, 2):
            drawn[round(curve[0, 0]) - 1, round(curve[0, 1]), round(curve[-2, 1])] = call.look, order
    assert len(drawn) == 8 + 12 + 3
    for sources, targets, w in zip(layers, layers[1:], picture.frame.w):
        ends = [(a[2], round((a[1] + a[3]) / 2), round((b[1] + b[3]) / 2)) for b in targets for a in sources]
        assert [drawn[end][0] for end in ends] == [POSITIVE if weight > 0 else NEGATIVE for weight in w.ravel()]
        orders = [drawn[ends[i]][1] // 2 for i in np.abs(w).ravel().argsort()]  # thicker ones come later
        assert orders == sorted(orders) and (len(w) == 1 or orders[0] < orders[-1])


def test_a_wide_layer_shows_some_of_its_neurons_and_says_so():
    picture = Picture(gdviz.boundary("xor", model="mlp:hidden=40x3", steps=2))
    assert list(map(len, neurons(picture))) == [2, 8, 3, 1] and "8 of 40" in words(picture.scene)


def test_two_hidden_neurons_are_the_axes():
    picture = Picture(gdviz.boundary("xor", model="mlp:hidden=5x2", steps=60, panels="hidden"))
    ax, seen = picture.largest_plot, through_layers(X, picture.frame.w, picture.frame.b)[-2]
    assert picture.marks(ax, face=THEME.classes[1]) == pytest.approx(seen[IS_B], abs=0.005)
    [line] = picture.lines(ax, THEME.ink)
    assert line[:2] @ picture.frame.w[-1][0] + picture.frame.b[-1] == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("k", [3, -1])
def test_projected_rows_lie_in_the_region_of_the_class_that_they_are_given(classes, k):
    table = blobs(classes)
    picture = Picture(gdviz.boundary(table, model="mlp", steps=40, panels="hidden"), k)
    scores = through_layers(table[["f0", "f1"]], picture.frame.w, picture.frame.b)[-1]
    given = scores.argmax(axis=1) if classes > 2 else (scores[:, 0] > 0).astype(int)
    codes, wrong = np.unique(table.label, return_inverse=True)[1], 0
    for owner, colour in enumerate(THEME.classes[:classes]):
        spots = np.concatenate([c.points for c in picture.found("marks", where=lambda c, x=colour: c.look.face == x)])
        for spot, predicted in zip(spots, given[codes == owner], strict=True):
            wrong += not picture.is_filled(spot, THEME.tint(THEME.classes[predicted], THEME.tints[0]))
    assert wrong <= 2  # places are rounded to whole pixels


@pytest.mark.parametrize(("loss", "margin"), [("hinge", 1), ("perceptron", 0)])
def test_the_margin_and_the_rows_that_push(loss, margin):
    table = gdviz.load("iris").query("Species != 'setosa'")
    rows, signs = table[["Petal.Length", "Petal.Width"]].to_numpy(), np.where(table.Species == "virginica", 1, -1)
    picture = Picture(gdviz.boundary((rows, signs), loss=loss, steps=60))
    ax, w, b = picture.largest_plot, picture.frame.w, picture.frame.b
    pushing = rows[signs * (rows @ w + b) <= margin]
    assert len(pushing) and same_points(picture.marks(ax, edge=THEME.optimizers[1]), pushing)
    levels = {round(score, 6) for line in picture.lines(ax, THEME.ink) for score in line @ w + b if np.isfinite(score)}
    assert levels == {-margin, 0, margin} and "confidence" not in words(picture.scene)
    assert not any("Probability" in text for text in words(picture.scene.rebuild(features="x1")))


def test_the_best_held_out_step_is_marked_once_it_has_been_passed():
    scene = gdviz.boundary("moons", degree=9, optimizer="adam", steps=3000, panels="loss")
    best = scene.summary["runs"][0]["best_test_step"]
    picture = Picture(scene)
    [(step, _)] = picture.marks(picture.plots[-1], shape="v")
    assert step == pytest.approx(best) and f"best: step {best}" in words(scene)
    before = max(k for k, frame in enumerate(scene.frames) if frame.step <= best)
    assert not Picture(scene, before).found("marks", where=lambda call: call.look.shape == "v")
