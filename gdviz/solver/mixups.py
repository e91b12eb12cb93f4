"""Telling when a model or its label is being read wrongly, as with classes, features or weights in another order."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, listing
from gdviz.report import note
from gdviz.solver.losses import per_class
from gdviz.solver.losses.cross_entropy import LOSS
from gdviz.solver.terms import Terms

_LEAST_GAIN = 0.15  # in accuracy; a reading must also halve the errors
_HIGH_ACCURACY, _NEAR = 0.85, 0.05
_MOST_PERMUTED_FEATURES = 4
OTHER_FEATURE_ORDER = "its features in another order"


class Reading(NamedTuple):
    """Another way to read the same run."""

    first: Array | None  # (classes, rows) scores at the first step, if they can still be had
    last: Array
    cause: str
    way_out: str


def other_class_order(first: Array, last: Array, y: Array, classes: Sequence[object]) -> Reading:
    """The order of the classes under which the last step is right most often."""
    from scipy.optimize import linear_sum_assignment

    count = len(classes)
    confusion = np.bincount(y * count + last.argmax(axis=0), minlength=count * count).reshape(count, count)
    outputs = linear_sum_assignment(confusion, maximize=True)[1]
    order = listing((classes[code] for code in outputs.argsort()), most=count)
    return Reading(first[outputs], last[outputs], "its classes in another order", f"Pass classes=[{order}].")


def feature_orders(features: Sequence[str]) -> Iterator[tuple[list[int], str]]:
    """Other orders in which a model may take the features, each with the way to ask for it: all, if they are few."""
    given = list(range(len(features)))
    for order in map(list, permutations(given)) if len(given) <= _MOST_PERMUTED_FEATURES else [given[::-1]]:
        if order != given:
            yield order, f"Pass features=[{listing((features[i] for i in order), most=len(order))}]."


def other_weight_layouts(first: Array, last: Array, X: Array, features: Sequence[str]) -> Iterator[Reading]:
    """The transposed weights and each order of the features, given two steps' rows of w and b."""

    def reading(rearranged: Callable[[Array], Array], cause: str, way_out: str) -> Reading:
        start, end = (per_class(rearranged(step[:, :-1]) @ X.T + step[:, -1:]) for step in (first, last))
        return Reading(start, end, cause, way_out)

    if len(last) == len(features) > 1:
        yield reading(np.transpose, "w transposed", "Yield w.T, so that X @ w.T + b gives the scores.")
    for order, way_out in feature_orders(features):
        yield reading(partial(np.take, indices=np.argsort(order), axis=1), OTHER_FEATURE_ORDER, way_out)


def _looks_trained(accuracy: float, X: Array, y: Array) -> bool:
    """Whether an accuracy is high, or near what least squares gets on these rows."""
    design = Terms(X, degree=1, standardize=True)(X)
    fitted = design @ np.linalg.lstsq(design, np.eye(y.max() + 1)[y], rcond=None)[0]
    return accuracy >= min(_HIGH_ACCURACY, (fitted.argmax(axis=1) == y).mean() - _NEAR)


def refuse_if_misread(losses: Array, late_accuracy: float, readings: Sequence[Reading], X: Array, y: Array) -> None:
    """Refuse a run that another reading fits far better than `late_accuracy`, and that was trained under it.

    Any bad model fits its own opposite. But one that is leaving a bad start gains more in its own `losses` than in
    its opposite's, and one that was made up seldom fits as well as a trained one would.
    """
    progress = min(1.0, losses[-1] / losses[0]) if losses[0] else 1.0
    learning = [
        one
        for one in readings
        if one.first is None or LOSS(one.last, y).mean() <= 1.001 * progress * LOSS(one.first, y).mean()
    ]
    if not learning:
        return
    accuracy, best = max((((one.last.argmax(axis=0) == y).mean(), one) for one in learning), key=lambda pair: pair[0])
    if accuracy - late_accuracy >= max(_LEAST_GAIN, (1 - late_accuracy) / 2) and _looks_trained(accuracy, X, y):
        raise InputError(
            f"As given, the model is right on {late_accuracy:.0%} of the rows, but with {best.cause} on {accuracy:.0%}."
            f" {best.way_out}"
        )


def note_if_each_is_a_class(rows: int, classes: int) -> None:
    """A few numbers count as classes, which is seldom what is meant where hardly any is repeated."""
    if classes > max(2, rows / 2):
        note(f"The label's {classes} values are taken as classes; --loss squared fits numbers.")
