"""What the panels of a threshold search draw, and where."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import gdviz
from tests.inputs import predictions
from tests.recording import Picture

THEME = gdviz.Theme()
Y, SCORES = predictions(grades=4, rows=900)
OWN = [0.9, 1.2, 2.4]


@pytest.fixture(scope="module")
def picture():
    return Picture(gdviz.thresholds((Y, SCORES), search="exact", thresholds=OWN))


def ridges(picture):
    return max(picture.plots, key=lambda ax: ax.bbox.y1)


def test_cell_i_j_of_the_matrix_counts_true_grade_i_given_grade_j(picture):
    counts = confusion_matrix(Y, np.searchsorted(OWN, SCORES))
    (_, bottom), (right, _) = picture.scene.stage.page.transform.inverted().transform(ridges(picture).bbox.get_points())
    cells = picture.found("text", where=lambda c: c.moving and c.points[0, 0] > right and 130 < c.points[0, 1] < bottom)
    across, down = np.concatenate([cell.points for cell in cells]).T
    shown = np.zeros_like(counts)
    shown[np.unique(-down, return_inverse=True)[1], np.unique(across, return_inverse=True)[1]] = [c.look for c in cells]
    assert shown.tolist() == counts.tolist() != counts.T.tolist()


@pytest.mark.parametrize(
    ("grade", "score", "colour"),
    [(1, 1.05, THEME.right), (1, 1.4, THEME.near), (2, 1.8, THEME.right), (0, 1.3, THEME.far)],
)
def test_a_bar_has_the_colour_of_how_far_off_its_rows_are_graded(picture, grade, score, colour):
    ax = ridges(picture)
    assert picture.colour_at((score, grade / 4 + 2 / ax.bbox.height), ax) == colour


def test_the_key_names_those_colours(picture):
    for name, colour in (("correct", THEME.right), ("off by 1", THEME.near), ("by 2+", THEME.far)):
        [text] = picture.found("text", where=lambda call, name=name: call.look == name)
        nearest = min(picture.found("marks"), key=lambda call: np.abs(call.points[0] - text.points[0]).sum())
        assert nearest.look.face == colour


def test_the_thresholds_stand_at_their_scores(picture):
    ax = ridges(picture)
    [line] = picture.found("line", where=lambda call: call.look == THEME.ink and len(call.points) == 9)
    assert picture.in_data(line.points[::3], ax)[:, 0] == pytest.approx(OWN)


def test_each_trial_is_a_dot_at_its_qwk_and_the_latest_is_ringed():
    scene = gdviz.thresholds((Y, SCORES), search="nelder-mead", trials=12)
    picture = Picture(scene, 8)
    ax = min(picture.plots, key=lambda ax: ax.bbox.y0)
    trials = np.array([(frame.trial, frame.qwk) for frame in scene.frames[:9]])
    assert picture.marks(ax, edge=THEME.accent) == pytest.approx(trials[-1:])
    assert picture.marks(ax, size=4.5) == pytest.approx(trials[:-1][trials[:-1, 1] >= ax.get_ylim()[0]])
