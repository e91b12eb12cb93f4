"""Optimizers' paths over a surface, and the places marked on it."""

import math
from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array, between
from gdviz.draw.arrows import arrow
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.points import solid
from gdviz.panels.labeller import Labeller
from gdviz.panels.run_marks import GHOST_TINT
from gdviz.panels.surface.clipping import cut_to_square, is_inside
from gdviz.panels.surface.terrain import Terrain

_MOST_DOTS = 150
_MOST_CORNERS = 600
_DOWNHILL_ARROW, _STEP_ARROW, _LEAST_STEP = 32, 46, 0.05  # pixels; a run that moves less has come to rest
ToPage = Callable[[Array], Array]  # places points of the unit cube that the surface fills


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


def draw_trails(page: Page, box: Box, terrain: Terrain, to_page: ToPage, labels: Labeller) -> None:
    theme, surface = page.theme, terrain.surface
    paths = list(map(terrain.in_cube, surface.paths))

    def placed(cube: Array) -> Array:
        return np.where(is_inside(cube)[:, None], to_page(cube.clip(0, 1)), np.nan)

    steps = list(map(placed, paths))

    def paint_lines(pen: Pen, k: int) -> None:
        for path, spots, positions, (colour, _) in zip(paths, steps, terrain.positions, terrain.looks):
            passed = math.ceil(positions[k])
            stride = len(path) // _MOST_CORNERS | 1  # odd, so that a zigzag stays one
            early = min(passed, _MOST_DOTS)
            corners = np.vstack([path[:early], path[early:passed:stride], between(path.__getitem__, positions[k])])
            pen.line(to_page(cut_to_square(corners)), colour, 2, clip=box)
            if len(path) <= _MOST_DOTS:
                pen.marks(spots[:passed], Mark("o", 4.5, colour), box)

    def paint_places(pen: Pen) -> None:
        pen.marks(to_page(terrain.in_cube(surface.saddles)), Mark("x", 9, None, theme.ink, 2), box)
        pen.marks(to_page(terrain.in_cube(surface.minima)), solid(theme.ink, "*", 13, theme.page), box)
        pen.marks(steps[0][:1], Mark("o", 11, theme.page, theme.ink, 1.8), box)
        labels.paint(pen)

    def paint_heads(pen: Pen, k: int) -> None:
        _paint_arrows(pen, page, box, terrain, to_page, k)
        for path, positions, look in zip(paths, terrain.positions, terrain.looks):
            pen.marks(placed(between(path.__getitem__, positions[k])[None]), solid(*look, 14, theme.page, 1.3), box)

    for path, colour in terrain.ghosts:
        corners = terrain.in_cube(path[:: len(path) // _MOST_CORNERS | 1])
        page.line(to_page(cut_to_square(corners)), theme.tint(colour, 1.5 * GHOST_TINT), 1.5, clip=box)
    page.animate(paint_lines)
    page.overlay(paint_places)
    page.animate(paint_heads)
