"""Quadratic weighted kappa."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Array
from gdviz.errors import InputError, listing, quoted


def order_of(values: Any, labels: Any) -> Any:
    """The labels that were given, or else those of an ordered pandas Categorical."""
    kind: Any = getattr(values, "dtype", None)
    return kind.categories if labels is None and getattr(kind, "ordered", False) else labels


def positions(values: Any, labels: Any = None, sort_text: bool = False) -> tuple[Array, Array]:
    """The grades in order, and each value's position among them. Text has an order only with `sort_text`."""
    values = np.ravel(values)
    if values.dtype.kind in "iub" and len(values) and int(values.max()) - int(values.min()) < 1000:
        offsets = values.astype(np.int64) - int(values.min())  # counting is far quicker than sorting
        present = np.bincount(offsets) > 0
        found = (np.flatnonzero(present) + int(values.min())).astype(bool if values.dtype == bool else np.int64)
        codes = offsets if present.all() else (np.cumsum(present) - 1)[offsets]
    else:
        try:
            found, codes = np.unique(values, return_inverse=True)
        except TypeError:
            raise InputError("The grades have missing values, or mix text and numbers. Mend those rows.") from None
    if any(grade != grade or grade is None for grade in found.tolist()):
        raise InputError("The grades have missing values. Drop those rows first.")
    if labels is None:
        if not any(isinstance(grade, str | bytes) for grade in found.tolist()):
            return found, codes
        if not sort_text:
            raise InputError(
                f"The grades are text ({listing(found)}), which has no order. Give them in order as labels=."
            )
        labels = sorted(found.tolist(), key=lambda text: text.lower())
    order = np.ravel(list(labels)).tolist()
    if len(set(order)) < len(order):
        raise InputError("labels names a grade twice. Name each once, lowest first.")
    for grade in found.tolist():
        if grade not in order:
            raise InputError(f"The grade {quoted(grade)} is not among the labels ({listing(order)}). Add it.")
    return np.array(order), np.array([order.index(grade) for grade in found.tolist()], dtype=int)[codes]


def weights_for(sample_weight: Any, rows: int) -> Array:
    if sample_weight is None:
        return np.ones(rows)
    weights = np.asarray(sample_weight, dtype=float).ravel()
    if len(weights) != rows or not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise InputError(f"sample_weight needs {rows:,} finite weights, none below 0 and not all 0.")
    return weights


def kappa(true: Array, predicted: Array, weights: Array | None = None) -> float:
    """QWK of positions: 1 − observed / expected squared distance. NaN where no disagreement is expected."""
    true, predicted = true.astype(float), predicted.astype(float)
    weights = np.ones(len(true)) if weights is None else weights

    def mean(values: Array) -> float:
        return float((values * weights).sum() / weights.sum())

    true_mean, predicted_mean = mean(true), mean(predicted)
    expected = (
        mean((true - true_mean) ** 2) + mean((predicted - predicted_mean) ** 2) + (true_mean - predicted_mean) ** 2
    )
    return 1 - mean((true - predicted) ** 2) / expected if expected > 1e-20 else float("nan")


def qwk(
    y_true: ArrayLike, y_pred: ArrayLike, labels: ArrayLike | None = None, sample_weight: ArrayLike | None = None
) -> float:
    """Quadratic weighted kappa, as scikit-learn's `cohen_kappa_score(weights="quadratic")` gives it.

    Parameters
    ----------
    y_true, y_pred
        The true and the predicted grade of each row.
    labels
        The grades, lowest first; by default those that occur. Distance is by position among them.
    sample_weight
        A weight for each row.

    Returns
    -------
    float
        NaN where no disagreement is expected.

    Examples
    --------
    >>> round(gdviz.qwk([1, 2, 3, 1, 2, 3], [1, 2, 3, 1, 3, 2]), 6)
    0.75
    """
    true, predicted, labels = np.ravel(y_true), np.ravel(y_pred), order_of(y_true, labels)
    if len(true) != len(predicted) or not len(true):
        raise InputError(f"y_true has {len(true):,} grades and y_pred {len(predicted):,}. Give one of each a row.")
    grades, codes = positions(np.concatenate([true, predicted]), labels)
    if labels is None and len(grades) > len(np.unique(true)) and (grades % 0.25).any():
        raise InputError("y_pred holds scores, not grades. Round them, or grade them with optimal_thresholds.")
    return kappa(codes[: len(true)], codes[len(true) :], weights_for(sample_weight, len(true)))
