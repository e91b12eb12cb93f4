"""A data set with the model and the loss that are trained on it."""

from dataclasses import dataclass, replace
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
from gdviz.solver.models import Model, Scaling
from gdviz.solver.models.spec import ModelSpec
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

    @property
    def model(self) -> Model:
        return self.objective.model

    @property
    def is_flat(self) -> bool:
        """Whether each score is a plane over the features."""
        return self.model.is_linear and self.terms.degree == 1

    @cached_property
    def _grid(self) -> tuple[Array, tuple[int, int]]:
        X, shape = self.plane.grid(self.is_flat)
        return np.asfortranarray(self.terms(X)), shape

    @np.errstate(all="ignore")
    def field(self, params: Array) -> Field:
        X, shape = self._grid
        scores = self.as_shown(self.model.forward(params, X)).reshape(-1, *shape)
        return Field(scores, self.is_flat, self.objective.loss.margin)

    @np.errstate(all="ignore")
    def scores_at(self, params: Array, X: Array) -> Array:
        """As shown, for rows in the data's own units."""
        return self.as_shown(self.model.forward(params, self.terms(X)))

    @np.errstate(all="ignore")
    def as_shown(self, scores: Array) -> Array:
        """Scores with a row for each class, or predictions in the data's own units."""
        model = self.model
        return per_class(scores) if self.plane.classes else model.label_center + model.label_unit * scores


def objectives_of(train: Rows, model: Model, loss: Loss, l2: float = 0.0) -> tuple[DataObjective, DataObjective]:
    """On every row, and on those that are drawn."""
    objective, sample = DataObjective(model, loss, train.X, train.y, l2), train.sample
    return objective, objective if sample is train else DataObjective(model, loss, sample.X, sample.y, l2)


def _model(train: Rows, classes: int, spec: ModelSpec, degree: int, standardize: bool) -> Model:
    return spec.built(Scaling.suited(train.X, train.y, classes, degree, standardize), classes)


def model_for(table: Table, settings: Training) -> ModelSpec:
    usual = table.built_in.model if table.built_in else None
    return ModelSpec.of(usual if settings.model is None else settings.model, settings.seed)


def loss_for(dataset: Dataset, settings: Modelled) -> Loss:
    loss = loss_named(settings.loss, dataset.is_continuous)
    loss.check(len(dataset.classes))
    return loss


def dataset_for(table: Table, settings: Modelled, cache: Cache, continuous: bool | None = None) -> Dataset:
    """With a label of classes or of numbers: as `continuous` says, or else the loss, or else the table."""
    if continuous is None and settings.loss:
        continuous = loss_named(settings.loss).for_numbers
    is_guessed = continuous is None
    if continuous is None:
        continuous = not settings.classes and has_continuous_label(table, settings.label)
    if isinstance(settings, Training) and not (settings.features or settings.degree):
        inputs = model_for(table, settings).inputs
        settings = replace(settings, features=("all",)) if inputs and inputs > (1 if continuous else 2) else settings
    dataset = dataset_of(table, settings, cache, continuous)
    if is_guessed:
        note_if_each_is_a_class(len(dataset.train), len(dataset.classes))
    return dataset


def problem_of(dataset: Dataset, settings: Training, cache: Cache) -> Problem:
    built_in, loss, spec = dataset.table.built_in, loss_for(dataset, settings), model_for(dataset.table, settings)
    degree = settings.degree or (built_in.degree if built_in and not spec.is_network else 1)
    plane = cache.call(DataPlane, dataset, settings.limits_for("data"))
    model = cache.call(_model, dataset.train, len(dataset.classes), spec, degree, settings.standardize)
    return cache.call(Problem, plane, *cache.call(objectives_of, dataset.train, model, loss, settings.l2))
