"""The result of training: runs from one start on one clock. It can be drawn any number of ways."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np

from gdviz.arrays import Array, Range, Sheet
from gdviz.errors import InputError
from gdviz.options import limits
from gdviz.solver.functions import Function
from gdviz.solver.history import settled_from
from gdviz.solver.naming import run_names
from gdviz.solver.objective import DataObjective, Minimum, Objective
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.problem import Problem
from gdviz.solver.projection import DataPlane
from gdviz.solver.repeats import Repeat, lead_over, seeds_from, wins
from gdviz.solver.routes import region
from gdviz.solver.runs import DataRun, FunctionRun, Run
from gdviz.solver.starts import Start
from gdviz.solver.surface import LossSurface, ParameterPlane, sound_points
from gdviz.solver.variants import Variant
from gdviz.wording.words import Words

R = TypeVar("R", bound=Run, covariant=True)


def _optimizer_of(run: Run) -> str:
    return run.history.descent.spec.name if run.history.descent else "replay"


@dataclass(frozen=True, eq=False, kw_only=True)
class Experiment(ABC, Generic[R]):
    runs: list[R]
    epochs: float | None = None  # the budget, if the clock is in epochs and not in steps
    readings: tuple[str, ...] = ()  # for training done elsewhere: what the clock reads at each step, if not its number
    variants: Sequence[Variant] = ()  # what was asked of each run; none for training done elsewhere
    repeats: Sequence[Sequence[Repeat]] = ()  # for each run, every seed's, if there are several
    earlier: "Experiment[Run] | None" = None  # in a window: the one before the last change, to show as a ghost
    first: "Experiment[Run] | None" = None  # and the one that it opened with, whose view it keeps
    _surfaces: dict[tuple[Range, ...], LossSurface] = field(default_factory=dict, repr=False)

    @property
    @abstractmethod
    def objective(self) -> Objective:
        """The one that the pictures' losses are of."""

    @property
    @abstractmethod
    def own_limits(self) -> Sequence[Range]:
        """The least view of the surface: it holds the start, the paths and the minimum."""

    @cached_property
    def usual_limits(self) -> Sequence[Range]:
        return self.first.usual_limits if self.first else self.own_limits

    def after(self, earlier: "Experiment[Run]") -> Self:
        """As it is shown when it replaces another of the same runs with some setting changed."""
        return replace(self, earlier=replace(earlier, earlier=None), first=earlier.first or earlier, _surfaces={})

    def ghost_of(self, which: int) -> Run | None:
        """The run that this one has replaced, if they differ."""
        before = self.earlier.runs[which] if self.earlier else None
        return None if before is None or np.array_equal(before.params, self.runs[which].params) else before

    @cached_property
    def by_surface(self) -> list[tuple["Experiment[Run]", list[int]]]:
        """For each loss surface, an Experiment of the runs on it, and their positions among all the runs."""
        return [(self, list(range(len(self.runs))))]

    def varies(self, name: str) -> bool:
        return any(name in variant.varied for variant in self.variants)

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

    @property
    def own_plane(self) -> ParameterPlane:
        return ParameterPlane.through(sound_points(self.runs))

    @cached_property
    def parameter_plane(self) -> ParameterPlane:
        return self.first.parameter_plane if self.first else self.own_plane

    def names(self, say: Words) -> list[str]:
        varied = [variant.varied for variant in self.variants]
        return run_names(self.specs, varied, self.rows, say) or [run.name for run in self.runs]

    @cached_property
    def final_losses(self) -> Array:
        """The (runs, seeds) losses by which the repeats are ranked."""
        losses = [
            [math.inf if one.last is None else run.fair_loss(one.last) for one in repeats]
            for run, repeats in zip(self.runs, self.repeats)
        ]
        # Runs that reach one minimum differ only by rounding, and tie.
        return np.vectorize(lambda loss: float(f"{loss:.11g}"))(np.nan_to_num(losses, nan=np.inf, posinf=np.inf))

    @property
    def seeds(self) -> list[int]:
        return seeds_from(self.variants[0].settings.seed, len(self.repeats[0]))

    def _seed_summaries(self, which: int) -> dict[str, object]:
        run, entries = self.runs[which], []
        for seed, one, ranked in zip(self.seeds, self.repeats[which], self.final_losses[which].tolist()):
            metrics = dict.fromkeys(run.judged(run.params[0])) if one.last is None else run.judged(one.last)
            entries.append({"seed": seed, **metrics, "ranked_loss": ranked, "diverged": one.diverged_at is not None})
        return {"seeds": entries, "wins": wins(self.final_losses)[which]}

    def verdict(self) -> dict[str, Any]:
        """Over several seeds: the run that won most often, and how it did against each of the others."""
        if len(self.repeats) < 2:
            return {}
        losses, names = self.final_losses, self.names(Words("en"))
        leader = min(range(len(names)), key=lambda i: (-wins(losses)[i], np.median(losses[i])))
        leads = [{"run": names[i], **lead_over(losses[leader], losses[i])} for i in range(len(names)) if i != leader]
        return {"winner": names[leader], "leads": leads}

    def run_summaries(self) -> list[dict[str, object]]:
        lowest, entries = min(run.losses.min() for run in self.runs), []
        for which, (run, name) in enumerate(zip(self.runs, self.names(Words("en")))):
            entry: dict[str, object] = {"optimizer": _optimizer_of(run), "name": name}
            if descent := run.history.descent:
                entry |= {"lr": descent.spec.lr, "schedule": descent.spec.schedule, **self.variants[which].varied}
                entry |= {"batch": descent.spec.batch(self.rows)} if self.rows > 1 else {}
            entry |= run.summary() | (self._seed_summaries(which) if self.repeats else {})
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

    @property
    def own_limits(self) -> Sequence[Range]:
        function, starts = self.function, np.unique([run.params[0] for run in self.runs], axis=0)
        if function.window and all(
            low < at < high for start in starts for at, (low, high) in zip(start, function.window)
        ):
            return function.window
        visited, shown = sound_points(self.runs), [starts, np.reshape(function.minima, (-1, starts.shape[1]))]
        for center, radius in (region(function, start) for start in starts):
            shown.append(visited[np.linalg.norm(visited - center, axis=1) <= (4 if function.minima else 2) * radius])
            # A curve is shown on both sides of its minimum, where a step that is too long would land.
            reach = self.is_curve * radius * (1.25 if function.minima else 0.6)
            shown.append(np.array([center - reach, center + reach]))
        return self.parameter_plane.limits_around(np.concatenate(shown))

    def start_at(self, point: Array) -> Array:
        return point

    def about(self) -> dict[str, object]:
        function, start = self.function, None if self.varies("start") else self.start
        return {"function": function.name or function.formula, "variables": function.variables, "start": start}


@dataclass(frozen=True, eq=False, kw_only=True)
class DataExperiment(Experiment[DataRun]):
    start: Start | None = None
    answer: Array | None = None  # where raw units are compared with standardised ones: the best parameters known

    @property
    def problems(self) -> list[Problem]:
        """The distinct ones."""
        return list(dict.fromkeys(run.problem for run in self.runs if run.problem))

    def _part(self, places: list[int]) -> "DataExperiment":
        runs, variants = [self.runs[i] for i in places], [self.variants[i] for i in places if self.variants]
        earlier, first = (
            one._part(places) if isinstance(one, DataExperiment) else None for one in (self.earlier, self.first)
        )
        part = replace(self, runs=runs, variants=variants, repeats=(), earlier=earlier, first=first, _surfaces={})
        return replace(part, answer=self._answer_for(part.problems[0]))

    def _answer_for(self, problem: Problem) -> Array | None:
        """Its minimum or, if it has none, the end of the best run that is of the same model in other units."""
        model = problem.model
        is_smooth = model.is_linear and problem.objective.loss.margin is None
        if not (self.varies("standardize") and is_smooth and 2 < model.is_weight.size <= limits.HESSIAN):
            return None
        if minimum := problem.on_sample.minimum:
            return minimum.params
        alike = [run for run in self.runs if run.problem and run.problem.model.sizes == model.sizes]
        best = min(alike, key=lambda run: run.losses[-1])
        assert best.problem is not None
        return model.from_numbers(tuple(best.problem.model.numbers(best.params[-1])))

    @cached_property
    def by_surface(self) -> list[tuple[Experiment[Run], list[int]]]:
        if not all(run.problem for run in self.runs):
            raise InputError("A model known only by its predictions has no loss surface. Take it out of --panels.")
        groups = [[i for i, run in enumerate(self.runs) if run.problem is problem] for problem in self.problems]
        return [(self._part(places) if len(groups) > 1 else self, places) for places in groups]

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
        return self.problems[0].on_sample

    @property
    def minimum(self) -> Minimum | None:
        return self.problem.on_sample.minimum if self.problem else None

    @property
    def own_plane(self) -> ParameterPlane:
        objective, start = self.objective, self.runs[0].params[0]
        if self.answer is not None:
            return ParameterPlane.toward(self.answer, start, objective.hessian(start, np.arange(objective.rows)))
        return ParameterPlane.through(sound_points(self.runs), objective.model.is_trained)

    @property
    def has_same_units(self) -> bool:
        return self.objective.model.terms.standardize or self.parameter_plane.share is not None

    @property
    def own_limits(self) -> Sequence[Range]:
        if self.answer is not None:  # even about the way there, so that a ravine of any thinness lies on the grid
            way = float(np.linalg.norm(self.answer - self.runs[0].params[0])) or 1.0
            return [(-1.25 * way, 0.5 * way), (-0.4 * way, 0.4 * way)]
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
