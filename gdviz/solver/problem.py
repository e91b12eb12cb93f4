"""A data set with the model and the loss that are trained on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Dataset, Rows, dataset_of
from gdviz.data.numbers import has_continuous_label
from gdviz.data.table import Table
from gdviz.options.settings import Modelled, Training
from gdviz.reuse import Cache
from gdviz.solver.losses import Loss, loss_named, per_class
from gdviz.solver.mixups import note_if_each_is_a_class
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
        return Field(self.as_shown(self.objective.model.forward(params, X)).reshape(-1, *shape), self.terms.degree == 1)

    @np.errstate(all="ignore")
    def as_shown(self, scores: Array) -> Array:
        """Scores with a row for each class, or predictions in the data's own units."""
        model = self.objective.model
        return per_class(scores) if self.plane.classes else model.label_center + model.label_unit * scores


def _objectives(
    train: Rows, classes: int, loss: Loss, degree: int, standardize: bool, l2: float
) -> tuple[DataObjective, DataObjective]:
    model, sample = Linear.suited(train.X, train.y, classes, degree, standardize), train.sample
    objective = DataObjective(model, loss, train.X, train.y, l2)
    return objective, objective if sample is train else DataObjective(model, loss, sample.X, sample.y, l2)


def dataset_for(table: Table, settings: Modelled, cache: Cache) -> Dataset:
    """With a label of classes or of numbers, as the loss says or else as the table suggests."""
    if settings.loss:
        return dataset_of(table, settings, cache, loss_named(settings.loss).for_numbers)
    dataset = dataset_of(table, settings, cache, not settings.classes and has_continuous_label(table, settings.label))
    note_if_each_is_a_class(len(dataset.train), len(dataset.classes))
    return dataset


def problem_of(dataset: Dataset, settings: Training, cache: Cache) -> Problem:
    built_in, loss = dataset.table.built_in, loss_named(settings.loss, dataset.is_continuous)
    degree = settings.degree or (built_in.degree if built_in else 1)
    model = (len(dataset.classes), loss, degree, settings.standardize, settings.l2)
    plane = cache.call(DataPlane, dataset, settings.limits_for("data"))
    return cache.call(Problem, plane, *cache.call(_objectives, dataset.train, *model))
