"""How well thresholds hold on rows that they were not fitted to."""

import numpy as np

from gdviz.arrays import Array
from gdviz.grading.exact import Tally, graded
from gdviz.grading.kappa import kappa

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


def held_out_qwk(y: Array, scores: Array, grades: int, seed: int) -> float:
    """Each fold graded with the best thresholds of the others, pooled, and averaged over several shuffles."""
    order = np.lexsort((y, scores))  # so that the result does not depend on the order of the rows
    y, scores = y[order], scores[order]
    results = []
    for repeat in range(_REPEATS):
        folds = folds_of(y.astype(np.int8), _FOLDS, (seed + repeat) % 2**32)
        predicted = np.empty_like(y)
        for fold in range(_FOLDS):
            held = folds == fold
            predicted[held] = graded(scores[held], Tally(y[~held], scores[~held], grades).best_thresholds())
        results.append(kappa(y, predicted))
    return float(np.mean(results))


def shift(old: Array, new: Array) -> float | None:
    """The Kolmogorov–Smirnov distance between two sets of scores, if it is both real and large."""
    old, new, both = np.sort(old), np.sort(new), np.concatenate([old, new])
    distance = np.abs(old.searchsorted(both, "right") / len(old) - new.searchsorted(both, "right") / len(new)).max()
    by_chance = 1.63 * np.sqrt(1 / len(old) + 1 / len(new))  # exceeded once in a hundred
    return float(distance) if distance > max(_NOTABLE_SHIFT, by_chance) else None
