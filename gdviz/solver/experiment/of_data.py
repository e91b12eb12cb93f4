"""An Experiment on a table, whose runs may be of different models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.errors import InputError
from gdviz.options import limits
from gdviz.solver.experiment.base import Experiment
from gdviz.solver.objective import DataObjective, Minimum
from gdviz.solver.problem import Problem
from gdviz.solver.projection import DataPlane
from gdviz.solver.runs import DataRun, Run
from gdviz.solver.starts import Start
from gdviz.solver.surface import ParameterPlane, sound_points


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
