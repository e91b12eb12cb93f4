"""Pixels drawn once and laid over each frame."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # height × width × RGBA
_CLEAR = 0xFFFFFF  # the highest that a pixel with no alpha can be, as one number
_STRIP_ROWS = 64


def pixels_of(renderer: Any) -> Pixels:
    return np.asarray(renderer.buffer_rgba())


class _Strip(NamedTuple):
    left: int
    bottom: int
    image: Pixels  # bottom row first, as Agg takes it


@dataclass(frozen=True, eq=False)
class Layer:
    """It is kept in strips, each cut to its ink, since Agg would visit every clear pixel too."""

    strips: list[_Strip]

    @classmethod
    def lift(cls, sheet: RendererAgg) -> "Layer":
        """Take what has been drawn on a transparent renderer, and leave it clear."""
        pixels, strips = pixels_of(sheet), []
        colours = pixels.view("<u4")[..., 0]
        rows = np.flatnonzero(colours.max(axis=1) > _CLEAR)
        while len(rows):
            top, bottom = int(rows[0]), int(rows[rows < rows[0] + _STRIP_ROWS][-1]) + 1
            columns = np.flatnonzero(colours[top:bottom].max(axis=0) > _CLEAR)
            image = pixels[top:bottom, columns[0] : columns[-1] + 1][::-1].copy()
            strips.append(_Strip(int(columns[0]), len(pixels) - bottom, image))
            rows = rows[rows >= bottom]
        sheet.clear()
        return cls(strips)

    def draw(self, renderer: Any) -> None:
        context = renderer.new_gc()
        for strip in self.strips:
            renderer.draw_image(context, *strip)
