"""The plane of parameters that a landscape shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.plot import Scale
from gdviz.panels.surface.terrain import Terrain
from gdviz.solver.descent import Objective
from gdviz.solver.projection import principal_plane
from gdviz.solver.runs import Run

_POINTS_A_RUN = 400


def sound_points(runs: Sequence[Run]) -> Array:
    """Where the runs went. One that diverged counts only until its loss first rose, so it cannot set the axes."""
    parts = []
    for run in runs:
        params = run.history.params
        lost = (run.diverged_at is not None) & (run.losses > run.losses[0])
        params = params[np.cumsum(lost | (np.abs(params).max(axis=1) > 1e6 * (1 + np.abs(params[0]).max()))) == 0]
        parts += [params[:: len(params) // _POINTS_A_RUN + 1], params[-1:]]
    return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class Slice:
    origin: Array
    axes: Array  # two directions among the parameters
    share: float | None = None  # of the paths' movement; None where two parameters make the slice exact

    @classmethod
    def through(cls, points: Array) -> "Slice":
        if points.shape[1] == 2:
            return cls(np.zeros(2), np.eye(2))
        center = points.mean(axis=0)
        return cls(center, *principal_plane(points - center))

    def project(self, params: Array) -> Array:
        with np.errstate(all="ignore"):
            return (params - self.origin) @ self.axes.T

    def lift(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.origin + points @ self.axes

    def window(self, points: Array, minimum: Array | None) -> tuple[Scale, Scale]:
        """Around the paths, and the minimum too unless it is far off."""
        seen = self.project(points)
        reach = np.ptp(seen, axis=0).max() or 1.0
        if minimum is not None and np.abs(self.project(minimum) - seen).max(axis=1).min() < reach:
            seen = np.concatenate([seen, self.project(minimum)[None]])
        halves = np.maximum(0.66 * np.ptp(seen, axis=0), 0.3 * reach)
        x, y = (
            Scale(middle - half, middle + half)
            for middle, half in zip((seen.min(axis=0) + seen.max(axis=0)) / 2, halves)
        )
        return x, y

    def terrain(
        self,
        objective: Objective,
        runs: Sequence[Run],
        window: tuple[Scale, Scale],
        names: Sequence[str],
        minima: Array,
    ) -> Terrain:
        """The loss over the window, with the runs and those of `minima` that lie on it."""
        cost = objective.rows * len(self.origin)
        side = 181 if cost <= 2 else 61 if cost < 30_000 else 37
        x, y = np.meshgrid(*(np.linspace(*scale[:2], side) for scale in window))
        heights = objective.losses(self.lift(np.column_stack([x.ravel(), y.ravel()]))).reshape(side, side)
        heights = np.where(np.isfinite(heights), heights, np.nan)

        def placed(params: Array) -> Array:
            points = self.project(params)
            return np.column_stack([points, objective.losses(self.lift(points))])

        marks = placed(minima) if len(minima) else np.empty((0, 3))
        if len(minima):
            inside = (np.abs(window[0].share(marks[:, 0]) - 0.5) < 0.5) & (
                np.abs(window[1].share(marks[:, 1]) - 0.5) < 0.5
            )
            true = objective.losses(minima)
            marks = marks[inside & (marks[:, 2] - true <= 0.02 * np.abs(runs[0].losses[0] - true))]
        return Terrain(*window, heights, names, [placed(run.history.params) for run in runs], marks)
