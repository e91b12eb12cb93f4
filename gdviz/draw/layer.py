"""Pixels drawn once and laid over each frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # height × width × RGBA


def pixels_of(renderer: Any) -> Pixels:
    return np.asarray(renderer.buffer_rgba())


def _extent(mask: Any) -> tuple[int, int]:
    """From the first that is set to just past the last; one place if none is."""
    return int(mask.argmax()), int(np.flatnonzero(mask).max(initial=0)) + 1


@dataclass(frozen=True, eq=False)
class Layer:
    left: int
    bottom: int
    image: Pixels  # bottom row first, as Agg takes it

    @classmethod
    def lift(cls, sheet: RendererAgg) -> "Layer":
        """Take what has been drawn on a transparent renderer, and leave it clear."""
        pixels = pixels_of(sheet)
        inked = pixels.view("<u4")[..., 0] > 0xFFFFFF
        top, bottom = _extent(inked.any(axis=1))
        left, right = _extent(inked[top:bottom].any(axis=0))
        layer = cls(left, len(pixels) - bottom, pixels[top:bottom, left:right][::-1].copy())
        sheet.clear()
        return layer

    def draw(self, renderer: Any) -> None:
        renderer.draw_image(renderer.new_gc(), self.left, self.bottom, self.image)
