"""A loss surface, as its two views take it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.plot import Scale

_LEVELS = 7


@dataclass(frozen=True, eq=False)
class Terrain:
    x: Scale
    y: Scale
    heights: Array  # rows from low y up; NaN where the loss is not defined
    names: Sequence[str]  # of the two axes
    paths: Sequence[Array]  # rows of (x, y, height)
    minima: Array  # likewise
    gentleness: float = 1.0  # above 1, the floor is stretched less

    @cached_property
    def span(self) -> tuple[float, float, float]:
        """The lowest and highest loss, and the rise above the lowest at which the scale turns logarithmic."""
        known = self.heights[np.isfinite(self.heights)]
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
