"""How well thresholds hold on rows that they were not fitted to."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.data.grades import Predictions
from gdviz.grading.metrics import Metric
from gdviz.grading.tally import Tally, graded
from gdviz.report import progress
from gdviz.wording.numbers import fixed

_FOLDS = _REPEATS = 5
_ROWS_TO_REPEAT = 500_000  # for two classes: once this many have been held out, another shuffle changes nothing
_RESAMPLES = 400
_BLOCKS = 500  # of each class's scores, between which a resample's threshold can fall
_NOTABLE_SHIFT = 0.08  # averaging fold models alone moves the distribution by a few hundredths


class HeldOut(NamedTuple):
    score: float
    standard_error: float

    def written(self, most_decimals: int = 4) -> str:
        """To the first digit of the error, or to its second if the first is a 1 or a 2."""
        error = self.standard_error
        decimals = min(most_decimals, max(0, -math.floor(math.log10(error / 3)))) if error else most_decimals
        return f"{fixed(self.score, decimals)} ± {fixed(error, decimals)}"


class OutOfFold(NamedTuple):
    """What models that never saw a row say about it."""

    classes: Array | None  # the grades given by a classifier that knows nothing of their order
    scores: Array  # on the scale of the grades' positions
    models: list[Callable[[Array], Array]]  # each fold's, from features to scores

    def predict(self, X: Array) -> Array:
        """The scores of new rows: the average of the folds' models."""
        return np.mean([model(X) for model in self.models], axis=0)


def folds_of(y: Array, folds: int, seed: int, groups: Array | None = None) -> Array:
    """Each row's fold: shuffled, with the grades spread evenly, and each group whole."""
    random = np.random.RandomState(seed)
    groups = np.arange(len(y)) if groups is None else groups
    sizes = np.bincount(groups)
    order = random.permutation(len(sizes))
    order = order[(np.bincount(groups, y) / sizes)[order].argsort(kind="stable")]
    order = order[(-sizes[order]).argsort(kind="stable")]
    fold = np.empty(len(sizes), dtype=int)
    if sizes.max() == 1:
        fold[order] = np.arange(len(order)) % folds
    else:
        load = np.zeros(folds, dtype=int)
        for group in order:
            fold[group] = load.argmin()
            load[fold[group]] += sizes[group]
    return fold[groups]


def _resampled(counts: Array, rows: int, seed: int) -> Iterator[Array]:
    """The counts of some kinds of row, in each of many samples that are drawn with replacement."""
    random, shares = np.random.default_rng(seed), counts / counts.sum()
    return (random.multinomial(rows, shares).astype(float) for _ in range(_RESAMPLES))


def held_out(predictions: Predictions, metric: Metric, seed: int, among: Array | None = None) -> HeldOut:
    """Each fold graded with the best thresholds of the others, and pooled.

    The folds are the user's own, or else the result is averaged over several shuffles. With `among`, thresholds are
    fitted as ever but only those rows are scored.
    """
    order = np.lexsort((predictions.y, predictions.scores))  # so that the order of the rows does not matter
    y, scores, grades = predictions.y[order], predictions.scores[order], len(predictions.labels)
    if predictions.folds is not None:
        splits, count = [predictions.folds[order]], int(predictions.folds.max()) + 1
    else:
        repeats = min(_REPEATS, math.ceil(_ROWS_TO_REPEAT / len(y))) if metric.for_two_classes else _REPEATS
        splits, count = [folds_of(y.astype(np.int8), _FOLDS, (seed + i) % 2**32) for i in range(repeats)], _FOLDS
    predicted = np.empty((len(splits), len(y)), dtype=np.int8)
    for repeat, fold in progress(product(range(len(splits)), range(count)), "Held out", len(splits) * count, "folds"):
        held = splits[repeat] == fold
        thresholds = metric.best_thresholds(Tally(y[~held], scores[~held], grades))
        predicted[repeat, held] = graded(scores[held], thresholds)
    scored = slice(None) if among is None else among[order]
    y, predicted = y[scored], predicted[:, scored]
    confusion = np.bincount((grades * y + predicted).ravel())
    cells = np.flatnonzero(confusion)
    others = [
        metric.of_rows(*np.divmod(cells, grades), counts) for counts in _resampled(confusion[cells], len(y), seed)
    ]
    return HeldOut(float(np.mean([metric.of_rows(y, given) for given in predicted])), float(np.nanstd(others)))


def threshold_interval(no: Array, yes: Array, metric: Metric, seed: int) -> Range:
    """The 5th and 95th percentiles of the best threshold over resamples, given the sorted scores of each class.

    Neighbouring scores are resampled as a block, so that the cost does not grow with the rows.
    """
    edges = np.unique(np.concatenate([scores[:: math.ceil(len(scores) / _BLOCKS)] for scores in (no, yes)]))
    counts = np.diff([np.append(scores.searchsorted(edges), len(scores)) for scores in (no, yes)])
    sizes = counts.sum(axis=0)
    middles = np.sort(np.concatenate([no, yes]))[sizes.cumsum() - (sizes + 1) // 2]
    blocks, y = np.nonzero(counts.T)
    samples = _resampled(counts[y, blocks], len(no) + len(yes), seed)
    found = [metric.best_thresholds(Tally(y, middles[blocks], 2, weights)) for weights in samples]
    return tuple(np.quantile(found, [0.05, 0.95]).tolist())


def has_twin_elsewhere(twins: Array, folds: Array) -> Array:
    """Which rows have a twin in another fold, where `twins` gives the rows with the same features one number."""
    one_fold = np.empty(twins.max() + 1, dtype=int)
    one_fold[twins] = folds
    return np.isin(twins, twins[folds != one_fold[twins]])


def shift(old: Array, new: Array) -> float | None:
    """The Kolmogorov–Smirnov distance between two sets of scores, if it is both real and large."""
    old, new, both = np.sort(old), np.sort(new), np.concatenate([old, new])
    distance = np.abs(old.searchsorted(both, "right") / len(old) - new.searchsorted(both, "right") / len(new)).max()
    by_chance = 1.63 * np.sqrt(1 / len(old) + 1 / len(new))  # exceeded once in a hundred
    return float(distance) if distance > max(_NOTABLE_SHIFT, by_chance) else None
