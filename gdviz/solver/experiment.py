"""The result of training: runs from one start on one clock. It can be drawn any number of ways."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from gdviz.arrays import Array, Range, Sheet
from gdviz.errors import InputError
from gdviz.solver.functions import Function
from gdviz.solver.history import settled_from
from gdviz.solver.naming import captions
from gdviz.solver.objective import DataObjective, Minimum, Objective
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.problem import Problem
from gdviz.solver.projection import DataPlane
from gdviz.solver.routes import region
from gdviz.solver.runs import DataRun, FunctionRun, Run
from gdviz.solver.starts import Start
from gdviz.solver.surface import LossSurface, ParameterPlane, sound_points
from gdviz.wording.words import Words

R = TypeVar("R", bound=Run, covariant=True)


def _optimizer_of(run: Run) -> str:
    return run.history.descent.spec.name if run.history.descent else "replay"


@dataclass(frozen=True, eq=False, kw_only=True)
class Experiment(ABC, Generic[R]):
    runs: list[R]
    epochs: float | None = None  # the budget, if the clock is in epochs and not in steps
    readings: tuple[str, ...] = ()  # for training done elsewhere: what the clock reads at each step, if not its number
    _surfaces: dict[tuple[Range, ...], LossSurface] = field(default_factory=dict, repr=False)

    @property
    @abstractmethod
    def objective(self) -> Objective:
        """The one that the pictures' losses are of."""

    @property
    @abstractmethod
    def usual_limits(self) -> Sequence[Range]:
        """The least view of the surface: it holds the start, the paths and the minimum."""

    @property
    def minimum(self) -> Minimum | None:
        """The one that every run is after, if it is known."""
        return self.objective.minimum

    @property
    def has_same_units(self) -> bool:
        """Whether the axes of the surface have the same units, and so deserve equal scales."""
        return True

    @property
    def fits_numbers(self) -> bool:
        """Whether the runs fit a continuous label."""
        return False

    @property
    def is_curve(self) -> bool:
        """Whether the runs descend a function of one variable."""
        return False

    def surface(self, limits: tuple[Range, ...]) -> LossSurface:
        if limits not in self._surfaces:
            self._surfaces[limits] = LossSurface.of(self.objective, self.parameter_plane, limits, self.runs)
        return self._surfaces[limits]

    @abstractmethod
    def start_at(self, point: Array) -> Array:
        """The numbers of `start=` for a point of the surface."""

    @abstractmethod
    def about(self) -> dict[str, object]:
        """What the summary says before the runs."""

    @property
    def rows(self) -> int:
        return 1

    @cached_property
    def specs(self) -> list[OptimizerSpec]:
        """Each run's optimizer; none for training done elsewhere."""
        return [run.history.descent.spec for run in self.runs if run.history.descent]

    @property
    def unit(self) -> str:
        return "epoch" if self.epochs else "step"

    @property
    def end(self) -> float:
        """The end of the clock."""
        histories = [run.history for run in self.runs]
        return self.epochs or max(
            one.descent.steps if one.descent else one.blew_up_at or int(one.steps[-1]) for one in histories
        )

    def time_of(self, run: Run, step: Array | float) -> Array:
        return np.asarray(run.history.epoch_at(step) if self.epochs else step)

    def diverged_by(self, run: Run, times: Array) -> Array:
        return times >= (math.inf if run.diverged_at is None else self.time_of(run, run.diverged_at) - 1e-9)

    @cached_property
    def parameter_plane(self) -> ParameterPlane:
        return ParameterPlane.through(sound_points(self.runs))

    def names(self, say: Words) -> list[str]:
        return captions(self.specs, self.rows, say) or [run.name for run in self.runs]

    def run_summaries(self) -> list[dict[str, object]]:
        lowest, entries = min(run.losses.min() for run in self.runs), []
        for run, name in zip(self.runs, self.names(Words("en"))):
            entry: dict[str, object] = {"optimizer": _optimizer_of(run), "name": name}
            if descent := run.history.descent:
                entry |= {"lr": descent.spec.lr, "schedule": descent.spec.schedule}
                entry |= {"batch": descent.spec.batch(self.rows)} if self.rows > 1 else {}
            entry |= run.summary()
            if len(self.runs) > 1:
                index = None if run.diverged_at is not None else settled_from(run.losses, lowest)
                step = entry["settled_step"] = None if index is None else run.steps[index]
                if descent and self.rows > 1:
                    entry["settled_epoch"] = None if step is None else run.history.epoch_at(step)
            entries.append(entry)
        return entries

    def sheet(self) -> Sheet:
        sheets = [run.sheet() for run in self.runs]
        if len(sheets) == 1:
            return sheets[0]
        # Runs of different models have different weights, so each row is put under the columns of them all.
        header = list(dict.fromkeys(name for names, _ in sheets for name in names))

        def rows() -> Iterator[list[object]]:
            for run, name, (names, own_rows) in zip(self.runs, self.names(Words("en")), sheets):
                places = [names.index(column) if column in names else None for column in header]
                for row in own_rows:
                    yield [_optimizer_of(run), name, *("" if at is None else row[at] for at in places)]

        return ["optimizer", "run", *header], rows()


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionExperiment(Experiment[FunctionRun]):
    function: Function

    @property
    def objective(self) -> Function:
        return self.function

    @property
    def start(self) -> Array:
        return self.runs[0].params[0]

    @property
    def is_curve(self) -> bool:
        return len(self.function.variables) == 1

    @cached_property
    def usual_limits(self) -> Sequence[Range]:
        function, start = self.function, self.start
        if function.window and all(low < at < high for at, (low, high) in zip(start, function.window)):
            return function.window
        (center, radius), visited = region(function, start), sound_points(self.runs)
        near = visited[np.linalg.norm(visited - center, axis=1) <= (4 if function.minima else 2) * radius]
        # A curve is shown on both sides of its minimum, where a step that is too long would land.
        reach = self.is_curve * radius * (1.25 if function.minima else 0.6)
        sides = [center - reach, center + reach]
        minima = np.reshape(function.minima, (-1, len(start)))
        return self.parameter_plane.limits_around(np.concatenate([near, [start, *sides], minima]))

    def start_at(self, point: Array) -> Array:
        return point

    def about(self) -> dict[str, object]:
        function = self.function
        return {"function": function.name or function.formula, "variables": function.variables, "start": self.start}


@dataclass(frozen=True, eq=False, kw_only=True)
class DataExperiment(Experiment[DataRun]):
    start: Start | None = None

    @property
    def problem(self) -> Problem | None:
        """The one that every run shares, if there is one."""
        first, *others = (run.problem for run in self.runs)
        return first if all(other is first for other in others) else None

    @property
    def has_network(self) -> bool:
        return any(run.problem and not run.problem.model.is_linear for run in self.runs)

    @property
    def plane(self) -> DataPlane:
        return self.runs[0].plane

    @property
    def rows(self) -> int:
        return len(self.plane.dataset.train)

    @property
    def fits_numbers(self) -> bool:
        return self.plane.dataset.is_continuous

    @property
    def objective(self) -> DataObjective:
        if not all(run.problem for run in self.runs):
            raise InputError("A model known only by its predictions has no loss surface. Take it out of --panels.")
        if self.problem is None:
            raise InputError(
                "These runs are of different models, which share no loss surface. Take it out of --panels."
            )
        return self.problem.on_sample

    @property
    def minimum(self) -> Minimum | None:
        return self.problem.on_sample.minimum if self.problem else None

    @cached_property
    def parameter_plane(self) -> ParameterPlane:
        is_trained = self.objective.model.is_trained  # which refuses runs that share no surface
        return ParameterPlane.through(sound_points(self.runs), is_trained)

    @property
    def has_same_units(self) -> bool:
        return self.objective.model.terms.standardize or self.parameter_plane.share is not None

    @cached_property
    def usual_limits(self) -> Sequence[Range]:
        minimum = self.objective.minimum
        return self.parameter_plane.limits_around(
            sound_points(self.runs), minimum.params if minimum else None, self.has_same_units
        )

    def start_at(self, point: Array) -> Array:
        return self.objective.model.numbers(self.parameter_plane.lift(point))

    def about(self) -> dict[str, object]:
        dataset, about = self.plane.dataset, self.plane.dataset.summary()
        if self.problem is None:
            return about
        model = self.problem.model
        about |= {"terms": model.terms.names(list(dataset.features))} if model.terms.degree > 1 else {}
        return about | ({} if model.is_linear else {"layers": model.sizes, "parameters": model.is_trained.sum()})
