"""Whether a replayed classifier would fit far better if it were read another way."""

from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array
from gdviz.data.models import class_order, feature_names
from gdviz.solver.losses.cross_entropy import LOSS
from gdviz.solver.mixups import (
    OTHER_FEATURE_ORDER,
    Reading,
    feature_orders,
    other_class_order,
    other_weight_layouts,
    refuse_if_misread,
)
from gdviz.solver.replay.items import Opaque, Weights
from gdviz.solver.runs import DataRun
from gdviz.solver.terms import center_and_spread

_JUDGED_STEPS = 50
Read = Weights | Opaque


def _late_accuracy(run: DataRun) -> float:
    """The best over the second half of the run, so that a run that swings is not judged by one bad step."""
    return float(run.metrics(np.flatnonzero(run.steps >= run.steps[-1] / 2)[-_JUDGED_STEPS:])["accuracy"].max())


def refuse_misreading(run: DataRun, first: Read, last: Read, scores: Callable[[Read, Array], Array]) -> None:
    """`scores` gives an item's (classes, rows) scores for some rows."""
    dataset, X, y = run.plane.dataset, run.plane.train.X, run.plane.train.y
    model, features, ends = getattr(last, "model", None), list(dataset.features), (scores(first, X), scores(last, X))
    readings = [other_class_order(*ends, y, list(dataset.classes))]
    if class_order(model, dataset):  # they are matched by name, which classes= cannot change
        readings = [readings[0]._replace(way_out="Label the data as the model's training rows were labelled.")]
    if isinstance(first, Weights) and isinstance(last, Weights) and first.given is not None and last.given is not None:
        readings += other_weight_layouts(first.given, last.given, X, features)
    elif not feature_names(model, dataset.table):
        for order, way_out in feature_orders(features):
            readings.append(Reading(None, scores(last, X[:, order]), OTHER_FEATURE_ORDER, way_out))
    center, spread = center_and_spread(X)
    way_out = "Give as data the rows that the model is trained on, as (X, y)."
    readings.append(Reading(None, scores(last, (X - center) / spread), "standardised features", way_out))
    losses = np.array([LOSS(one, y).mean() for one in ends])
    refuse_if_misread(losses, _late_accuracy(run), readings, X, y)
