"""The lit surface itself, with its floor, its contours and its edge."""

import numpy as np
from matplotlib.colors import to_rgba

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.pen import Pen, joined
from gdviz.draw.theme import Theme
from gdviz.panels.data.zones import contours_of
from gdviz.panels.surface.relief.camera import HEIGHT, Camera
from gdviz.panels.surface.terrain import Terrain

_MOST_FACETS = 90  # along a side
_SHADES = 36  # few enough for a small GIF, and enough to look smooth
_GRID_LINES = np.array([[(s, 0, 0), (s, 1, 0)] for s in np.linspace(0, 1, 5)])


def cube_of(terrain: Terrain) -> Array:
    """The surface as a (rows, columns, 3) grid in the unit cube. Where it is not defined, it is at the top."""
    levels = np.nan_to_num(terrain.level(terrain.surface.heights), nan=1.0)
    stride = max(1, (len(levels) - 1) // _MOST_FACETS)
    levels = levels[::stride, ::stride]
    return np.dstack([*np.meshgrid(*[np.linspace(0, 1, len(levels))] * 2), levels])


def _colours(cube: Array, toward: Array, theme: Theme) -> Array:
    """Deeper with height, and where a light from above and to the left of the first view falls less."""
    facets = (cube[:-1, :-1] + cube[:-1, 1:] + cube[1:, 1:] + cube[1:, :-1]) / 4
    along, across = np.gradient(HEIGHT * facets[..., 2], 1 / len(facets))
    light = np.array([toward[1], -toward[0], 1.5]) + 0.5 * toward
    lit = (light[2] - across * light[0] - along * light[1]) / np.sqrt(1 + across**2 + along**2) / np.linalg.norm(light)
    shade = (1 - lit) / 2 if sum(to_rgba(theme.page)) > 2.5 else lit / 2  # on a dark page, more colour is more light
    share = ((0.06 + 0.36 * facets[..., 2] + 0.5 * shade).clip(0, 0.85) * _SHADES).round() / _SHADES
    paper, surface = np.array(to_rgba(theme.page)), np.array(to_rgba(theme.surface))
    return paper + share[..., None] * (surface - paper)


class Ground:
    def __init__(self, terrain: Terrain, cube: Array, toward: Array, theme: Theme) -> None:
        self._cube, self._theme, self._colours = cube, theme, _colours(cube, toward, theme)
        contours, lines = contours_of([cube[..., 0].copy(), cube[..., 1].copy()], cube[..., 2].copy()), []
        for level in terrain.level(np.array(terrain.contours)).tolist():
            if (line := contours.lines(level)[0][0]) is not None:
                lines.append(np.column_stack([line, np.full(len(line), level)]))
        self._contours = joined(lines, dimensions=3)
        self._edge = joined([cube[0], cube[-1], cube[:, 0], cube[:, -1]], dimensions=3)
        self._floor = joined([*_GRID_LINES, *_GRID_LINES[..., [1, 0, 2]]], dimensions=3)

    def paint(self, pen: Pen, camera: Camera, box: Box) -> None:
        theme, (x, y, _) = self._theme, camera.angles.toward
        pen.line(camera.to_page(self._floor), theme.grid, 1)
        pen.line(camera.to_page(camera.angles.pole), theme.rule, 1)
        # Painted from the far corner, nearer cells cover those behind them.
        far_first = (slice(None, None, 1 if y > 0 else -1), slice(None, None, 1 if x > 0 else -1))
        pen.mesh(camera.to_page(self._cube)[far_first], self._colours[far_first], box)
        for points, colour, width in ((self._contours, theme.page, 0.8), (self._edge, theme.surface, 1.2)):
            pen.line(camera.to_page(np.where(camera.hides(points)[:, None], np.nan, points)), colour, width, clip=box)
