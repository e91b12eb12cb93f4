"""The scale that scores are on: where their bulk lies, and how it compares with the grades."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, Range, padded_range
from gdviz.errors import InputError
from gdviz.grading.metrics import Metric

_WILD_GAP = 1.5  # times the spread of the scores before the gap
_LOST = 0.04  # the share of a linear axis within which a threshold cannot be seen
_ROUNDING_ERROR, _MOST_ERROR = 0.00501, 0.05  # in one probability written to two decimals, and in a row's sum


def sorted_by_grade(y: Array, scores: Array, grades: int) -> list[Array]:
    """The scores of each true grade, lowest first."""
    ends = np.bincount(y, minlength=grades).cumsum()
    return [np.sort(part) for part in np.split(scores[y.astype(np.int8).argsort(kind="stable")], ends[:-1])]


def _last_before_gap(rising: Array, low: float, high: float) -> float:
    """Going up from `high`, the last score before a gap that dwarfs the way already come from `low`."""
    above = rising[rising >= high]
    come = above[:-1] - low
    gaps = (np.diff(above) > _WILD_GAP * come) & (come > 0)
    return float(above[gaps.argmax()] if gaps.any() else above[-1])


def bulk_of(by_grade: list[Array]) -> tuple[float, float]:
    """The lowest and the highest score, apart from wild ones such as a 9999 that stands for a gap.

    The middle half of each grade's scores is never wild, so a rare grade that scores far from the rest is kept.
    """
    everything = np.sort(np.concatenate(by_grade))
    parts = [everything, *(part for part in by_grade if len(part) > 2)]
    insets = [max(1, len(part) // 4) for part in parts]
    quartiles = [(part[inset], part[-1 - inset]) for part, inset in zip(parts, insets)]
    low, high = float(np.min(quartiles)), float(np.max(quartiles))
    return -_last_before_gap(-everything[::-1], -high, -low), _last_before_gap(everything, low, high)


def numbers_of(labels: Sequence[object]) -> Array | None:
    """The grades as numbers, if they are numbers and rise."""
    numbers = np.array([label for label in labels if isinstance(label, int | float)], dtype=float)
    return numbers if len(numbers) == len(labels) and (np.diff(numbers) > 0).all() else None


def anchors_of(labels: Sequence[object], metric: Metric) -> Array:
    """Where the grades lie on the scale of an expected grade: at their own numbers, or else at their positions.

    No and yes are always 0 and 1, so that the expected grade is the probability of a yes.
    """
    numbers = None if metric.for_two_classes else numbers_of(labels)
    return np.arange(len(labels), dtype=float) if numbers is None else numbers


def is_on_scale(y: Array, scores: Array, anchors: Array) -> bool:
    """Whether the mean score is within half a grade of the mean label, where `anchors` are the grades as numbers."""
    # Measured in positions, so that gaps and half grades are treated alike.
    extended = np.pad(anchors, 1, "reflect", reflect_type="odd")
    score, label = np.interp([scores.mean(), anchors[y].mean()], extended, np.arange(len(extended)))
    return bool(abs(score - label) <= 0.5)


def rescaled(positions: Array, anchors: Array) -> Array:
    """Scores moved from the grades' positions to the grades' own numbers, in a way that keeps rounding the same."""
    lower = np.floor(positions).astype(int).clip(0, len(anchors) - 2)
    return anchors[lower] + (positions - lower) * np.diff(anchors)[lower]


def expected_grades(
    probabilities: Array, anchors: Array, place: Callable[[int], str] = lambda i: f"Row {i + 1:,}"
) -> Array:
    """The expected grade of each row of probabilities, or NaN where one is missing. `place` names a row."""
    if probabilities.shape[1] != len(anchors):
        if len(anchors) == 2:
            raise InputError(
                f"There are {probabilities.shape[1]} columns of probabilities for two classes. Give that of a yes"
                " alone, or those of no and yes."
            )
        raise InputError(
            f"There are {probabilities.shape[1]} columns of probabilities for {len(anchors)} grades. Give one for each"
            " grade, lowest first; --order (in optimal_thresholds, labels=) can name grades that no row has."
        )
    probabilities = np.where(np.isfinite(probabilities).all(axis=1, keepdims=True), probabilities, np.nan)
    totals, least = probabilities.sum(axis=1), probabilities.min(axis=1)
    wrong = (least < 0) | (np.abs(totals - 1) > min(_ROUNDING_ERROR * len(anchors), _MOST_ERROR))
    if wrong.any():
        row = int(wrong.argmax())
        fault = f"include {least[row]:.4g}" if least[row] < 0 else f"sum to {totals[row]:.4g}"
        raise InputError(
            f"{place(row)}: the probabilities {fault}, but they must be 0 or more and sum to 1."
            " Turn logits or percentages into probabilities, or give one column of scores."
        )
    above_lowest = anchors - anchors[0]  # so that high grades do not magnify rounded probabilities
    return anchors[0] + probabilities @ above_lowest


class ScoreRange(NamedTuple):
    """The scores that a picture shows and a sweep covers."""

    low: float
    high: float
    log: bool = False

    @property
    def decimals(self) -> int:
        """Enough to tell one pixel from the next."""
        return max(0, -math.floor(math.log10(self.low if self.log else (self.high - self.low) / 1000)))

    def steps(self, most: int) -> Array:
        """At most so many round values, evenly spread over the range."""
        if self.log:
            return np.unique([float(f"{value:.3g}") for value in np.geomspace(self.low, self.high, most)])
        least = (self.high - self.low) / max(1, most - 1)
        power = math.floor(math.log10(least))
        step = next(size for digit in (1, 2, 4, 5, 10) if (size := digit * 10.0**power) >= 0.99 * least)
        return (np.arange(math.ceil(self.low / step), self.high / step + 1e-9) * step).round(1 - power)


def _without_tails(scores: Array) -> Range:
    """A long thin tail would squeeze all the rest into one bar."""
    low, high = np.quantile(scores, [0.002, 0.998])
    slack = (high - low or np.inf) / 4
    return float(max(scores.min(), low - slack)), float(min(scores.max(), high + slack))


def range_of_grades(scores: Array) -> ScoreRange:
    return ScoreRange(*padded_range(_without_tails(scores), 0.025))


def range_of_two_classes(no: Array, yes: Array, optimum: float, baseline: float) -> ScoreRange:
    """It holds both classes and the optimum, and the baseline if that is near.

    It is logarithmic where the optimum would otherwise be lost against the axis, as it is for a very rare yes.
    """
    ends = [end for scores in (no, yes) if len(scores) for end in _without_tails(scores)]
    low, high = min(*ends, optimum), max(*ends, optimum)
    if low - (high - low) / 2 <= baseline <= high + (high - low) / 2:
        low, high = min(low, baseline), max(high, baseline)
    if low >= 0 and 0 < optimum < _LOST * high:
        smallest = np.quantile(np.append(no[no > 0], optimum), 0.01)
        return ScoreRange(float(np.clip(smallest, optimum / 1000, optimum / 3)), high, log=True)
    if low >= 0 and high <= 1 and high - low > 0.7:
        return ScoreRange(0.0, 1.0)
    wide = padded_range([low, high], 0.025)
    return ScoreRange(max(0.0, wide[0]) if low >= 0 else wide[0], wide[1])
