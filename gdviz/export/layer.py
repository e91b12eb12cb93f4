"""Pixels drawn once and laid over each frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # height × width × RGBA


def pixels_of(renderer: Any) -> Pixels:
    return np.asarray(renderer.buffer_rgba())


def bounds(mask: NDArray[Any]) -> tuple[slice, slice] | None:
    """The rows and columns of the smallest rectangle around all that is set."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return None
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


@dataclass(frozen=True, eq=False)
class Layer:
    left: int
    bottom: int
    image: Pixels  # bottom row first, as Agg takes it

    @classmethod
    def lift(cls, sheet: RendererAgg) -> "Layer":
        """Take what has been drawn on a transparent renderer, and leave it clear."""
        pixels = pixels_of(sheet)
        rows, columns = bounds(pixels.view("<u4")[..., 0] > 0xFFFFFF) or (slice(0, 1), slice(0, 1))
        layer = cls(columns.start, len(pixels) - rows.stop, pixels[rows, columns][::-1].copy())
        sheet.clear()
        return layer

    def draw(self, renderer: Any) -> None:
        renderer.draw_image(renderer.new_gc(), self.left, self.bottom, self.image)
