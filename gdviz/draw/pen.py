"""The few things that panels draw, in layout pixels. A Page keeps them as artists; a Brush paints at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.path import Path

from gdviz.draw.box import Box
from gdviz.draw.layer import Pixels
from gdviz.draw.text import Style

DASHED, DOTTED = (5.0, 4.0), (2.0, 4.0)


class Mark(NamedTuple):
    shape: str
    size: float
    face: str | None
    edge: str | None = None
    edge_width: float = 1.0


class Pen(Protocol):
    def fill(self, outline: Any, colour: str, clip: Box | None = None) -> None:
        """A Path or a polygon, with hard edges: they keep flat colours flat and files small."""

    def line(
        self, points: Any, colour: str, width: float, dashes: Sequence[float] = (), clip: Box | None = None
    ) -> None:
        """A line through the points, broken at NaN."""

    def marks(self, points: Any, mark: Mark, clip: Box | None = None) -> None: ...

    def image(self, box: Box, pixels: Pixels) -> None:
        """RGBA pixels, from the bottom row up, stretched over the box with no smoothing."""

    def mesh(self, points: Any, colours: Any, clip: Box | None = None) -> None:
        """The cells of a (rows, columns, 2) grid in RGBA colours, painted row by row with hard edges."""

    def text(self, x: float, y: float, text: str, style: Style, align: str = "left") -> None:
        """One line, with its middle at y."""


def as_path(outline: Any) -> Path:
    return outline if isinstance(outline, Path) else Path(np.asarray(outline, dtype=float))


def polygons(vertices: Any) -> Path:
    """One Path from a (polygons, corners, 2) array."""
    codes = np.full(vertices.shape[:2], Path.LINETO)
    codes[:, 0] = Path.MOVETO
    return Path(vertices.reshape(-1, 2), codes.ravel())


def joined(lines: Any, dimensions: int = 2) -> Any:
    """Several lines as one, with a break after each."""
    gap = np.full((1, dimensions), np.nan)
    return np.concatenate([part for line in lines for part in (line, gap)] or [gap[:0]])


def uprights(xs: Any, tops: Any, bottoms: Any) -> Any:
    """Vertical lines, as one. Their ends are a height for each, or one for all."""
    points = np.full((len(xs), 3, 2), np.nan)
    points[:, :, 0], points[:, 0, 1], points[:, 1, 1] = np.asarray(xs)[:, None], tops, bottoms
    return points.reshape(-1, 2)
