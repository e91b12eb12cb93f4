"""A data set with the model and the loss that are trained on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Dataset, Rows
from gdviz.options.settings import Training
from gdviz.reuse import Cache
from gdviz.solver.losses import loss_named, per_class
from gdviz.solver.models.linear import Linear
from gdviz.solver.objective import DataObjective
from gdviz.solver.projection import DataPlane, Field
from gdviz.solver.terms import Terms


@dataclass(frozen=True, eq=False)
class Problem:
    plane: DataPlane
    objective: DataObjective  # on every training row
    on_sample: DataObjective  # on those that are drawn, which the picture's numbers come from

    def unpenalised_on(self, rows: Rows) -> DataObjective:
        return DataObjective(self.objective.model, self.objective.loss, rows.X, rows.y)

    @cached_property
    def on_test(self) -> DataObjective | None:
        """On the held-out rows that are drawn."""
        return self.unpenalised_on(self.plane.test) if self.plane.test else None

    @property
    def terms(self) -> Terms:
        return self.objective.model.terms

    @cached_property
    def _grid(self) -> tuple[Array, tuple[int, int]]:
        X, shape = self.plane.grid(flat=self.terms.degree == 1)
        return np.asfortranarray(self.terms(X)), shape

    @np.errstate(all="ignore")
    def field(self, params: Array) -> Field:
        X, shape = self._grid
        return Field(per_class(self.objective.model.forward(params, X)).reshape(-1, *shape), self.terms.degree == 1)


def _objectives(
    train: Rows, classes: int, loss: str, degree: int, standardize: bool, l2: float
) -> tuple[DataObjective, DataObjective]:
    model = Linear(Terms(train.X, degree, standardize), outputs=1 if classes == 2 else classes)
    objective, sample = DataObjective(model, loss_named(loss), train.X, train.y, l2), train.sample
    return objective, objective if sample is train else DataObjective(model, objective.loss, sample.X, sample.y, l2)


def problem_of(dataset: Dataset, settings: Training, cache: Cache) -> Problem:
    built_in = dataset.table.built_in
    degree, loss = settings.degree or (built_in.degree if built_in else 1), settings.loss or "cross-entropy"
    model = (len(dataset.classes), loss, degree, settings.standardize, settings.l2)
    return cache.call(Problem, cache.call(DataPlane, dataset), *cache.call(_objectives, dataset.train, *model))
