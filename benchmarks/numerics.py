"""The solver and the exact optimum, against the usual tools."""

from collections import deque
from functools import partial

import numpy as np
from oprounder import OptimizedRounder
from optimal_cutoffs import get_optimal_threshold
from scipy.optimize import minimize
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import cohen_kappa_score, f1_score

import gdviz
from benchmarks.measure import Result, seconds
from tests.inputs import predictions, yes_or_no


def solver():
    """Time a step on batches of 10, against scikit-learn's `partial_fit`"""
    iris = gdviz.load("iris")
    X, y = iris[["Petal.Length", "Petal.Width"]].to_numpy(), np.repeat([0, 1, 2], 50)
    batches = [frame.batch for frame in gdviz.descend(X, y, steps=1000)][1:]
    model = SGDClassifier(loss="log_loss", learning_rate="constant", eta0=0.5)
    theirs = seconds(lambda: [model.partial_fit(X[rows], y[rows], classes=[0, 1, 2]) for rows in batches], 2)
    mine = seconds(lambda: deque(gdviz.descend(X, y, steps=20_000), 1), 3)
    yield Result("`descend`, three irises", 1e6 * mine / 20_000, 1e6 * theirs / 1000, "µs", 30)


def optimum():
    """The best thresholds for 60,000 rows and 8 grades"""
    y, scores = predictions(8, 60_000)
    best, mine = gdviz.optimal_thresholds(y, scores), seconds(partial(gdviz.optimal_thresholds, y, scores), 5)

    def kappa(thresholds):
        return cohen_kappa_score(y, np.searchsorted(np.sort(thresholds), scores), weights="quadratic")

    def rounder():
        fitted = OptimizedRounder(n_classes=8)
        fitted.fit(scores, y)
        found.append(kappa(fitted.thresholds))

    def nelder_mead():
        found.append(-minimize(lambda t: -kappa(t), np.arange(7) + 0.5, method="Nelder-Mead").fun)

    for name, peer in (("`optimized-rounder`", rounder), ("Nelder–Mead over scikit-learn's kappa", nelder_mead)):
        found = []
        theirs = seconds(peer)
        assert best.qwk >= found[0] - 1e-12
        yield Result(f"QWK {best.qwk:.5f} against {found[0]:.5f} by {name}", 1000 * mine, 1000 * theirs, "ms", 100)
    graded = best.predict(scores)
    theirs = seconds(partial(cohen_kappa_score, y, graded, weights="quadratic"), 5)
    yield Result(
        "`qwk` against `cohen_kappa_score`", 1000 * seconds(partial(gdviz.qwk, y, graded), 5), 1000 * theirs, "ms"
    )


def best_f1():
    """The best threshold for F1 on 60,000 rows, 12% of them yes"""
    y, scores = yes_or_no(60_000, 0.12)
    find = partial(gdviz.optimal_thresholds, y, scores, metric="f1")
    peers = {
        "a grid of 100 over `f1_score`": (
            lambda: max(np.linspace(0, 1, 100), key=lambda t: f1_score(y, scores > t)),
            100,
        ),
        "`optimal-classification-cutoffs`": (
            lambda: get_optimal_threshold(y, scores, "f1", "sort_scan").thresholds[0],
            2,
        ),
    }
    for name, (peer, target) in peers.items():
        theirs = f1_score(y, scores > peer())
        assert find().score >= theirs - 1e-12
        times = 1000 * seconds(find, 9), 1000 * seconds(peer, 5)
        yield Result(f"F1 {find().score:.5f} against {theirs:.5f} by {name}", *times, "ms", target)
