"""The loss over a plane of parameters, with the runs' paths on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.solver.functions import Function
from gdviz.solver.landmarks import landmarks_in
from gdviz.solver.objective import DataObjective, Objective
from gdviz.solver.projection import principal_plane
from gdviz.solver.runs import Run

_POINTS_A_RUN = 400
_NUMBERS_AT_ONCE = 10_000_000


def sound_points(runs: Sequence[Run]) -> Array:
    """Where the runs went. One that diverged counts only until its loss first rose, so it cannot set the axes."""
    parts = []
    for run in runs:
        lost = (run.diverged_at is not None) & (run.losses > run.losses[0])
        far = np.abs(run.params).max(axis=1) > 1e6 * (1 + np.abs(run.params[0]).max())
        params = run.params[np.cumsum(lost | far) == 0]
        parts += [
            params[:: max(len(params) // _POINTS_A_RUN, params.size // _NUMBERS_AT_ONCE * len(runs)) + 1],
            params[-1:],
        ]
    return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class ParameterPlane:
    origin: Array
    axes: Array  # two directions among the parameters
    share: float | None = None  # of the paths' movement; None where there are no more than two parameters
    companions: Array | float = 0.0  # how entries that are not trained, such as running means, change along the axes
    bounds: tuple[Array, Array] | None = None  # which keep those to values that they have had

    @classmethod
    def through(cls, points: Array, is_trained: Array | bool = True) -> "ParameterPlane":
        if (count := points.shape[1]) <= 2:
            return cls(np.zeros(count), np.eye(count))
        center = points.mean(axis=0)
        moves = points - center
        axes, share = principal_plane(moves * is_trained)
        if np.all(is_trained):
            return cls(center, axes, share)
        companions = np.linalg.lstsq(moves @ axes.T, moves * np.logical_not(is_trained))[0]
        bounds = np.where(is_trained, -np.inf, points.min(axis=0)), np.where(is_trained, np.inf, points.max(axis=0))
        return cls(center, axes, share, companions, bounds)

    @classmethod
    def toward(cls, answer: Array, start: Array, hessian: Array) -> "ParameterPlane":
        """Along the way to the answer, and across it where the loss curves most, which is what limits the rate."""
        way = (answer - start) / (np.linalg.norm(answer - start) or 1)
        aside = np.eye(len(way)) - np.outer(way, way)
        return cls(answer, np.array([way, np.linalg.eigh(aside @ hessian @ aside)[1][:, -1]]), share=1.0)

    @np.errstate(all="ignore")
    def project(self, params: Array) -> Array:
        return (params - self.origin) @ self.axes.T

    @np.errstate(all="ignore")
    def lift(self, points: Array) -> Array:
        params = self.origin + points @ (self.axes + self.companions)
        return params if self.bounds is None else params.clip(*self.bounds)

    def limits_around(self, points: Array, minimum: Array | None = None, same_units: bool = True) -> list[Range]:
        """A view of some parameters, and of the minimum too unless it is far from a plane that it may not lie on."""
        seen = self.project(points)
        reach = np.ptp(seen, axis=0).max() or 1.0
        if minimum is not None and (
            self.share is None or np.abs(self.project(minimum) - seen).max(axis=1).min() < 4 * reach
        ):
            seen = np.concatenate([seen, self.project(minimum)[None]])
        spans = np.ptp(seen, axis=0)
        halves = np.maximum(0.66 * spans, 0.3 * spans.max() if same_units else 0)
        halves = np.where(halves > 0, halves, 0.3 * np.abs(seen[0]).clip(1))
        return [(middle - half, middle + half) for middle, half in zip((seen.min(0) + seen.max(0)) / 2, halves)]


@dataclass(frozen=True, eq=False)
class LossSurface:
    limits: Sequence[Range]
    heights: Array  # rows from low y up, or one curve; NaN where the loss is not defined
    paths: Sequence[Array]  # rows of (x, y, height), or of (x, height) on a curve
    minima: Array  # likewise, lowest first
    saddles: Array

    @property
    def are_lowest(self) -> Array:
        """For each minimum, whether nothing in the view is lower."""
        heights = self.minima[:, -1]
        return np.isclose(heights, np.fmin.reduce(np.append(self.heights, heights)))

    @classmethod
    def of(
        cls, objective: Objective, plane: ParameterPlane, limits: Sequence[Range], runs: Sequence[Run]
    ) -> "LossSurface":
        """The loss within the limits, with the runs and the minima and saddle points that lie on it."""
        low, high = np.transpose(limits)

        def losses_at(points: Array) -> Array:
            parts = np.array_split(points, points.size * len(plane.origin) // _NUMBERS_AT_ONCE + 1)
            return np.concatenate([objective.losses(plane.lift(part)) if len(part) else [] for part in parts])

        def placed(params: Array) -> Array:
            points = plane.project(params)
            return np.column_stack([points, losses_at(points)])

        def path_of(run: Run) -> Array:
            """A network's path leaves the plane far behind, so its heights are its own losses."""
            is_network = isinstance(objective, DataObjective) and not objective.model.is_linear
            return np.column_stack([plane.project(run.params), run.losses]) if is_network else placed(run.params)

        def in_view(marks: Array) -> Array:
            return marks[((low < marks[:, :-1]) & (marks[:, :-1] < high)).all(axis=1)]

        cost = objective.rows * len(plane.origin)
        side = 601 if len(limits) == 1 else 181 if cost <= 2 else 61 if cost < 30_000 else 37
        grid = np.meshgrid(*(np.linspace(*limit, side) for limit in limits))
        heights = losses_at(np.column_stack([axis.ravel() for axis in grid])).reshape(grid[0].shape)
        heights = np.where(np.isfinite(heights), heights, np.nan)
        minima = saddles = np.empty((0, len(plane.origin)))
        if isinstance(objective, Function):
            minima, saddles = landmarks_in(objective, limits, heights)
        elif (best := objective.minimum) and placed(best.params[None])[0, -1] - best.loss <= 0.02 * abs(
            runs[0].losses[0] - best.loss
        ):
            minima = best.params[None]
        return cls(limits, heights, list(map(path_of, runs)), in_view(placed(minima)), in_view(placed(saddles)))
