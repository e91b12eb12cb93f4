"""Logistic regression for two classes and softmax regression for more."""

from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.report import progress
from gdviz.solver.metrics import Metrics, log_probabilities, measure, with_rival
from gdviz.solver.terms import Terms, center_and_spread

_SCORES_AT_ONCE = 100_000  # stays in the processor's cache
_ASIDE_LENGTH = 2.0  # sure enough of its wrong answer that every confidence band shows


class Logistic:
    """The mean cross-entropy of a linear model. Parameters are a flat (outputs, terms + 1) matrix."""

    def __init__(self, X: Array, y: Array, classes: int, terms: Terms, l2: float = 0.0) -> None:
        self.terms, self.l2, self.y, self.classes = terms, l2, y, classes
        self.design = terms(X)
        self.rows = len(y)
        self.shape = (1 if classes == 2 else classes, self.design.shape[1])
        self.is_weight = np.tile(np.arange(self.shape[1]) < self.shape[1] - 1, self.shape[0])
        self._targets = np.eye(classes)[:, -self.shape[0] :]

    def gradient(self, params: Array, batch: Array) -> Array:
        whole = len(batch) == self.rows
        design = self.design if whole else self.design.take(batch, axis=0)
        y = self.y if whole else self.y.take(batch)
        scores = params.reshape(self.shape) @ design.T
        if self.classes == 2:
            probabilities = 0.5 + 0.5 * np.tanh(0.5 * scores)  # the sigmoid, in a form that cannot overflow
        else:
            probabilities = np.exp(scores - np.maximum.reduce(scores))
            probabilities /= np.add.reduce(probabilities)
        probabilities -= self._targets.take(y, axis=0).T
        gradient = (probabilities @ design).ravel() / len(y)
        return gradient + self.l2 * self.is_weight * params if self.l2 else gradient

    def scores(self, params: Array, design: Array) -> Array:
        """(…, classes, rows) scores of (…, parameters) on rows that have been through `terms`."""
        with np.errstate(all="ignore"):
            return with_rival(params.reshape(*params.shape[:-1], *self.shape) @ design.T)

    def metrics(self, params: Array) -> Metrics:
        """The metrics of each row of `params`, on every row of the data."""
        rows = min(self.rows, _SCORES_AT_ONCE // self.classes)
        models = _SCORES_AT_ONCE // (rows * self.classes)
        totals = np.zeros((3, len(params)))
        with np.errstate(all="ignore"):
            for first_row in range(0, self.rows, rows):
                design, y = self.design[first_row : first_row + rows], self.y[first_row : first_row + rows]
                for first in range(0, len(params), models):
                    part = measure(self.scores(params[first : first + models], design), y)
                    totals[:, first : first + models] += np.array(part) * (len(y) / self.rows)
            if self.l2:
                totals[0] += self.l2 / 2 * (params[:, self.is_weight] ** 2).sum(axis=1)
        return Metrics(*totals)

    def losses(self, params: Array) -> Array:
        return self.metrics(params).loss

    def probabilities(self, params: Array, rows: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.exp(log_probabilities(self.scores(params, self.design[rows])))

    def raw(self, params: Array) -> Array:
        """(…, outputs, terms + 1) weights in the data's own units, with b last."""
        with np.errstate(all="ignore"):
            return params.reshape(*params.shape[:-1], *self.shape) @ self.terms.to_raw

    def weights(self, params: Array) -> tuple[Array, Any]:
        """w and b in the data's own units: a vector and a number for two classes."""
        raw = self.raw(params)
        raw.flags.writeable = False
        return (raw[0, :-1], float(raw[0, -1])) if self.classes == 2 else (raw[:, :-1], raw[:, -1])

    def start(self, start: str | tuple[float, ...], seed: int) -> Array:
        size = self.is_weight.size
        if start == "zero":
            return np.zeros(size)
        if start == "random":
            return np.random.RandomState(seed).standard_normal(size)
        if start == "aside":
            return self._aside()
        if len(start) != size:
            raise InputError(
                f"--start needs {size} numbers here ({self.is_weight.sum()} for w, then {self.shape[0]} for b),"
                f" not {len(start)}."
            )
        w, b = np.split(np.array(start, dtype=float), [size - self.shape[0]])
        raw = np.column_stack([w.reshape(self.shape[0], -1), b])
        return np.linalg.solve(self.terms.to_raw.T, raw.T).T.ravel()

    def _aside(self) -> Array:
        """At right angles to the least-squares answer; with one feature, against it."""
        width = sum(len(monomial) == 1 for monomial in self.terms.monomials)
        features = self.design[:, :width]
        center = features.mean(axis=0)
        centred = features - center
        scatter = centred.T @ centred
        pulls = centred.T @ self._targets[self.y]
        answers = np.linalg.lstsq(scatter, pulls, rcond=None)[0].T
        params = np.zeros(self.shape)
        for row, answer, pull in zip(params, answers, pulls.T):
            if width == 1:
                direction = np.where(answer > 0, -1.0, 1.0)
            else:
                others = np.linalg.svd(answer[None])[2][1:]
                direction = np.linalg.eigh(others @ scatter @ others.T)[1][:, -1] @ others
                direction *= -1 if direction @ pull > 0 else 1  # of the two, the one that fits worse
            scale = max(np.sqrt(np.trace(scatter) / (self.rows * width)), 1.0)
            row[:width] = direction * _ASIDE_LENGTH / scale
            row[-1] = -row[:width] @ center
        return params.ravel()

    @cached_property
    def minimum(self) -> tuple[Array, float] | None:
        """The parameters and loss at the bottom; None where separable classes let the loss fall to 0."""
        from scipy.optimize import minimize

        # The search runs in coordinates where the terms are uncorrelated, or raw units would stall it.
        center, spread = center_and_spread(self.design)
        center[-1] = 0  # the bias's column of ones stays as it is, and takes up the others' centres
        standard = np.diag(1 / spread)
        standard[:, -1] -= center / spread
        scaled, penalty = (self.design - center) / spread, self.l2 * self.is_weight[: len(spread)] / spread**2
        variance, axes = np.linalg.eigh(scaled.T @ scaled / self.rows + np.diag(penalty))
        useful = variance > 1e-13 * variance[-1]
        basis = (axes[:, useful] / np.sqrt(variance[useful])).T @ standard
        everyone = np.arange(self.rows)

        def params_at(point: Array) -> Array:
            return (point.reshape(self.shape[0], -1) @ basis).ravel()

        def slope(point: Array) -> tuple[float, Array]:
            params = params_at(point)
            gradient = self.gradient(params, everyone).reshape(self.shape) @ basis.T
            return float(self.losses(params[None])[0]), gradient.ravel()

        first = np.zeros(self.shape[0] * len(basis))
        options = {"maxiter": 2000, "ftol": 1e-13, "gtol": 1e-9, "maxcor": 30}
        rounds = iter(progress(count(), "Finding the minimum", None, "rounds"))
        found = minimize(slope, first, jac=True, method="L-BFGS-B", options=options, callback=lambda _: next(rounds))
        params = params_at(found.x)
        separable = not self.l2 and self.metrics(params[None]).accuracy[0] > 1 - 1e-12
        return None if separable or np.abs(found.jac).max() > 1e-4 else (params, float(found.fun))
