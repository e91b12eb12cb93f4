"""Runs from one start on one clock, and which of their steps each picture shows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from gdviz.arrays import Array
from gdviz.export.job import Sheet
from gdviz.scene import pacing
from gdviz.scene.script import Clock, Script
from gdviz.solver.history import settled_from
from gdviz.solver.naming import captions
from gdviz.solver.report import runs_report
from gdviz.solver.runs import Run
from gdviz.solver.spec import OptimizerSpec
from gdviz.wording.numbers import brief
from gdviz.wording.words import Words

R = TypeVar("R", bound=Run)
_CURVE_POINTS = 400
_STEPS_AFTER_DIVERGING = 10


@dataclass(frozen=True, eq=False)
class Race(Generic[R]):
    runs: list[R]
    specs: list[OptimizerSpec]  # none for training done elsewhere
    rows: int
    end: float
    by_epoch: bool = False
    epoch: float = 0  # an epoch's length on the clock
    cyclic: bool = False
    most_frames: int = 200

    def clock_of(self, run: Run) -> Array:
        return run.history.epochs if self.by_epoch else run.steps

    def _last_shown(self, run: Run) -> float:
        """When a run's pictures stop: at the end of the clock, or soon after it has diverged."""
        if run.diverged_at is None:
            return self.end
        step = min(
            run.diverged_at + max(_STEPS_AFTER_DIVERGING, run.diverged_at // 4), run.history.blew_up_at or math.inf
        )
        return min(self.end, self._time_of(run, step))

    def _index(self, run: Run, times: Any) -> Any:
        """The last step of the run that is shown at or before each time."""
        return self.clock_of(run).searchsorted(np.minimum(times, self._last_shown(run)) + 1e-9, side="right") - 1

    @cached_property
    def shown_end(self) -> float:
        """The clock in the last picture, which is early if every run has diverged."""
        return max(map(self._last_shown, self.runs))

    @cached_property
    def times(self) -> Array:
        """The clock in each picture."""
        clocks = [clock[clock <= self._last_shown(run)] for run in self.runs for clock in [self.clock_of(run)]]
        times = np.unique(np.concatenate([*clocks, [self.shown_end]]).round(10))

        def state(i: int) -> Array:
            return np.concatenate([run.state(self._index(run, times[i])) for run in self.runs])

        return times[pacing.choose(times, state, self.most_frames, self.epoch, self.cyclic)]

    @cached_property
    def at(self) -> list[Array]:
        """For each run, which of its kept steps each picture shows."""
        return [self._index(run, self.times) for run in self.runs]

    def curve(self, which: int, values: Array) -> tuple[Array, Array, Array]:
        """A run's clock, its `values` and the head in each picture.

        Where steps were thinned, the curve is sampled evenly (on epoch ends for unshuffled rows), or the dense
        start would look noisier than the rest.
        """
        run, at = self.runs[which], self.at[which]
        last = at[-1]
        clock, values = self.clock_of(run)[: last + 1], values[: last + 1]
        if last == run.steps[last]:
            return clock, values, at
        pool = np.arange(len(clock))
        if self.cyclic and run.history.epochs[last] >= _CURVE_POINTS / 10:
            pool = np.flatnonzero(run.history.epochs[pool] % 1 == 0)
        firsts = np.unique((clock[pool] / clock[-1] * _CURVE_POINTS).astype(int), return_index=True)[1]
        kept = np.union1d(pool[firsts], at)
        return clock[kept], values[kept], kept.searchsorted(at)

    def _time_of(self, run: Run, step: float) -> float:
        return run.history.descent.epoch_at(step) if self.by_epoch and run.history.descent else step

    def lost(self, run: Run) -> Array:
        """In which pictures the run has diverged."""
        since = math.inf if run.diverged_at is None else self._time_of(run, run.diverged_at)
        return self.times >= since - 1e-9

    def clock(self, say: Words) -> Clock:
        if self.by_epoch:
            decimals = 0 if (self.times % 1 == 0).all() else 2 if self.end >= 0.5 else 4
            readings = [f"{time:.{decimals}f}/{brief(self.end)}" for time in self.times]
        else:
            readings = [f"{time:.0f}/{self.end:.0f}" for time in self.times]
        return Clock(say("epoch") if self.by_epoch else say("step"), readings, (self.times / (self.end or 1)).tolist())

    def frames(self) -> list[Any]:
        """For each picture, its run's frame, or a tuple of them where there are several runs."""
        shown = [[run.frame(index) for index in at] for run, at in zip(self.runs, self.at)]
        return shown[0] if len(shown) == 1 else list(zip(*shown))

    def script(self, say: Words, summary: Callable[[], dict[str, Any]], **rest: Any) -> Script:
        """A script that runs on this race's clock."""
        shared: dict[str, Any] = {"clock": self.clock(say), "frames": self.frames, "sheet": self.sheet}
        return Script(summary=summary, report=lambda: runs_report(summary()), **shared, **rest)

    def summaries(self) -> list[dict[str, Any]]:
        lowest = min(run.losses.min() for run in self.runs)
        names = captions(self.specs, self.rows, Words("en"))
        entries = []
        for run, spec, name in zip(self.runs, self.specs, names):
            entry = {"optimizer": spec.name, "name": name, "lr": spec.lr, "schedule": spec.schedule}
            entry |= {"batch": spec.batch(self.rows)} if self.rows > 1 else {}
            entry |= run.summary()
            if len(self.runs) > 1:
                index = None if run.diverged_at is not None else settled_from(run.losses, lowest)
                entry["settled_step"] = None if index is None else run.steps[index]
                entry |= (
                    {"settled_epoch": None if index is None else run.history.epochs[index]} if self.rows > 1 else {}
                )
            entries.append(entry)
        return entries

    def sheet(self) -> Sheet:
        if len(self.runs) == 1:
            return self.runs[0].sheet()
        names = captions(self.specs, self.rows, Words("en"))
        sheets = [run.sheet() for run in self.runs]
        rows = ((spec.name, name, *row) for spec, name, (_, rows) in zip(self.specs, names, sheets) for row in rows)
        return ["optimizer", "run", *sheets[0][0]], rows
