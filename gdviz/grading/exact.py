"""`gdviz.optimal_thresholds`: the best thresholds, exactly."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted
from gdviz.grading.kappa import order_of, positions, weights_for
from gdviz.grading.metrics import Metric, NamedAfterMetric
from gdviz.grading.scale import anchors_of, expected_grades
from gdviz.grading.tally import Tally, graded
from gdviz.options import limits
from gdviz.report import note


@dataclass(frozen=True, eq=False)
class Thresholds(NamedAfterMetric):
    """Thresholds, and their score on the rows that they were fitted to. That also goes by the metric's name."""

    thresholds: Array
    score: float
    labels: Array
    metric: Metric
    of_probabilities: bool = field(default=False, repr=False)  # whether they were fitted on rows of probabilities

    def predict(self, scores: Any) -> Array:
        """The grades of new scores, or rows of probabilities, in the labels that the thresholds were fitted on."""
        numbers = finite_scores(scores)
        if self.of_probabilities and numbers.ndim == 2:
            numbers = expected_grades(numbers, anchors_of(self.labels.tolist(), self.metric))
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
    y_true: ArrayLike,
    y_pred: ArrayLike,
    labels: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    metric: str = "qwk",
) -> Thresholds:
    """The thresholds on some scores that give the best QWK, F1, MCC, accuracy or cost, exactly.

    Parameters
    ----------
    y_true
        The true grade or class of each row. Of two classes, the last is the positive one.
    y_pred
        A score for each row, or (rows, grades) probabilities, whose expected grade is then the score.
    labels
        The grades, lowest first; needed for QWK if they are text.
    sample_weight
        A weight for each row.
    metric
        "qwk", or for two classes "f1", "mcc", "balanced-accuracy", "accuracy" or one like "cost:fp=1,fn=10".

    Returns
    -------
    Thresholds
        With `thresholds`, their `score` (also under the metric's name, as `qwk` or `f1`), and `predict` for new scores.

    Examples
    --------
    >>> best = gdviz.optimal_thresholds([1, 1, 2, 3], [1.5, 1.7, 1.9, 2.3])
    >>> best.qwk, best.predict([1.6, 2.0]).tolist()
    (1.0, [1, 2])
    >>> gdviz.optimal_thresholds([0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4], metric="f1").score
    0.8
    """
    judged_by, scores = Metric.of(metric), finite_scores(y_pred)
    grades, y = positions(y_true, order_of(y_true, labels), sort_text=judged_by.for_two_classes)
    if not len(y) or len(y) not in (scores.size, *scores.shape[:1]):
        raise InputError(f"y_true has {len(y):,} values and y_pred {scores.size:,} scores. Give one of each a row.")
    limits.within(len(grades), limits.GRADES, "grades", "Is y_true continuous, or swapped with y_pred?")
    weights = None if sample_weight is None else weights_for(sample_weight, len(y))
    counted = y if weights is None else y[weights > 0]
    if counted.min() == counted.max():
        kind = "class" if judged_by.for_two_classes else "grade"
        raise InputError(
            f"y_true has only one {kind}, {quoted(grades[counted[0]])}, and {judged_by.caption} needs two."
        )
    judged_by.check_fits(grades.tolist())
    of_probabilities = scores.size > len(y)
    if of_probabilities:
        scores = expected_grades(scores.reshape(len(y), -1), anchors_of(grades.tolist(), judged_by))
    tally = Tally(y, scores.ravel(), len(grades), weights)
    if fault := tally.fault():
        note(fault)
    cuts = judged_by.best_cuts(tally)
    return Thresholds(tally.thresholds(cuts), judged_by.at(tally, cuts), grades, judged_by, of_probabilities)
