"""One loop's steps, thinned as they come so that memory stays bounded."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.options import limits
from gdviz.report import note
from gdviz.solver.history import History, Thinning, most_kept
from gdviz.solver.replay.checks import refuse_misreading
from gdviz.solver.replay.items import Opaque, Reader, Weights
from gdviz.solver.replay.snapshots import Snapshot, SnapshotRun, metrics_of
from gdviz.solver.runs import DataRun, ModelRun

_MOST_KEPT = 8_000
_ROUGH_STEPS = 8


class _Kept(NamedTuple):
    position: int  # among the loop's items
    step: int
    state: Weights | Snapshot


def _copy_of(model: object) -> object:
    try:
        return copy.deepcopy(model)
    except (TypeError, RuntimeError):  # it holds a lock, a file or a graph; its last state will have to do
        return model


class Recording:
    """Keeps every early step and ever fewer later ones. Past a limit it drops every other one and keeps half as many.

    A `frugal` one must not slow the loop down, so it keeps fewer steps and copies no model that it does not keep.
    """

    def __init__(self, reader: Reader, frames: int, frugal: bool = False) -> None:
        self._reader, self._frames, self._frugal = reader, frames, frugal
        self.count = 0  # of the items so far
        self._kept: list[_Kept] = []
        self._wanted = 0  # the position of the next item to keep
        self._losses: dict[int, Array] = {}  # by position: the training loss, and the held-out one if there is one

    def _begin(self, first: Weights | Opaque) -> None:
        frames = self._frames
        if isinstance(first, Opaque):
            self._thinning = (
                Thinning(frames // 4 + 1, frames // 5 + 1) if self._frugal else Thinning(frames, frames // 2)
            )
            self._most = 3 * frames
        elif self._frugal or first.given is None:
            self._thinning = Thinning(frames, frames // 2) if self._frugal else Thinning(4 * frames, frames)
            self._most = min(most_kept(len(first.params)), (3 if self._frugal else 8) * frames)
        else:
            self._thinning, self._most = Thinning.suited(first.problem.on_sample.rows, frames), _MOST_KEPT + 3 * frames
        self._first = first._replace(model=_copy_of(first.model)) if isinstance(first, Opaque) else first

    def add(self, item: object, step: int | None = None) -> None:
        """`step` is its number, if that is not its position in the loop."""
        position = self.count
        limits.within(position, limits.STEPS, "steps")
        read = self._reader.read(item, position, in_passing=self._frugal and position != self._wanted)
        step = position if step is None else step
        if not position:
            self._begin(read)
        if position == self._wanted:
            self._kept.append(self._frozen(position, step, read))
            if len(self._kept) > self._most:
                self._kept, self._thinning = [*self._kept[:-1:2], self._kept[-1]], self._thinning.halved()
                self._losses = {
                    one.position: self._losses[one.position] for one in self._kept if one.position in self._losses
                }
            self._wanted = self._thinning.after(position)
        elif isinstance(read, Opaque) and not self._frugal:  # any item might be the last
            read = read._replace(model=_copy_of(read.model))
        self.last_step, self._last, self.count = step, read, position + 1

    def _frozen(self, position: int, step: int, read: Weights | Opaque) -> _Kept:
        return _Kept(position, step, read if isinstance(read, Weights) else self._reader.snapshot(read))

    def keep_last(self) -> None:
        """The loop has ended, so its model may now change, or be trained on."""
        if self._kept[-1].position < self.count - 1:
            self._kept.append(self._frozen(self.count - 1, self.last_step, self._last))
        if isinstance(self._last, Opaque):
            self._last = self._last._replace(model=_copy_of(self._last.model))

    def _model_run(self, kept: Sequence[_Kept], weights: Sequence[Weights]) -> ModelRun:
        problem, params = weights[0].problem, np.array([one.params for one in weights])
        if new := [i for i, one in enumerate(kept) if one.position not in self._losses]:
            found = [objective.losses(params[new]) for objective in (problem.on_sample, problem.on_test) if objective]
            self._losses |= zip((kept[i].position for i in new), np.transpose(found))
        losses, *held_out = np.transpose([self._losses[one.position] for one in kept])
        if kept[-1] is not self._kept[-1]:
            del self._losses[kept[-1].position]
        return ModelRun(History.of([one.step for one in kept], params, losses), problem, *held_out)

    def so_far(self, roughly: bool = False) -> DataRun:
        """The run up to the latest item. `roughly`, it passes over most of the steps whose losses are still to find."""
        kept = self._kept
        if roughly and self._losses:
            known, latest = [one for one in kept if one.position in self._losses], max(self._losses)
            new = [one for one in kept if one.position > latest]
            kept = known + new[:: -(len(new) // _ROUGH_STEPS + 1)][::-1]
        if kept[-1].position < self.count - 1:
            kept = [*kept, self._frozen(self.count - 1, self.last_step, self._last)]
        weights = [one.state for one in kept if isinstance(one.state, Weights)]
        if len(weights) == len(kept) and all(one.problem is weights[0].problem for one in weights):
            return self._model_run(kept, weights)
        self._kept, self._losses = [one._replace(state=self._reader.snapshot(one.state)) for one in self._kept], {}
        kept = self._kept + [one for one in kept[-1:] if one.position > self._kept[-1].position]
        snapshots = [self._reader.snapshot(one.state) for one in kept]
        return SnapshotRun(self._reader.plane, [one.step for one in kept], snapshots)

    def finished(self) -> DataRun:
        """The whole run. One that is plainly being misread is refused or, if it cannot be made again, noted."""
        run, dataset = self.so_far(), self._reader.dataset
        as_probabilities = isinstance(run, SnapshotRun) and run.reads_probabilities

        def scores(read: Weights | Opaque, X: Array) -> Array:
            answer = read.ask(X)
            return (
                answer.if_probabilities if as_probabilities and answer.if_probabilities is not None else answer.scores
            )

        if isinstance(run, SnapshotRun) and run.plane.train is not dataset.train:
            every = np.concatenate([rows.X for rows in (dataset.train, dataset.test) if rows])
            run.outcome = dict(metrics_of(run.loss, scores(self._last, every), dataset.train, dataset.test))
        if run.margin is not None and run.loss.margin is None and run.loss is self._reader.loss:
            note(
                "The model gives scores and no probabilities, so no confidence is shown, and the loss takes the scores"
                ' as logits. For a support vector machine on two classes, pass loss="hinge".'
            )
        if run.diverged_at is None and dataset.classes:
            try:
                refuse_misreading(run, self._first, self._last, scores)
            except InputError as misreading:
                if not self._frugal:
                    raise
                note(str(misreading))
        return run
