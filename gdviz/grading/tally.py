"""Running sums over scores in order, from which any thresholds are judged and the best QWK is found.

docs/qwk.md derives the method, which is Dinkelbach's.
"""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array


class Counts(NamedTuple):
    """The confusion matrix of two classes, at each of some thresholds."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array

    @property
    def recall(self) -> Array:
        return share(self.tp, self.tp + self.fn)

    @property
    def false_positive_rate(self) -> Array:
        return share(self.fp, self.fp + self.tn)

    @property
    def precision(self) -> Array:
        """NaN where nothing is called yes."""
        return share(self.tp, self.tp + self.fp, np.nan)


def share(part: Array, whole: Array, of_nothing: float = 0.0) -> Array:
    return np.divide(part, whole, out=np.full(np.shape(whole), of_nothing), where=whole > 0)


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
        if (scores[1:] < scores[:-1]).any():
            order = scores.argsort()
            y, scores, weights = y[order], scores[order], None if weights is None else weights[order]
        y, weights = y.astype(float), np.ones(len(y)) if weights is None else weights
        is_last = np.append(scores[1:] != scores[:-1], True)
        ends = slice(None) if is_last.all() else np.flatnonzero(is_last)
        self.grades, self.scores = grades, scores[ends]
        self._weight = np.concatenate([[0], weights.cumsum()[ends]])
        self._sum = np.concatenate([[0], (weights * y).cumsum()[ends]])
        self._mean = self._sum[-1] / self._weight[-1]
        self._scatter = float((weights * (y - self._mean) ** 2).sum())
        self._offsets = np.arange(grades) - self._mean

    def cuts(self, thresholds: Array) -> Array:
        return self.scores.searchsorted(thresholds, side="right")

    def counts(self, cuts: Array | slice = slice(None)) -> Counts:
        """For two classes, at each of these cuts."""
        fn, tn = self._sum[cuts], self._weight[cuts] - self._sum[cuts]
        return Counts(self._sum[-1] - fn, (self._weight[-1] - self._sum[-1]) - tn, fn, tn)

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
        kinds = "yes from no" if self.grades == 2 else "the grades apart"
        if len(self.scores) == 1:
            return f"The scores are constant (all {self.scores[0]:g}), so no thresholds can tell {kinds}."
        ranks = self._weight[1:] + self._weight[:-1] - self._weight[-1]  # centred, and shared by equal scores
        if (ranks * np.diff(self._sum)).sum() >= 0:
            return None
        if self.grades == 2:
            return "The scores are reversed: they are lower for a yes. Negate them, or make the other class the yes."
        return "The scores are reversed: they fall as the grade rises. Negate them, or check the order of the grades."

    def _least(self, slopes: Array, low: int, high: int) -> list[int]:
        """For each rising slope t, the cut where the running sum of (y − t) is least.

        The cuts rise with the slopes, so the middle one halves the search for the rest.
        """
        if not len(slopes):
            return []
        middle = len(slopes) // 2
        cut = low + int((self._sum[low : high + 1] - slopes[middle] * self._weight[low : high + 1]).argmin())
        return [*self._least(slopes[:middle], low, cut), cut, *self._least(slopes[middle + 1 :], cut, high)]

    def best_kappa_cuts(self) -> Array:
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

    def share_matching(self, shares: Array) -> Array:
        """The thresholds that come nearest to giving each grade its share of the rows."""
        wanted = np.cumsum(shares)[:-1] / shares.sum() * self._weight[-1]
        return self.thresholds(np.interp(wanted, self._weight, np.arange(len(self._weight))).round().astype(int))
