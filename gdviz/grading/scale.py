"""The scale that scores are on: where their bulk lies, and how it compares with the grades."""

from collections.abc import Callable, Sequence

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError

_WILD_GAP = 1.5  # times the spread of the scores before the gap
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


def anchors_of(labels: Sequence[object]) -> Array:
    """Where the grades lie on the scale of an expected grade: at their own numbers, or else at their positions."""
    numbers = numbers_of(labels)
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
    return anchors[0] + probabilities @ (
        anchors - anchors[0]
    )  # so that high grades do not magnify rounded probabilities
