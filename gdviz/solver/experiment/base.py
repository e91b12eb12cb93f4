"""What every Experiment has: runs on one clock, their names, their surfaces and their summaries."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np

from gdviz.arrays import Array, Range, Sheet
from gdviz.solver.history import settled_from
from gdviz.solver.naming import run_names
from gdviz.solver.objective import Minimum, Objective
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.repeats import Repeat, lead_over, seeds_from, wins
from gdviz.solver.runs import Run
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
