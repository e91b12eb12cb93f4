"""Names for places on a plot."""

from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.text import Style

_NOWHERE = np.empty((0, 2))
_ROOMY = 260  # in a narrower plot, a name that a path would cross is left out


class Labeller:
    """Puts labels where they cover least: never on one another, and away from the paths and points if it can."""

    def __init__(self, page: Page, box: Box, paths: Sequence[Array], points: Array = _NOWHERE) -> None:
        self._page, self._box = page, box
        thinned = [path[:: len(path) // 100 + 1].clip(-1e4, 1e4) for path in paths]
        along = [path[:-1] + share * np.diff(path, axis=0) for path in thinned for share in (0, 0.25, 0.5, 0.75)]
        self._busy = np.concatenate(
            [points[:: len(points) // 2000 + 1], *along, *[path[-1:].repeat(20, axis=0) for path in paths]]
        )
        self.taken: list[Box] = []
        self._labels: list[tuple[float, float, str, Style]] = []

    def place(self, text: str, style: Style, spots: Array, must_be_clear: bool = False) -> bool:
        """Centre the text on the best of `spots`; of equals, the first. Returns whether any had room."""
        half = np.array([self._page.width(text, style) / 2 + 3, 10])
        covered = (np.abs(self._busy[None] - spots[:, None]) < half + 4).all(axis=2).sum(axis=1)
        for i in np.argsort(covered, kind="stable"):
            extent = Box(*(spots[i] - half), *(spots[i] + half))
            if must_be_clear and covered[i]:
                break
            if extent.within(self._box) and not any(map(extent.meets, self.taken)):
                self.taken.append(extent)
                self._labels.append((spots[i, 0], spots[i, 1], text, style))
                return True
        return False

    def name_place(self, text: str, place: Array) -> None:
        style = self._page.small._replace(colour=self._page.theme.ink, halo=self._page.theme.page)
        aside = self._page.width(text, style) / 2 + 16
        around = [(aside, 0), (0, -23), (-aside, 0), (0, 23), (aside, -21), (aside, 21), (-aside, -21), (-aside, 21)]
        self.place(text, style, place + np.array(around), must_be_clear=self._box.width < _ROOMY)

    def paint(self, pen: Pen) -> None:
        for x, y, text, style in self._labels:
            pen.text(x, y, text, style, "center")
