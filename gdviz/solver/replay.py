"""Reading a user's training loop, once, into a run."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Rows
from gdviz.data.models import WAY_OUT, array_of, class_order, probabilities
from gdviz.errors import InputError, listing
from gdviz.export.job import Sheet
from gdviz.options import limits
from gdviz.panels.data.zones import Field
from gdviz.solver.descent import NO_ROWS
from gdviz.solver.history import History, Thinning
from gdviz.solver.metrics import Metrics, measure
from gdviz.solver.mixups import other_class_order, other_weight_layouts, refuse_if_misread
from gdviz.solver.problem import Problem
from gdviz.solver.projection import View
from gdviz.solver.runs import Classifier, Linear, named_metrics

_JUDGED_STEPS = 50


def _thinned(steps: Iterator[Any], thinning: Thinning, keep: Any, hold: Any) -> list[tuple[int, Any]]:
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


def _late_accuracy(run: Classifier) -> float:
    """The best over the second half of the run, so that a run that swings is not judged by one bad step."""
    return float(run.metrics(np.flatnonzero(run.steps >= run.steps[-1] / 2)[-_JUDGED_STEPS:]).accuracy.max())


def record_weights(view: View, steps: Iterator[Any], frames: int) -> Linear:
    problem, dataset = Problem(view), view.dataset
    outputs, width = problem.objective.shape[0], view.width

    def copied(item: Any) -> tuple[Array, Array | None]:
        try:
            w, b = item
            return array_of(w), None if b is None else array_of(b)
        except (TypeError, ValueError):
            raise InputError("Each of the steps must be a pair (w, b), or a model with predict_proba.") from None

    def matrix(item: Any) -> Array:
        """A row of w and b for each score that the user's model has."""
        w, b = copied(item)
        b = np.zeros(w.size // width) if b is None else b.ravel()
        if w.shape != (b.size, width):
            w = w.T if w.ndim == 2 else w.reshape(1, -1)
        if w.shape != (b.size, width) or b.size not in (outputs, view.classes):
            raise InputError(
                f"With {view.classes} classes and the features {listing(dataset.features)}, w must have shape"
                f" ({outputs}, {width}) and b ({outputs},). {WAY_OUT}"
            )
        return np.column_stack([w, b])

    kept = _thinned(steps, Thinning.suited(problem.on_sample.rows, frames), matrix, copied)
    params = np.array([(rows if len(rows) == outputs else rows[1] - rows[0]).ravel() for _, rows in kept])
    steps_kept = [(step, point, NO_ROWS) for (step, _), point in zip(kept, params)]
    run = Linear(History.of(steps_kept, problem.on_sample.losses(params)), problem)
    if run.diverged_at is None:
        first, last = problem.on_sample.scores(params[[0, -1]], problem.on_sample.design)
        readings = [
            other_class_order(first, last, dataset.drawn.y, list(dataset.classes)),
            *other_weight_layouts(kept[0][1], kept[-1][1], dataset.drawn.X, list(dataset.features)),
        ]
        refuse_if_misread(run.losses, _late_accuracy(run), readings, dataset.drawn.X, dataset.drawn.y)
    return run


class _Snapshot(NamedTuple):
    """What the pictures need of a model, taken while it is at that step."""

    grid: Array
    wrong: Array  # packed bits
    probabilities: Array
    metrics: Metrics
    test: Metrics | None


class Step(NamedTuple):
    """A frame of a replayed model."""

    step: int
    loss: float
    error: float
    accuracy: float


class RecordedModels(Classifier):
    """A model that is known only by its `predict_proba`."""

    def __init__(self, view: View, models: Iterator[Any], frames: int) -> None:
        self.view, self._last = view, None
        self._grid, self._shape = view.grid(flat=False)
        thinning = Thinning(dense=frames, density=frames // 2)
        steps, self._snapshots = zip(*_thinned(models, thinning, self._snapshot, self._held))
        losses = self.metrics(np.arange(len(steps))).loss
        super().__init__(History.of([(step, NO_ROWS, NO_ROWS) for step in steps], losses))
        if self.diverged_at is None and not class_order(self._last, view.dataset):
            X, y = view.dataset.drawn[:2]
            reordered = other_class_order(self._first_scores, self._last_scores, y, list(view.dataset.classes))
            refuse_if_misread(losses, _late_accuracy(self), [reordered], X, y)

    @staticmethod
    def _held(model: Any) -> Any:
        try:
            return copy.deepcopy(model)
        except (TypeError, RuntimeError):  # it holds a lock, a file or a graph; its last state will have to do
            return model

    def _scores(self, model: Any, X: Array) -> Array:
        return np.log(np.maximum(probabilities(model, X, self.view.dataset), 1e-300))

    def _judged(self, model: Any, rows: Rows | None) -> Metrics | None:
        return measure(self._scores(model, rows.X), rows.y) if rows else None

    def _snapshot(self, model: Any) -> _Snapshot:
        dataset = self.view.dataset
        scores = self._scores(model, dataset.drawn.X)
        if self._last is None:
            self._first_scores = scores
        self._last, self._last_scores = model, scores
        return _Snapshot(
            self._scores(model, self._grid).astype(np.float32),
            np.packbits(scores.argmax(axis=0) != dataset.drawn.y),
            np.exp(scores[:, self.view.probe]).astype(np.float32).ravel(),
            measure(scores, dataset.drawn.y),
            self._judged(model, dataset.drawn_test),
        )

    def state(self, index: int) -> Array:
        return self._snapshots[index].probabilities

    def field(self, index: int) -> Field:
        return Field(self._snapshots[index].grid.astype(float).reshape(-1, *self._shape), flat=False)

    def wrong(self, index: int) -> Array:
        return np.unpackbits(self._snapshots[index].wrong, count=len(self.view.points)).view(bool)

    def metrics(self, indices: Array, test: bool = False) -> Metrics:
        return Metrics(*np.array([self._snapshots[i].test if test else self._snapshots[i].metrics for i in indices]).T)

    def frame(self, index: int) -> Step:
        return Step(int(self.steps[index]), *map(float, self._snapshots[index].metrics))

    def outcome(self) -> dict[str, Any]:
        dataset, last = self.view.dataset, self._snapshots[-1]
        if len(dataset.sample) == dataset.rows:
            return named_metrics(last.metrics, last.test)
        return named_metrics(
            self._judged(self._last, dataset.train) or last.metrics, self._judged(self._last, dataset.test)
        )

    def sheet(self) -> Sheet:
        every = np.arange(len(self.steps))
        named = named_metrics(self.metrics(every), self.metrics(every, test=True) if self.view.dataset.test else None)
        return ["step", *named], zip(self.steps.tolist(), *(column.tolist() for column in named.values()))
