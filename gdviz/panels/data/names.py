"""Class names written into their regions."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.solver.projection import Field

MOST_NAMED_CLASSES = 6
_CELLS = 60  # a side of the grid on which places are sought


def _resampler(size: int) -> Array:
    """The matrix that interpolates `size` evenly spaced values at the cells."""
    return np.maximum(0, 1 - np.abs(np.linspace(0, size - 1, _CELLS)[:, None] - np.arange(size)))


def name_regions(page: Page, box: Box, names: Sequence[str], points: Array, y: Array, final: Field) -> None:
    """Each name goes in the clear space nearest its rows and inside its final region, if there is any."""
    span = ((box.top, box.bottom), (box.left, box.right))
    crowded = np.histogram2d(points[:, 1], points[:, 0], _CELLS, span)[0] > 0
    scores = np.nan_to_num(final.scores[:, ::-1], posinf=0, neginf=0)
    owners = (_resampler(scores.shape[1]) @ scores @ _resampler(scores.shape[2]).T).argmax(axis=0)
    cell = np.array([box.width, box.height]) / _CELLS
    placed = []
    for owner, name in enumerate(names):
        colour = page.theme.class_look(owner)[0]
        halo = page.theme.tint(colour, page.theme.tints[2])  # for when the boundary passes under the name
        style = page.coloured(colour, bold=True)._replace(size=page.body.size + 2, halo=halo)
        name = page.fit(name, style, box.width / 2.2)
        wide, high = np.minimum(np.array([max(page.width(name, style) + 14, 44), 28]) // cell + 2, _CELLS).astype(int)
        free = sliding_window_view(~crowded & (owners == owner), wide, axis=1).all(axis=2)
        tops, lefts = np.nonzero(sliding_window_view(free, high, axis=0).all(axis=2))
        if len(tops) and (y == owner).any():
            spots = (box.left, box.top) + np.column_stack([lefts + wide / 2, tops + high / 2]) * cell
            nearest = np.hypot(*(spots - np.median(points[y == owner], axis=0)).T).argmin()
            placed.append((spots[nearest, 0], spots[nearest, 1], name, style))

    def paint(pen: Pen) -> None:
        for across, down, name, style in placed:
            pen.text(across, down, name, style, "center")

    page.overlay(paint)
