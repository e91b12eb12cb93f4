"""Reading a user's training loop, once, into an Experiment."""

import copy
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Dataset, Rows
from gdviz.data.models import WAY_OUT, array_of, class_order, feature_names, predictions, probabilities
from gdviz.errors import InputError, listing
from gdviz.options import limits
from gdviz.options.settings import Modelled, Training
from gdviz.reuse import Cache
from gdviz.solver.descent import NO_ROWS
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.history import History, Thinning
from gdviz.solver.losses import Metrics, loss_named, per_class
from gdviz.solver.mixups import (
    OTHER_FEATURE_ORDER,
    Reading,
    feature_orders,
    other_class_order,
    other_weight_layouts,
    refuse_if_misread,
)
from gdviz.solver.problem import problem_of
from gdviz.solver.projection import DataPlane, Field
from gdviz.solver.runs import DataRun, LinearRun

T = TypeVar("T")
_JUDGED_STEPS = 50


def method_for(dataset: Dataset) -> str:
    """The method by which a model is asked."""
    return "predict" if dataset.is_continuous else "predict_proba"


def _thinned(
    steps: Iterator[Any], thinning: Thinning, keep: Callable[[Any], T], hold: Callable[[Any], object]
) -> list[tuple[int, T]]:
    """`keep` of some of the steps and of the last. Any might be the last, so the others get the cheaper `hold`."""
    kept, wanted, held = [], 0, None
    for step, item in enumerate(steps):
        limits.within(step, limits.STEPS, "steps")
        if step == wanted:
            kept.append((step, keep(item)))
            wanted, held = thinning.after(step), None
        else:
            held = step, hold(item)
    return [*kept, (held[0], keep(held[1]))] if held else kept


def _late_accuracy(run: DataRun) -> float:
    """The best over the second half of the run, so that a run that swings is not judged by one bad step."""
    return float(run.metrics(np.flatnonzero(run.steps >= run.steps[-1] / 2)[-_JUDGED_STEPS:])["accuracy"].max())


def replay_weights(dataset: Dataset, steps: Iterator[Any], settings: Modelled) -> DataExperiment:
    frames = settings.frames
    problem = problem_of(dataset, Training(**vars(settings), degree=1, standardize=False), Cache())
    outputs, width, sample = problem.objective.model.shape[0], len(dataset.features), dataset.train.sample

    def copied(item: Any) -> tuple[Array, Array | None]:
        try:
            w, b = item
            return array_of(w), None if b is None else array_of(b)
        except (TypeError, ValueError):
            raise InputError(
                f"Each of the steps must be a pair (w, b) or a model with {method_for(dataset)},"
                f" not a {type(item).__name__}."
            ) from None

    def matrix(item: Any) -> Array:
        """A row of w and b for each score that the user's model has."""
        w, b = copied(item)
        b = np.zeros(w.size // width) if b is None else b.ravel()
        if w.shape != (b.size, width):
            w = w.T if w.ndim == 2 else w.reshape(1, -1)
        if w.shape != (b.size, width) or b.size not in (outputs, len(dataset.classes) or outputs):
            raise InputError(
                f"With {len(dataset.classes) or 'no'} classes and the features {listing(dataset.features)},"
                f" w must have shape ({outputs}, {width}) and b ({outputs},). {WAY_OUT}"
            )
        return np.column_stack([w, b])

    kept = _thinned(steps, Thinning.suited(problem.on_sample.rows, frames), matrix, copied)
    params = np.array([(rows if len(rows) == outputs else rows[1] - rows[0]).ravel() for _, rows in kept])
    steps_kept = [(step, point, NO_ROWS) for (step, _), point in zip(kept, params)]
    run = LinearRun(History.of(steps_kept, problem.on_sample.losses(params)), problem)
    if run.diverged_at is None and dataset.classes:
        first, last = per_class(problem.on_sample.scores(params[[0, -1]]))
        readings = [
            other_class_order(first, last, sample.y, list(dataset.classes)),
            *other_weight_layouts(kept[0][1], kept[-1][1], sample.X, list(dataset.features)),
        ]
        refuse_if_misread(run.losses, _late_accuracy(run), readings, sample.X, sample.y)
    return DataExperiment(runs=[run], problem=problem)


class _Snapshot(NamedTuple):
    """What the pictures need of a model, taken while it is at that step."""

    grid: Array
    predictions: Array
    watched: Array
    metrics: Metrics


class Step(NamedTuple):
    """A frame of a replayed model."""

    step: int
    loss: float
    error: float
    accuracy: float
    r2: float


def _copy_of(model: object) -> object:
    try:
        return copy.deepcopy(model)
    except (TypeError, RuntimeError):  # it holds a lock, a file or a graph; its last state will have to do
        return model


class ModelsRun(DataRun):
    """A run of models that are known only by what they predict. None of them is kept."""

    def __init__(self, dataset: Dataset, models: Iterator[Any], settings: Modelled) -> None:
        self.plane = plane = DataPlane(dataset, settings.limits_for("data"))
        self.loss, frames = loss_named(settings.loss, dataset.is_continuous), settings.frames
        drawn = np.concatenate([rows.X for rows in (plane.train, plane.test) if rows])
        grid, self._shape = plane.grid(flat=False)
        ends: dict[str, Any] = {}  # the first step's scores, and the latest step's scores and model

        def snapshot(model: object) -> _Snapshot:
            every = self._scores(model, drawn)
            scores, test_scores = np.split(every, [len(plane.train)], axis=1)
            ends.update(first=ends.get("first", scores), last=scores, model=model)
            return _Snapshot(
                self._scores(model, grid).astype(np.float32 if plane.classes else float),
                every.argmax(axis=0).astype(np.uint8) if plane.classes else every[0],
                plane.watched(scores[:, plane.probes]).astype(np.float32),
                self.with_held_out(
                    self._means(scores, plane.train), self._means(test_scores, plane.test) if plane.test else None
                ),
            )

        steps, self._snapshots = zip(*_thinned(models, Thinning(frames, frames // 2), snapshot, _copy_of))
        metrics = self.metrics(np.arange(len(steps)))
        super().__init__(History.of([(step, NO_ROWS, NO_ROWS) for step in steps], metrics["loss"]))
        self.held_out_losses = metrics.get("test_loss")
        if plane.train is not dataset.train:
            on_all = [
                self._means(self._scores(ends["model"], rows.X), rows) for rows in (dataset.train, dataset.test) if rows
            ]
            self.outcome = dict(self.with_held_out(on_all[0], on_all[1] if dataset.test else None))
        if self.diverged_at is None and plane.classes:
            self._refuse_if_misread(**ends)

    def _refuse_if_misread(self, first: Array, last: Array, model: object) -> None:
        dataset, X, y = self.plane.dataset, self.plane.train.X, self.plane.train.y
        readings = [other_class_order(first, last, y, list(dataset.classes))]
        if class_order(model, dataset):  # they are matched by name, which classes= cannot change
            readings = [readings[0]._replace(way_out="Label the data as the model's training rows were labelled.")]
        if not feature_names(model, dataset.table):
            for order, way_out in feature_orders(list(dataset.features)):
                readings.append(Reading(None, self._scores(model, X[:, order]), OTHER_FEATURE_ORDER, way_out))
        refuse_if_misread(self.losses, _late_accuracy(self), readings, X, y)

    def _scores(self, model: object, X: Array) -> Array:
        if self.plane.dataset.is_continuous:
            return predictions(model, X, self.plane.dataset)
        return np.log(np.maximum(probabilities(model, X, self.plane.dataset), 1e-300))

    @np.errstate(all="ignore")
    def _means(self, scores: Array, rows: Rows) -> Metrics:
        outputs = scores[1:] - scores[:1] if len(scores) == 2 else scores
        means = {name: values.mean() for name, values in self.loss.metrics(outputs, rows.y).items()}
        return self.loss.as_reported(means, rows.y, 1.0)

    def state(self, index: int) -> Array:
        return self._snapshots[index].watched

    def field(self, index: int) -> Field:
        return Field(self._snapshots[index].grid.astype(float).reshape(-1, *self._shape), flat=False)

    def predictions(self, index: int) -> Array:
        return self._snapshots[index].predictions

    def metrics(self, indices: Array) -> Metrics:
        return {
            name: np.array([self._snapshots[i].metrics[name] for i in indices]) for name in self._snapshots[0].metrics
        }

    def frame(self, index: int) -> Step:
        metrics = self._snapshots[index].metrics
        return Step._make([int(self.steps[index]), *(float(metrics.get(name, np.nan)) for name in Step._fields[1:])])

    def columns(self, steps: Array, params: Array) -> Metrics:
        return {"step": steps} | self.metrics(np.arange(len(steps)))
