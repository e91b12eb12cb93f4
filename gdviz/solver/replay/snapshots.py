"""Runs of models that are known only by what they predict. None of the models is kept."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Rows
from gdviz.data.models import Answer
from gdviz.solver.batches import NO_ROWS
from gdviz.solver.history import History
from gdviz.solver.losses import Loss, Metrics, predicted
from gdviz.solver.projection import DataPlane, Field
from gdviz.solver.runs import DataRun, with_held_out

Ask = Callable[[Array], Answer]  # what one model makes of rows in the data's units

_SLACK = 0.998  # a solver leaves its support vectors within a tolerance of the margin, on either side


class ShareWrong(Loss):
    """All that can be said of a model that gives only classes."""

    caption = "share of rows wrong"

    def __call__(self, scores: Array, y: Array) -> Array:
        return (predicted(scores) != y).astype(float)

    def gradient(self, scores: Array, y: Array) -> Array:
        return np.zeros_like(scores)


def _outputs(scores: Array) -> Array:
    """Scores as a Loss takes them."""
    return scores[1:] - scores[:1] if len(scores) == 2 else scores


def _pushing(loss: Loss, scores: Array, rows: Rows) -> Array:
    return loss.pushes(_SLACK * _outputs(scores), rows.y)


@np.errstate(all="ignore")
def _means(loss: Loss, scores: Array, rows: Rows) -> Metrics:
    means = {name: values.mean() for name, values in loss.metrics(_outputs(scores), rows.y).items()}
    if loss.margin is not None:
        means["pushing"] = _pushing(loss, scores, rows).mean()
    return loss.as_reported(means, rows.y, 1.0)


def metrics_of(loss: Loss, scores: Array, train: Rows, test: Rows | None) -> Metrics:
    """Given the scores of the training rows, followed by those of the held-out ones."""
    on_train, on_test = np.split(scores, [len(train)], axis=1)
    return with_held_out(loss, _means(loss, on_train, train), _means(loss, on_test, test) if test else None)


class Snapshot(NamedTuple):
    """What the pictures need of a model, taken while it is at that step."""

    field: Field
    predictions: Array
    pushing: Array
    watched: Array
    metrics: Metrics
    loss: Loss
    if_probabilities: "Snapshot | None" = None  # the other reading of one output from 0 to 1


class SnapshotTaker:
    """Asks a model about the drawn rows and a grid over the plane, in one call."""

    def __init__(self, plane: DataPlane, loss: Loss) -> None:
        self._plane, self._loss = plane, loss
        grid, self._shape = plane.grid(flat=False)
        self._X = np.concatenate([*(rows.X for rows in (plane.train, plane.test) if rows), grid])

    def __call__(self, ask: Ask) -> Snapshot:
        scores, kind, other = ask(self._X)
        return self._of(scores, kind)._replace(if_probabilities=None if other is None else self._of(other, kind))

    @np.errstate(all="ignore")
    def _of(self, scores: Array, kind: str) -> Snapshot:
        plane, loss = self._plane, ShareWrong() if kind == "classes" else self._loss
        drawn, grid = np.split(scores, [len(plane.y)], axis=1)
        margin = 0.0 if loss.margin is None and kind in ("scores", "classes") else loss.margin
        training = drawn[:, : len(plane.train)]
        return Snapshot(
            Field(grid.astype(np.float32 if plane.classes else float).reshape(-1, *self._shape), False, margin),
            drawn.argmax(axis=0).astype(np.uint8) if plane.classes else drawn[0].copy(),
            NO_ROWS if loss.margin is None else _pushing(loss, training, plane.train),
            plane.watched(training[:, plane.probes]).astype(np.float32),
            metrics_of(loss, drawn, plane.train, plane.test),
            loss,
        )


class Step(NamedTuple):
    """A frame of a replayed model."""

    step: int
    loss: float
    error: float
    accuracy: float
    r2: float
    test_loss: float


class SnapshotRun(DataRun):
    def __init__(self, plane: DataPlane, steps: Sequence[int], snapshots: Sequence[Snapshot]) -> None:
        """An output that never leaves 0 to 1 is a probability: as a logit it would never predict the first class."""
        others = [snapshot.if_probabilities for snapshot in snapshots if snapshot.if_probabilities]
        self.reads_probabilities = len(others) == len(snapshots) and snapshots[-1].field.scores.any()
        self._snapshots = others if self.reads_probabilities else snapshots
        self.plane, self.loss = plane, snapshots[-1].loss
        metrics = self.metrics(np.arange(len(steps)))
        super().__init__(History.of(steps, np.empty((len(steps), 0)), metrics["loss"]))
        self._snapshots = self._snapshots[: len(self.steps)]
        self.held_out_losses = metrics["test_loss"][: len(self.steps)] if plane.test else None

    @property
    def margin(self) -> float | None:
        return self._snapshots[-1].field.margin

    def state(self, index: int) -> Array:
        return self._snapshots[index].watched

    def field(self, index: int) -> Field:
        field = self._snapshots[index].field
        return field._replace(scores=field.scores.astype(float))

    def predictions(self, index: int) -> Array:
        return self._snapshots[index].predictions

    def pushing(self, index: int) -> Array:
        return self._snapshots[index].pushing

    def metrics(self, indices: Array) -> Metrics:
        found = [self._snapshots[index].metrics for index in indices.tolist()]
        return {name: np.array([one.get(name, np.nan) for one in found]) for name in self._snapshots[-1].metrics}

    def frame(self, index: int) -> Step:
        metrics = self._snapshots[index].metrics
        return Step._make([int(self.steps[index]), *(float(metrics.get(name, np.nan)) for name in Step._fields[1:])])

    def columns(self, steps: Array, params: Array, epochs: Array | None) -> Metrics:
        return {"step": steps} | self.metrics(np.arange(len(steps)))
