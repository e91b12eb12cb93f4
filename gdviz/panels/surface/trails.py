"""Optimizers' paths over a surface, and the places marked on it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, between
from gdviz.draw.arrows import arrow
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.points import solid
from gdviz.draw.theme import see_through
from gdviz.panels.labeller import Labeller
from gdviz.panels.run_marks import GHOST_TINT
from gdviz.panels.surface.clipping import cut_to_square, is_inside
from gdviz.panels.surface.terrain import Terrain

_MOST_DOTS = 150
_MOST_CORNERS, _MOST_PARTS = 600, 10
_DIMMED = 0.25
_DOWNHILL_ARROW, _STEP_ARROW, _LEAST_STEP = 32, 46, 0.05  # pixels; a run that moves less has come to rest
ToPage = Callable[[Array], Array]  # places points of the unit cube that the surface fills


class View(NamedTuple):
    to_page: ToPage
    hides: Callable[[Array], Array] | None = None  # which points of the cube are behind the surface


def _subdivided(points: Array) -> Array:
    """With points added along the steps, so that a long one can be partly hidden."""
    parts = min(_MOST_PARTS, 1 + _MOST_CORNERS // (2 * len(points) + 1))
    along = points[:-1, None] + np.arange(1, parts)[:, None] / parts * np.diff(points, axis=0)[:, None]
    return np.concatenate([np.concatenate([points[:-1, None], along], axis=1).reshape(-1, 3), points[-1:]])


def name_landmarks(labeller: Labeller, page: Page, terrain: Terrain, to_page: ToPage) -> None:
    surface = terrain.surface
    start, minima, saddles = (
        to_page(terrain.in_cube(one)) for one in (surface.paths[0][:1], surface.minima, surface.saddles)
    )
    labeller.taken += [Box(x - 9, y - 9, x + 9, y + 9) for x, y in (*start, *minima, *saddles)]
    for name, places in ((page.say("start"), start), (terrain.bottom, minima), (page.say("saddle"), saddles)):
        for place in places[:1]:
            labeller.name_place(name, place)


def _paint_arrows(pen: Pen, page: Page, box: Box, terrain: Terrain, to_page: ToPage, k: int) -> None:
    """Both arrows show a direction; the step's is longer only where the step itself is."""
    spans = np.ptp(terrain.surface.limits, axis=1)
    for path, positions, arrows, (colour, _) in zip(
        terrain.surface.paths, terrain.positions, terrain.arrows, terrain.looks
    ):
        cube = terrain.in_cube(path[int(positions[k])][None])
        tail = to_page(cube)[0]
        downhill, step = to_page(cube + np.column_stack([arrows[k] / spans, (0, 0)]).clip(-1e6, 1e6)) - tail
        if is_inside(cube)[0] and (length := np.hypot(*step)) > _LEAST_STEP and np.hypot(*downhill) > 0:
            pen.line(arrow(tail, tail + step * max(1, _STEP_ARROW / length)), colour, 2.6, clip=box)
            pen.line(
                arrow(tail, tail + downhill * _DOWNHILL_ARROW / np.hypot(*downhill)), page.theme.far, 2.6, clip=box
            )


class Trails:
    """The runs on a surface. Each method paints one layer of them as some View shows it, dimming what that hides."""

    def __init__(self, page: Page, box: Box, terrain: Terrain) -> None:
        self._page, self._box, self._terrain = page, box, terrain
        self._paths = list(map(terrain.in_cube, terrain.surface.paths))

    def _line(self, pen: Pen, view: View, corners: Array, colour: str, width: float) -> None:
        points = cut_to_square(corners)
        if view.hides:
            points = _subdivided(points)
            if (hidden := view.hides(points)).any():
                pen.line(view.to_page(points), see_through(colour, _DIMMED), width, clip=self._box)
                points = np.where(hidden[:, None], np.nan, points)
        pen.line(view.to_page(points), colour, width, clip=self._box)

    def _marks(self, pen: Pen, view: View, cube: Array, mark: Mark) -> None:
        cube = cube[is_inside(cube)].clip(0, 1)
        if view.hides and (hidden := view.hides(cube)).any():
            face, edge = (colour and see_through(colour, _DIMMED) for colour in (mark.face, mark.edge))
            pen.marks(view.to_page(cube[hidden]), mark._replace(face=face, edge=edge), self._box)
            cube = cube[~hidden]
        pen.marks(view.to_page(cube), mark, self._box)

    def paint_ghosts(self, pen: Pen, view: View) -> None:
        for path, colour in self._terrain.ghosts:
            corners = self._terrain.in_cube(path[:: len(path) // _MOST_CORNERS | 1])
            self._line(pen, view, corners, self._page.theme.tint(colour, 1.5 * GHOST_TINT), 1.5)

    def paint_lines(self, pen: Pen, view: View, k: int) -> None:
        for path, positions, (colour, _) in zip(self._paths, self._terrain.positions, self._terrain.looks):
            passed = math.ceil(positions[k])
            stride = len(path) // _MOST_CORNERS | 1  # odd, so that a zigzag stays one
            early = min(passed, _MOST_DOTS)
            corners = np.vstack([path[:early], path[early:passed:stride], between(path.__getitem__, positions[k])])
            self._line(pen, view, corners, colour, 2)
            if len(path) <= _MOST_DOTS:
                self._marks(pen, view, path[:passed], Mark("o", 4.5, colour))

    def paint_places(self, pen: Pen, view: View, labels: Labeller) -> None:
        theme, terrain = self._page.theme, self._terrain
        self._marks(pen, view, terrain.in_cube(terrain.surface.saddles), Mark("x", 9, None, theme.ink, 2))
        self._marks(pen, view, terrain.in_cube(terrain.surface.minima), solid(theme.ink, "*", 13, theme.page))
        self._marks(pen, view, self._paths[0][:1], Mark("o", 11, theme.page, theme.ink, 1.8))
        labels.paint(pen)

    def paint_heads(self, pen: Pen, view: View, k: int) -> None:
        _paint_arrows(pen, self._page, self._box, self._terrain, view.to_page, k)
        for path, positions, look in zip(self._paths, self._terrain.positions, self._terrain.looks):
            head = between(path.__getitem__, positions[k])[None]
            self._marks(pen, view, head, solid(*look, 14, self._page.theme.page, 1.3))
