"""QWK against scikit-learn, and the optimum against brute force."""

import subprocess
import sys
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import gdviz
from tests.inputs import predictions
from tests.support import SHARED, needs_shared


def their_kappa(y, graded, grades, weights=None):
    return cohen_kappa_score(y, graded, labels=range(grades), weights="quadratic", sample_weight=weights)


@pytest.mark.parametrize(
    ("true", "predicted", "expected"),
    [  # The first four are from the tests of Ben Hamner's Metrics package.
        ([1, 2, 1], [1, 2, 2], 0.4),
        ([1, 2, 3, 1, 2, 3], [1, 2, 3, 1, 3, 2], 0.75),
        ([1, 3, 5], [2, 4, 6], 0.8421052631578947),
        ([1, 3, 3, 5], [2, 4, 5, 6], 0.6956521739130435),
        ([0, 0, 2, 2, 5, 5], [0, 2, 2, 5, 5, 2], 4 / 7),
    ],
)
def test_published_values(true, predicted, expected):
    assert gdviz.qwk(true, predicted) == pytest.approx(expected, abs=1e-14)


def test_labels_set_the_distances():
    assert gdviz.qwk([0, 0, 2, 2, 5, 5], [0, 2, 2, 5, 5, 2], labels=range(6)) == pytest.approx(0.5147, abs=5e-5)
    assert gdviz.qwk(["lo", "mid", "lo"], ["lo", "mid", "mid"], labels=["lo", "mid", "hi"]) == pytest.approx(0.4)
    assert np.isnan(gdviz.qwk([1, 1], [1, 1]))


def test_equals_scikit_learn():
    random = np.random.RandomState(0)
    for _ in range(60):
        true, predicted = random.randint(0, 7, (2, 20)) * 3
        weights = random.rand(20)
        expected = cohen_kappa_score(true, predicted, weights="quadratic", sample_weight=weights)
        assert gdviz.qwk(true / 2, predicted / 2, sample_weight=weights) == pytest.approx(expected, abs=1e-12)


def brute_force(y, scores, grades, weights):
    distance = np.subtract.outer(np.arange(grades), np.arange(grades)) ** 2
    best = -1
    for thresholds in combinations_with_replacement([-np.inf, *np.unique(scores)], grades - 1):
        table = np.zeros((grades, grades))
        np.add.at(table, (y, (scores[:, None] > thresholds).sum(axis=1)), weights)
        best = max(
            best, 1 - (distance * table).sum() / (distance * np.outer(table.sum(1), table.sum(0))).sum() * table.sum()
        )
    return best


@pytest.mark.parametrize("seed", range(6))
def test_the_optimum_equals_brute_force_with_ties_and_weights(seed):
    random = np.random.RandomState(seed)
    for _ in range(40):
        grades, rows = random.randint(2, 6), random.randint(2, 10)
        y = np.concatenate([random.choice(grades, 2, replace=False), random.randint(0, grades, rows)])
        scores = (random.uniform(-0.3, 1) * y + random.normal(size=len(y))).round(random.randint(0, 2))
        weights = np.concatenate([[1, 1], random.choice([0, 0.3, 1, 7], rows)]) if seed % 2 else np.ones(len(y))
        best = gdviz.optimal_thresholds(y, scores, labels=range(grades), sample_weight=weights)
        assert best.qwk == pytest.approx(brute_force(y, scores, grades, weights), abs=1e-12)
        assert best.qwk == pytest.approx(their_kappa(y, best.predict(scores), grades, weights), abs=1e-12)
        assert np.isfinite(best.thresholds).all() and (np.diff(best.thresholds) >= 0).all()


@pytest.mark.parametrize(
    "scores", [1 + np.arange(4) * np.finfo(float).eps, np.arange(4) * 1e-300, 1e18 + np.arange(4) * 128]
)
def test_neighbouring_floats_are_told_apart(scores):
    best = gdviz.optimal_thresholds([1, 2, 3, 4], scores)
    assert best.predict(scores).tolist() == [1, 2, 3, 4]


def test_a_score_on_a_threshold_takes_the_lower_grade():
    best = gdviz.optimal_thresholds(["a", "b", "c"], [0, 1, 2], labels=["a", "b", "c"])
    assert best.predict([0.5, 1.5, 1.51]).tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("labels", [[1, 2, 3, 4, 5], [3, 4, 7, 8, 20], [0.5, 1, 1.5, 2, 2.5]])
def test_only_the_order_of_grades_and_scores_matters(labels):
    y, scores = predictions()
    plain, other = (
        gdviz.optimal_thresholds(y, scores),
        gdviz.optimal_thresholds(np.array(labels)[y], np.tanh(scores / 9)),
    )
    assert other.qwk == pytest.approx(plain.qwk, abs=1e-12)
    assert np.array_equal(other.predict(np.tanh(scores / 9)), np.array(labels)[plain.predict(scores)])


def test_one_wild_score_does_not_make_the_scores_reversed(capsys):
    y, scores = predictions()
    gdviz.optimal_thresholds(y, np.append(1e9, scores[1:]))
    assert not capsys.readouterr().err
    gdviz.optimal_thresholds(y, np.append(-1e9, -scores[1:]))
    assert "reversed" in capsys.readouterr().err


@needs_shared
def test_white_wine():
    table = pd.read_csv(SHARED / "data" / "winequality-white-oof.csv")
    assert gdviz.optimal_thresholds(table.label, table.prediction).qwk == pytest.approx(0.7040472202499524, abs=1e-13)
    assert gdviz.thresholds(table, search="exact").summary["rounding_qwk"] == pytest.approx(
        0.6887231084223748, abs=1e-13
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 1], [1, 2]), "one grade"),
        ((["a", "b"], [1, 2]), "no order"),
        (([1, 2, 3], [1, 2, 3], [1, 2]), "not among the labels"),
        ((np.arange(200) / 7, np.arange(200)), "continuous"),
        (([1, 2], [1, np.nan]), "missing"),
        (([1, np.nan], [1, 2]), "missing"),
        (([1, 2], [1]), "one of each"),
        (([1, 2], [1, 2], None, [1, -1]), "sample_weight"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.optimal_thresholds(*arguments)


def test_the_numbers_load_neither_matplotlib_nor_pandas():
    code = (
        "import sys, gdviz; gdviz.qwk([1, 2], [1, 2]); gdviz.optimal_thresholds([1, 2], [1, 2]);"
        "list(gdviz.descend([[0], [1]], [0, 1])); print({'matplotlib', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
