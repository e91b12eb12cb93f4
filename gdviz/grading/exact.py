"""The thresholds with the best QWK, exactly, by Dinkelbach's method. docs/qwk.md has the derivation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted
from gdviz.grading.kappa import order_of, positions, weights_for
from gdviz.grading.scale import anchors_of, expected_grades
from gdviz.options import limits
from gdviz.report import note


def graded(scores: Array, thresholds: Array) -> Array:
    """Positions among the grades. A score equal to a threshold takes the lower one."""
    return np.searchsorted(thresholds, scores, side="left")


class Tally:
    """Running sums over the rows in order of score, so that any thresholds are judged in a few look-ups.

    A cut is a place between distinct scores: cut c has the c lowest of them below it.
    """

    def __init__(self, y: Array, scores: Array, grades: int, weights: Array | None = None) -> None:
        if weights is not None and not weights.all():
            y, scores, weights = y[weights > 0], scores[weights > 0], weights[weights > 0]
        order = scores.argsort()
        scores, y = scores[order], y[order].astype(float)
        weights = np.ones(len(y)) if weights is None else weights[order]
        ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
        self.grades, self.scores = grades, scores[ends]
        self._weight = np.concatenate([[0], weights.cumsum()[ends]])
        self._sum = np.concatenate([[0], (weights * y).cumsum()[ends]])
        self._mean = self._sum[-1] / self._weight[-1]
        self._scatter = float((weights * (y - self._mean) ** 2).sum())
        self._offsets = np.arange(grades) - self._mean

    def cuts(self, thresholds: Array) -> Array:
        return self.scores.searchsorted(thresholds, side="right")

    def kappa(self, cuts: Array) -> float:
        """Twice the covariance of true and predicted grades, over their expected squared distance."""
        edges = np.concatenate([[0], cuts, [len(self.scores)]])
        weight, total = np.diff(self._weight[edges]), np.diff(self._sum[edges])
        expected = self._scatter + weight @ self._offsets**2
        return float(2 * self._offsets @ (total - self._mean * weight) / expected) if expected else 0.0

    def fault(self) -> str | None:
        """Why no thresholds can do anything with these scores, if so.

        Like the thresholds themselves it goes by the order of the scores alone, so one wild score cannot sway it.
        """
        if len(self.scores) == 1:
            return f"The scores are constant (all {self.scores[0]:g}), so no thresholds can tell the grades apart."
        ranks = (self._weight[1:] + self._weight[:-1] - self._weight[-1]) / 2  # centred, and shared by equal scores
        if ranks @ np.diff(self._sum) < 0:
            return (
                "The scores are reversed: they fall as the grade rises. Negate them, or check the order of the grades."
            )
        return None

    def _least(self, slopes: Array, low: int, high: int) -> list[int]:
        """For each rising slope t, the cut where the running sum of (y − t) is least.

        The cuts rise with the slopes, so the middle one halves the search for the rest.
        """
        if not len(slopes):
            return []
        middle = len(slopes) // 2
        cut = low + int((self._sum[low : high + 1] - slopes[middle] * self._weight[low : high + 1]).argmin())
        return [*self._least(slopes[:middle], low, cut), cut, *self._least(slopes[middle + 1 :], cut, high)]

    def best_cuts(self) -> Array:
        def improved(kappa: float) -> Array:
            slopes = kappa * (np.arange(self.grades - 1) + 0.5) + (1 - kappa) * self._mean
            return np.array(self._least(slopes, 0, len(self.scores)))

        cuts = improved(0.0)
        while self.kappa(better := improved(max(0.0, self.kappa(cuts)))) > self.kappa(cuts):
            cuts = better
        return cuts

    def thresholds(self, cuts: Array) -> Array:
        """Midway between neighbouring scores, and past either end just outside them."""
        first, last = self.scores[0], self.scores[-1]
        margin = max(1e-3 * (last - first), 1e-6 * max(abs(first), abs(last))) or 1e-3
        below = np.where(cuts > 0, self.scores[cuts - 1], first - margin)
        above = np.where(cuts < len(self.scores), self.scores.take(cuts, mode="clip"), last + margin)
        middle = below / 2 + above / 2
        return np.where(middle < above, middle, below)

    def best_thresholds(self) -> Array:
        return self.thresholds(self.best_cuts())

    def share_matching(self, shares: Array) -> Array:
        """The thresholds that come nearest to giving each grade its share of the rows."""
        wanted = np.cumsum(shares)[:-1] / shares.sum() * self._weight[-1]
        return self.thresholds(np.interp(wanted, self._weight, np.arange(len(self._weight))).round().astype(int))


@dataclass(frozen=True, eq=False)
class Thresholds:
    thresholds: Array
    qwk: float
    labels: Array
    of_probabilities: bool = False  # whether they were fitted on the expected grades of rows of probabilities

    def predict(self, scores: Any) -> Array:
        """The grades of new scores, or rows of probabilities, in the labels that the thresholds were fitted on."""
        numbers = finite_scores(scores)
        if self.of_probabilities and numbers.ndim == 2:
            numbers = expected_grades(numbers, anchors_of(self.labels.tolist()))
        return self.labels[graded(numbers, self.thresholds)]


def finite_scores(scores: Any) -> Array:
    try:
        numbers = np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError("The scores must be numbers. Are the true grades and the scores swapped?") from None
    if not np.isfinite(numbers).all():
        raise InputError("Some scores are missing or infinite. Drop those rows first.")
    return numbers


def optimal_thresholds(
    y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike | None = None, sample_weight: ArrayLike | None = None
) -> Thresholds:
    """The thresholds on some scores that give the best QWK, exactly.

    Parameters
    ----------
    y_true
        The true grade of each row.
    y_pred
        A score for each row, or (rows, grades) probabilities, whose expected grade is then the score.
    labels
        The grades, lowest first; needed if they are text.
    sample_weight
        A weight for each row.

    Returns
    -------
    Thresholds
        With `thresholds`, their `qwk`, and `predict` for new scores.

    Examples
    --------
    >>> best = gdviz.optimal_thresholds([1, 1, 2, 3], [1.5, 1.7, 1.9, 2.3])
    >>> best.qwk, best.predict([1.6, 2.0]).tolist()
    (1.0, [1, 2])
    """
    scores = finite_scores(y_pred)
    grades, y = positions(y_true, order_of(y_true, labels))
    of_probabilities = scores.ndim == 2 and len(scores) == len(y) and scores.shape[1] > 1
    scores = expected_grades(scores, anchors_of(grades.tolist())) if of_probabilities else scores.ravel()
    if len(y) != len(scores) or not len(y):
        raise InputError(f"y_true has {len(y):,} grades and y_pred {len(scores):,} scores. Give one of each a row.")
    limits.within(len(grades), limits.GRADES, "grades", "Is y_true continuous, or swapped with y_pred?")
    weights = None if sample_weight is None else weights_for(sample_weight, len(y))
    counted = y if weights is None else y[weights > 0]
    if counted.min() == counted.max():
        raise InputError(f"y_true has only one grade, {quoted(grades[counted[0]])}, and QWK needs two.")
    tally = Tally(y, scores, len(grades), weights)
    if fault := tally.fault():
        note(fault)
    cuts = tally.best_cuts()
    return Thresholds(tally.thresholds(cuts), tally.kappa(cuts), grades, of_probabilities)
