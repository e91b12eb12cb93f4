"""The rows of the data and the marks on some of them."""

from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.theme import Theme

_LOOKS_LARGER = {"s": 0.88, "D": 0.82, "^": 1.1, "v": 1.1, "*": 1.4, "P": 1.1, "X": 1.1}
_MIXED_PASSES = 8  # crowded classes take turns, or the last would bury the others


def solid(colour: str, shape: str, size: float, edge: str | None = None, edge_width: float = 0.9) -> Mark:
    return Mark(shape, size * _LOOKS_LARGER.get(shape, 1), colour, edge, edge_width)


def hollow(theme: Theme, colour: str, shape: str, size: float) -> Mark:
    return solid(theme.page, shape, 0.85 * size, colour, min(1.3, size / 5))


def ring(theme: Theme, size: float = 17) -> Mark:
    return Mark("o", size, None, theme.ink, 1.4)


def pushing_ring(theme: Theme, size: float) -> Mark:
    return Mark("o", size, None, theme.run_look(1)[0], min(1.6, size / 6))


def cross(theme: Theme, size: float = 8) -> Mark:
    return Mark("x", size, None, theme.ink, min(1.4, size / 5))


def arrowhead(theme: Theme, shape: str = ">") -> Mark:
    return Mark(shape, 7, theme.ink)


def point_size(box: Box, count: int) -> float:
    """Smaller as the plot gets more crowded."""
    return round(float(np.clip(1.15 * (box.width * box.height / count) ** 0.3, 2.2, 8.5)), 1)


def draw_points(page: Page, points: Array, y: Array, size: float, test: tuple[Array, Array] | None) -> None:
    theme = page.theme
    passes = 1 if size > 5 else _MIXED_PASSES

    def paint(pen: Pen) -> None:
        for turn in range(passes):
            for owner in np.unique(y).tolist():
                look = theme.class_look(owner)
                if test:
                    pen.marks(test[0][test[1] == owner][turn::passes], hollow(theme, *look, size))
                pen.marks(points[y == owner][turn::passes], solid(*look, size, theme.page if size > 4 else None))

    page.overlay(paint)


def inside_edge(points: Array, beyond: Array, size: float) -> Array:
    """Points on the page, with those at the edge moved in to leave room for their arrowheads."""
    return points - beyond * (1, -1) * (size / 2 + 8)


def draw_beyond(page: Page, points: Array, beyond: Array, size: float) -> None:
    """An arrowhead beside each point that stands at the edge for a row outside the view."""
    arrows = {"<": (-1, 0), ">": (1, 0), "v": (0, -1), "^": (0, 1)}

    def paint(pen: Pen) -> None:
        for shape, way in arrows.items():
            shift = np.multiply(way, (1, -1)) * (size / 2 + 4)
            pen.marks(points[beyond @ way > 0] + shift, arrowhead(page.theme, shape))

    page.overlay(paint)


def draw_marked(page: Page, points: Array, rows_at: Callable[[int], Array], mark: Mark, clip: Box) -> None:
    page.animate(lambda brush, k: brush.marks(points[rows_at(k)], mark, clip))
