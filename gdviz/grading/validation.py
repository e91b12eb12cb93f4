"""How well thresholds hold on rows that they were not fitted to."""

from itertools import product

import numpy as np

from gdviz.arrays import Array
from gdviz.grading.exact import Tally, graded
from gdviz.grading.kappa import kappa
from gdviz.report import progress

_FOLDS = _REPEATS = 5
_NOTABLE_SHIFT = 0.08  # averaging fold models alone moves the distribution by a few hundredths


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


def held_out_qwk(y: Array, scores: Array, grades: int, seed: int, among: Array | None = None) -> float:
    """Each fold graded with the best thresholds of the others, pooled, and averaged over several shuffles.

    With `among`, thresholds are fitted as ever but only those rows are scored.
    """
    order = np.lexsort((y, scores))  # so that the result does not depend on the order of the rows
    y, scores = y[order], scores[order]
    predicted = np.empty((_REPEATS, len(y)), dtype=np.int8)
    for repeat, fold in progress(product(range(_REPEATS), range(_FOLDS)), "Held-out QWK", _REPEATS * _FOLDS, "folds"):
        if fold == 0:
            folds = folds_of(y.astype(np.int8), _FOLDS, (seed + repeat) % 2**32)
        held = folds == fold
        predicted[repeat, held] = graded(scores[held], Tally(y[~held], scores[~held], grades).best_thresholds())
    scored = slice(None) if among is None else among[order]
    return float(np.mean([kappa(y[scored], given[scored]) for given in predicted]))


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
