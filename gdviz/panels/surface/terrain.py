"""A loss surface with what both of its views need to draw it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.plot import Scale
from gdviz.solver.surface import LossSurface

_LEVELS = 7


@dataclass(frozen=True, eq=False)
class Terrain:
    surface: LossSurface
    names: Sequence[str]  # of the two axes
    looks: Sequence[tuple[str, str]]  # each run's colour and marker
    positions: Sequence[Array]  # each run's step in each picture, with a fraction while it glides
    bottom: str  # what the lowest minimum is called
    arrows: Sequence[Array] = ()  # for each run and picture: the way downhill and the next step, as two (x, y)
    ghosts: Sequence[tuple[Array, str]] = ()  # the path and the colour of each run that has been replaced
    gentleness: float = 1.0  # above 1, the floor is stretched less

    @property
    def scales(self) -> tuple[Scale, Scale]:
        return Scale(*self.surface.limits[0]), Scale(*self.surface.limits[1])

    def in_cube(self, points: Array) -> Array:
        """Rows of (x, y, loss), each from 0 to 1 over the surface."""
        x, y = self.scales
        levels = np.nan_to_num(self.level(points[:, 2]), nan=1.0)
        return np.column_stack([x.share(points[:, 0]), y.share(points[:, 1]), levels])

    @cached_property
    def span(self) -> tuple[float, float, float]:
        """The lowest and highest loss, and the rise above the lowest at which the scale turns logarithmic."""
        known = self.surface.heights[np.isfinite(self.surface.heights)]
        low, middle, high = np.quantile(known, [0, 0.25, 1]).tolist() if len(known) else (0, 0, 0)
        high = max(high, low + 1e-9 * (abs(low) or 1))
        # The more a few steep walls dwarf the floor, the sooner it turns.
        return (low, high, self.gentleness * max((middle - low) ** 1.5 / (high - low) ** 0.5, 1e-5 * (high - low)))

    def level(self, heights: Array) -> Array:
        """Heights from 0 to 1, stretched so that the floor of a valley shows."""
        low, high, knee = self.span
        return np.log1p((np.clip(heights, low, high) - low) / knee) / np.log1p((high - low) / knee)

    @cached_property
    def contours(self) -> list[float]:
        """Round losses, about evenly spaced in `level`."""
        low, high, knee = self.span
        rises = knee * np.expm1(np.log1p((high - low) / knee) * (np.arange(_LEVELS) + 0.35) / _LEVELS)
        values = {
            round(low + rise, -int(np.floor(np.log10(0.55 * gap)))) + 0.0
            for rise, gap in zip(rises.tolist(), np.diff(rises, prepend=-rises[0]))
        }
        return sorted(value for value in values if low < value < high)
