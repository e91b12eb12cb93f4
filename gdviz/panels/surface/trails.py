"""Optimizers' paths over a surface, and the places marked on it."""

from collections.abc import Callable, Sequence

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.points import solid
from gdviz.draw.text import Style
from gdviz.panels.surface.clipping import cut_to_square, is_inside
from gdviz.panels.surface.terrain import Terrain

_MOST_DOTS = 150
_MOST_CORNERS = 600


class Labeller:
    """Puts labels where they cover least: never on one another, and away from the paths if it can."""

    def __init__(self, page: Page, box: Box, paths: Sequence[Array]) -> None:
        self._page, self._box = page, box
        thinned = [path[:: len(path) // 100 + 1].clip(-1e4, 1e4) for path in paths]
        along = [path[:-1] + share * np.diff(path, axis=0) for path in thinned for share in (0, 0.25, 0.5, 0.75)]
        self._busy = np.concatenate([*along, *[path[-1:].repeat(20, axis=0) for path in paths]])
        self.taken: list[Box] = []
        self._labels: list[tuple[float, float, str, Style]] = []

    def place(self, text: str, style: Style, spots: Array, must_be_clear: bool = False) -> None:
        """Centre the text on the best of `spots`; of equals, the first."""
        half = np.array([self._page.width(text, style) / 2 + 3, 10])
        covered = (np.abs(self._busy[None] - spots[:, None]) < half + 4).all(axis=2).sum(axis=1)
        for i in np.argsort(covered, kind="stable"):
            extent = Box(*(spots[i] - half), *(spots[i] + half))
            if must_be_clear and covered[i]:
                return
            if extent.within(self._box) and not any(map(extent.meets, self.taken)):
                self.taken.append(extent)
                self._labels.append((spots[i, 0], spots[i, 1], text, style))
                return

    def name_place(self, text: str, place: Array) -> None:
        style = self._page.small._replace(colour=self._page.theme.ink, halo=self._page.theme.page)
        aside = self._page.width(text, style) / 2 + 16
        around = [(aside, 0), (0, -23), (-aside, 0), (0, 23), (aside, -21), (aside, 21), (-aside, -21), (-aside, 21)]
        self.place(text, style, place + np.array(around))

    def paint(self, pen: Pen) -> None:
        for x, y, text, style in self._labels:
            pen.text(x, y, text, style, "center")


def name_landmarks(labeller: Labeller, page: Page, start: Array, minima: Array) -> None:
    labeller.taken += [Box(x - 9, y - 9, x + 9, y + 9) for x, y in (start, *minima)]
    labeller.name_place(page.say("start"), start)
    for minimum in minima[:1]:
        labeller.name_place(page.say("minimum"), minimum)


def draw_trails(page: Page, box: Box, terrain: Terrain, to_page: Callable[[Array], Array], labels: Labeller) -> None:
    """`to_page` places points of the unit cube that the surface fills."""
    theme, at, minima = page.theme, terrain.heads, to_page(terrain.in_cube(terrain.surface.minima))
    paths = list(map(terrain.in_cube, terrain.surface.paths))
    steps = [np.where(is_inside(path)[:, None], to_page(path.clip(0, 1)), np.nan) for path in paths]

    def paint_lines(pen: Pen, k: int) -> None:
        for which, (path, heads) in enumerate(zip(paths, at)):
            colour, head = terrain.looks[which][0], heads[k]
            stride = len(path) // _MOST_CORNERS | 1  # odd, so that a zigzag stays one
            early = min(head, _MOST_DOTS)
            corners = np.concatenate([path[:early], path[early:head:stride], path[head : head + 1]])
            pen.line(to_page(cut_to_square(corners)), colour, 2, clip=box)
            if len(path) <= _MOST_DOTS:
                pen.marks(steps[which][:head], Mark("o", 4.5, colour), box)

    def paint_places(pen: Pen) -> None:
        pen.marks(minima, solid(theme.ink, "*", 13, theme.page), box)
        pen.marks(steps[0][:1], Mark("o", 11, theme.page, theme.ink, 1.8), box)
        labels.paint(pen)

    def paint_heads(pen: Pen, k: int) -> None:
        for which, (path, heads) in enumerate(zip(steps, at)):
            pen.marks(path[heads[k]][None], solid(*terrain.looks[which], 14, theme.page, 1.3), box)

    page.animate(paint_lines)
    page.overlay(paint_places)
    page.animate(paint_heads)
