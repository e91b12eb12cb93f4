"""Reading a user's training loop, once, into a run."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.columns import Labels
from gdviz.data.dataset import Rows
from gdviz.errors import InputError, listing
from gdviz.export.job import Sheet
from gdviz.layouts.problem import Problem
from gdviz.layouts.runs import Classifier, Linear, named_metrics
from gdviz.layouts.view import View
from gdviz.options import limits
from gdviz.panels.zones import Field
from gdviz.solver.descent import NO_ROWS
from gdviz.solver.metrics import Metrics, measure
from gdviz.solver.trace import Thinning, Trace

_WAY_OUT = "Name what the model was trained on with features= and classes=."


def _array(value: Any) -> Array:
    """A copy, of a tensor too, since the user's loop may go on to change the original."""
    return np.array(value.detach().cpu().double() if hasattr(value, "detach") else value, dtype=float)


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


def record_weights(view: View, steps: Iterator[Any], frames: int) -> Linear:
    problem = Problem(view)
    outputs, width = problem.objective.shape[0], view.width

    def copied(item: Any) -> tuple[Array, Array]:
        try:
            w, b = map(_array, item)
        except (TypeError, ValueError):
            raise InputError("Each of the steps must be a pair (w, b), or a model with predict_proba.") from None
        return w, b

    def params(item: Any) -> Array:
        w, b = copied(item)
        if w.shape != (b.size, width):
            w = w.T if w.ndim == 2 else w.reshape(1, -1)
        if w.shape != (b.size, width) or b.size not in (outputs, view.classes):
            raise InputError(
                f"With {view.classes} classes and the features {listing(view.dataset.features)}, w must have shape"
                f" ({outputs}, {width}) and b ({outputs},). {_WAY_OUT}"
            )
        matrix = np.column_stack([w, b.ravel()])
        return (matrix if len(matrix) == outputs else matrix[1] - matrix[0]).ravel()

    kept = _thinned(steps, Thinning.suited(problem.judge.rows, frames), params, copied)
    losses = problem.judge.losses(np.array([point for _, point in kept]))
    return Linear(Trace.of([(step, point, NO_ROWS) for step, point in kept], losses), problem)


class _Snapshot(NamedTuple):
    """What the pictures need of a model, taken while it is at that step."""

    grid: Array
    wrong: Array  # packed bits
    chances: Array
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
        self.view = view
        self._grid, self._shape = view.grid(flat=False)
        thinning = Thinning(dense=frames, density=frames // 2)
        steps, self._snapshots = zip(*_thinned(models, thinning, self._snapshot, self._held))
        losses = self.metrics(np.arange(len(steps))).loss
        super().__init__(Trace.of([(step, NO_ROWS, NO_ROWS) for step in steps], losses))

    @staticmethod
    def _held(model: Any) -> Any:
        try:
            return copy.deepcopy(model)
        except (TypeError, RuntimeError):  # it holds a lock, a file or a graph; its last state will have to do
            return model

    def _scores(self, model: Any, X: Array) -> Array:
        view, names = self.view, getattr(model, "feature_names_in_", None)
        if getattr(model, "n_features_in_", view.width) != view.width:
            raise InputError(
                f"The model takes {model.n_features_in_} features, but the data has {view.width}. {_WAY_OUT}"
            )
        table = pd.DataFrame(X, columns=list(view.dataset.features))
        named = names is not None and set(names) == set(table.columns)
        chances = _array(model.predict_proba(table[names] if named else X)).reshape(len(X), -1).T
        chances = np.concatenate([1 - chances, chances]) if len(chances) == 1 else chances
        if len(chances) != view.classes:
            raise InputError(f"The model predicts {len(chances)} classes, but the data has {view.classes}. {_WAY_OUT}")
        theirs = Labels(np.asarray(getattr(model, "classes_", [])).tolist(), NO_ROWS)
        order: Any = [theirs.position(name) for name in view.dataset.classes]
        return np.log(np.maximum(chances if None in order else chances[order], 1e-300))

    def _judged(self, model: Any, rows: Rows | None) -> Metrics | None:
        return measure(self._scores(model, rows.X), rows.y) if rows else None

    def _snapshot(self, model: Any) -> _Snapshot:
        dataset = self.view.dataset
        self._last = model
        scores = self._scores(model, dataset.drawn.X)
        return _Snapshot(
            self._scores(model, self._grid).astype(np.float32),
            np.packbits(scores.argmax(axis=0) != dataset.drawn.y),
            np.exp(scores[:, self.view.probe]).astype(np.float32).ravel(),
            measure(scores, dataset.drawn.y),
            self._judged(model, dataset.drawn_test),
        )

    def state(self, index: int) -> Array:
        return self._snapshots[index].chances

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
