"""The solver and the exact optimum, against the usual tools."""

from collections import deque
from functools import partial

import numpy as np
from oprounder import OptimizedRounder
from optimal_cutoffs import get_optimal_threshold
from scipy.optimize import minimize
from sklearn.metrics import cohen_kappa_score, f1_score

import gdviz
from benchmarks.measure import Result, seconds
from tests.inputs import predictions, yes_or_no


def _bare_loop(X, y, steps):
    """Softmax regression in batches of 10, shuffled for each epoch."""
    X, targets = np.column_stack([(X - X.mean(axis=0)) / X.std(axis=0), np.ones(len(X))]), np.eye(3)[y]
    w, random = np.zeros((3, 3)), np.random.default_rng(0)
    for _ in range(steps // 15):
        order = random.permutation(150)
        for rows, wanted in zip(X[order].reshape(15, 10, 3), targets[order].reshape(15, 10, 3)):
            scores = rows @ w
            p = np.exp(scores - scores.max(axis=1, keepdims=True))
            p /= p.sum(axis=1, keepdims=True)
            w = w - 0.05 * (rows.T @ (p - wanted))


def solver():
    """Time a step on batches of 10"""
    iris, steps = gdviz.load("iris"), 15_000
    X, y = iris[["Petal.Length", "Petal.Width"]].to_numpy(), np.repeat([0, 1, 2], 50)
    jobs = (lambda: deque(gdviz.descend(X, y, "minibatch:lr=0.5", steps=steps), 1), partial(_bare_loop, X, y, steps))
    mine, bare = 1e6 * np.min([[seconds(job) for job in jobs] for _ in range(7)], axis=0) / steps
    yield Result(
        "three irises", mine, bare, "µs", at_most=1.2, headline="a step of `descend`, against a bare NumPy loop"
    )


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
        label = f"QWK {best.qwk:.5f} against {found[0]:.5f} by {name}"
        headline = f"the best QWK for 60,000 rows, against {name}" if peer is nelder_mead else ""
        yield Result(label, 1000 * mine, 1000 * theirs, "ms", 100, headline=headline)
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
        label = f"F1 {find().score:.5f} against {theirs:.5f} by {name}"
        yield Result(label, *times, "ms", target, headline=f"the best F1 for 60,000 rows, against {name}")
