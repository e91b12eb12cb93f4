"""The loss over a plane of parameters, with the runs' paths on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.solver.objective import Objective
from gdviz.solver.projection import principal_plane
from gdviz.solver.runs import Run

_POINTS_A_RUN = 400


def sound_points(runs: Sequence[Run]) -> Array:
    """Where the runs went. One that diverged counts only until its loss first rose, so it cannot set the axes."""
    parts = []
    for run in runs:
        lost = (run.diverged_at is not None) & (run.losses > run.losses[0])
        far = np.abs(run.params).max(axis=1) > 1e6 * (1 + np.abs(run.params[0]).max())
        params = run.params[np.cumsum(lost | far) == 0]
        parts += [params[:: len(params) // _POINTS_A_RUN + 1], params[-1:]]
    return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class ParameterPlane:
    origin: Array
    axes: Array  # two directions among the parameters
    share: float | None = None  # of the paths' movement; None where there are only two parameters

    @classmethod
    def through(cls, points: Array) -> "ParameterPlane":
        if points.shape[1] == 2:
            return cls(np.zeros(2), np.eye(2))
        center = points.mean(axis=0)
        return cls(center, *principal_plane(points - center))

    @np.errstate(all="ignore")
    def project(self, params: Array) -> Array:
        return (params - self.origin) @ self.axes.T

    @np.errstate(all="ignore")
    def lift(self, points: Array) -> Array:
        return self.origin + points @ self.axes

    def limits_around(self, points: Array, minimum: Array | None = None) -> list[Range]:
        """A view of some parameters, and of the minimum too unless it is far off."""
        seen = self.project(points)
        reach = np.ptp(seen, axis=0).max() or 1.0
        if minimum is not None and np.abs(self.project(minimum) - seen).max(axis=1).min() < reach:
            seen = np.concatenate([seen, self.project(minimum)[None]])
        halves = np.maximum(0.66 * np.ptp(seen, axis=0), 0.3 * reach)
        return [(middle - half, middle + half) for middle, half in zip((seen.min(0) + seen.max(0)) / 2, halves)]


@dataclass(frozen=True, eq=False)
class LossSurface:
    limits: Sequence[Range]
    heights: Array  # rows from low y up; NaN where the loss is not defined
    paths: Sequence[Array]  # rows of (x, y, height)
    minima: Array  # likewise

    @classmethod
    def of(
        cls, objective: Objective, plane: ParameterPlane, limits: Sequence[Range], runs: Sequence[Run], minima: Array
    ) -> "LossSurface":
        """The loss within the limits, with the runs and those of `minima` that lie on it."""

        def placed(params: Array) -> Array:
            points = plane.project(params)
            return np.column_stack([points, objective.losses(plane.lift(points))])

        cost = objective.rows * len(plane.origin)
        side = 181 if cost <= 2 else 61 if cost < 30_000 else 37
        x, y = np.meshgrid(*(np.linspace(*limit, side) for limit in limits))
        heights = objective.losses(plane.lift(np.column_stack([x.ravel(), y.ravel()]))).reshape(side, side)
        marks = np.empty((0, 3))
        if len(minima):
            marks, true, (low, high) = placed(minima), objective.losses(minima), np.transpose(limits)
            inside = ((low < marks[:, :2]) & (marks[:, :2] < high)).all(axis=1)
            marks = marks[inside & (marks[:, 2] - true <= 0.02 * np.abs(runs[0].losses[0] - true))]
        return cls(limits, np.where(np.isfinite(heights), heights, np.nan), [placed(run.params) for run in runs], marks)
