"""Runs from one start on one clock, and which of their steps each picture shows."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from gdviz.errors import InputError
from gdviz.export.job import Sheet
from gdviz.layouts.command import Memo
from gdviz.layouts.runs import Run
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.report import note
from gdviz.scene import pacing
from gdviz.scene.numbers import brief
from gdviz.scene.pacing import Array
from gdviz.scene.script import Clock
from gdviz.scene.words import Words
from gdviz.solver.descent import Descent, Objective
from gdviz.solver.recipe import Recipe
from gdviz.solver.trace import Thinning, Trace, settled_from, trace

R = TypeVar("R", bound=Run)
_CURVE_POINTS = 400


def recipes_of(specs: Sequence[Any], l2: float, fewest: int = 1) -> list[Recipe]:
    limits.within(len(specs), limits.RUNS, "optimizers in a scene")
    recipes = [Recipe.of(spec).capped_for(l2) for spec in specs]
    if len(recipes) < fewest:
        raise InputError(f"Give {fewest} to {limits.RUNS} optimizers here, one --optimizer each; `boundary` shows one.")
    return recipes


def batch_phrase(recipe: Recipe, rows: int, say: Words) -> str:
    size = recipe.batch(rows)
    return "" if rows == 1 else say("all rows") if size == rows else say("batch {n}", n=size)


def rate_phrase(recipe: Recipe, say: Words) -> str:
    schedules = {"constant": "", "step": say("stepped"), "cosine": say("cosine")}
    return f"η = {brief(recipe.lr)} {schedules[recipe.schedule]}".strip()


def captions(recipes: Sequence[Recipe], rows: int, say: Words) -> list[str]:
    """Names that tell the runs apart: namesakes add the settings in which they differ."""

    def settings(recipe: Recipe) -> dict[str, str]:
        own = {key: f"{key}={brief(value)}" for key, value in vars(recipe.optimizer).items()} if recipe.built_in else {}
        return {"lr": rate_phrase(recipe, say).replace(" = ", "="), "batch": batch_phrase(recipe, rows, say)} | own

    names = []
    for recipe in recipes:
        namesakes = [settings(other) for other in recipes if other.caption == recipe.caption]
        differing = [text for key, text in settings(recipe).items() if any(o.get(key) != text for o in namesakes)]
        sweep = len(namesakes) == len(recipes) and differing  # the title then names the optimizer
        names.append(
            " ".join(differing if sweep else [say(recipe.caption) if recipe.built_in else recipe.caption, *differing])
        )
    counts = Counter(names)
    return [f"{name} #{names[: i + 1].count(name)}" if counts[name] > 1 else name for i, name in enumerate(names)]


@dataclass(frozen=True, eq=False)
class Race(Generic[R]):
    runs: list[R]
    recipes: list[Recipe]  # none for training done elsewhere
    rows: int
    end: float
    by_epoch: bool = False
    epoch: float = 0  # an epoch's length on the clock
    cyclic: bool = False
    most_frames: int = 200

    def clock_of(self, run: Run) -> Array:
        return run.trace.epochs if self.by_epoch else run.steps

    def _index(self, run: Run, times: Any) -> Any:
        """The run's last step at or before each time."""
        return self.clock_of(run).searchsorted(times * (1 + 1e-12), side="right") - 1

    @cached_property
    def times(self) -> Array:
        """The clock in each picture."""
        end = self.end
        if all(run.trace.blew_up_at for run in self.runs):  # nothing happens after the last one has gone
            end = max(self._time_of(run, run.trace.blew_up_at or 0) for run in self.runs)
        times = np.unique(np.concatenate([*map(self.clock_of, self.runs), [end]]).round(10))

        def state(i: int) -> Array:
            return np.concatenate([run.state(self._index(run, times[i] + 1e-10)) for run in self.runs])

        return times[pacing.choose(times, state, self.most_frames, self.epoch, self.cyclic)]

    @cached_property
    def at(self) -> list[Array]:
        """For each run, which of its kept steps each picture shows."""
        return [self._index(run, self.times + 1e-10) for run in self.runs]

    def curve(self, which: int, values: Array) -> tuple[Array, Array, Array]:
        """A run's clock, its `values` and the head in each picture.

        Where steps were thinned, the curve is sampled evenly (on epoch ends for unshuffled rows), or the dense
        start would look noisier than the rest.
        """
        run, at = self.runs[which], self.at[which]
        clock = self.clock_of(run)
        if len(clock) > run.steps[-1]:
            return clock, values, at
        pool = np.arange(len(clock))
        if self.cyclic and run.trace.epochs[-1] >= _CURVE_POINTS / 10:
            pool = np.flatnonzero(run.trace.epochs % 1 == 0)
        firsts = np.unique((clock[pool] / clock[-1] * _CURVE_POINTS).astype(int), return_index=True)[1]
        kept = np.union1d(pool[firsts], at)
        return clock[kept], values[kept], kept.searchsorted(at)

    def _time_of(self, run: Run, step: int) -> float:
        return run.trace.descent.epoch_at(step) if self.by_epoch and run.trace.descent else step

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

    def summaries(self) -> list[dict[str, Any]]:
        lowest = min(run.losses.min() for run in self.runs)
        names = captions(self.recipes, self.rows, Words("en"))
        entries = []
        for run, recipe, name in zip(self.runs, self.recipes, names):
            entry = {"optimizer": recipe.name, "name": name, "lr": recipe.lr, "schedule": recipe.schedule}
            entry |= {"batch": recipe.batch(self.rows)} if self.rows > 1 else {}
            entry |= run.summary()
            if len(self.runs) > 1:
                index = None if run.diverged_at is not None else settled_from(run.losses, lowest)
                entry["settled_step"] = None if index is None else run.steps[index]
                entry |= {"settled_epoch": None if index is None else run.trace.epochs[index]} if self.rows > 1 else {}
            entries.append(entry)
        return entries

    def sheet(self) -> Sheet:
        if len(self.runs) == 1:
            return self.runs[0].sheet()
        names = captions(self.recipes, self.rows, Words("en"))
        sheets = [run.sheet() for run in self.runs]
        rows = (
            (recipe.name, name, *row) for recipe, name, (_, rows) in zip(self.recipes, names, sheets) for row in rows
        )
        return ["optimizer", "run", *sheets[0][0]], rows


@dataclass(frozen=True)
class Course(Generic[R]):
    """What all the runs of a race share."""

    objective: Objective
    judge: Objective
    start: Array
    as_run: Callable[[Trace], R]
    advice: str  # for a run that diverges

    def race(
        self, recipes: list[Recipe], steps: list[int], settings: Training, memo: Memo, epochs: float | None = None
    ) -> Race[R]:
        """Run each recipe for its steps. With `epochs` the clock is in epochs, and otherwise in steps."""
        rows = self.objective.rows
        longest = max(recipe.steps_per_epoch(rows) for recipe in recipes)
        cost = self.judge.rows * math.ceil(self.start.size / 3)

        def run_of(recipe: Recipe, count: int) -> R:
            # On the step clock all runs keep the same steps, so that each picture shows them all at its step.
            thinning = Thinning.suited(cost, settings.frames, recipe.steps_per_epoch(rows) if epochs else longest)
            descent = Descent(self.objective, recipe, self.start, count, settings.shuffle, settings.seed)
            identity = (str(recipe), recipe.lr, recipe.batch(rows), 0 if recipe.built_in else id(recipe.optimizer))
            key = (identity, tuple(self.start), count, settings.shuffle, settings.seed, thinning)
            return memo(lambda: self.as_run(trace(descent, self.judge, thinning)), "run", self.judge, key)

        runs = list(map(run_of, recipes, steps))
        for run, name in zip(runs, captions(recipes, rows, Words("en"))):
            if run.diverged_at is not None:
                note(f"{name} diverged at step {run.diverged_at:,}. {self.advice}")
        epoch = 0 if longest == 1 else 1 if epochs else longest
        race = Race(runs, recipes, rows, epochs or steps[0], bool(epochs), epoch)
        return replace(race, cyclic=not settings.shuffle, most_frames=settings.frames)
