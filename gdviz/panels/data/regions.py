"""A classifier's regions in bands of confidence, its boundary, and the key to the bands."""

from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED, Pen
from gdviz.draw.plot import Plot
from gdviz.draw.theme import CONFIDENCES, Theme
from gdviz.panels.data.zones import clipped, log_odds, zones
from gdviz.solver.projection import Field
from gdviz.solver.runs import DataRun

BOUNDARY_WIDTH = 2.2
_SWATCH = 42
_SELDOM = 0.12  # of the pictures: a run that moves in fewer is kept as pixels between its steps


def paint_regions(pen: Pen, field: Field, box: Box, theme: Theme, width: float) -> None:
    for shape, owner, band, is_margin in zones(field, box):
        if is_margin:
            pen.line(shape, theme.ink, 1.2, DASHED, box)
        elif owner is None:
            pen.line(shape, theme.ink, width, clip=box)
        else:
            pen.fill(shape, theme.tint(theme.class_look(owner)[0], theme.tints[band]), clip=box)


def draw_regions(page: Page, box: Box, run: DataRun, positions: Array) -> None:
    page.fill(box.corners, page.theme.card)  # shows where no class is preferred, as at a start from zero

    def paint(pen: Pen, position: float) -> None:
        paint_regions(pen, run.field_at(position), box, page.theme, BOUNDARY_WIDTH if box.width > 260 else 1.8)

    if len(np.unique(positions)) < _SELDOM * len(positions):
        page.animate(lambda brush, k: brush.layer(paint, positions[k]))
    else:
        page.animate(lambda brush, k: paint(brush, positions[k]))


def draw_probabilities(page: Page, plot: Plot, field_at: Callable[[int], Field]) -> None:
    """With one feature: the probability of each class along it. Of two classes, only the positive one's."""

    def paint(pen: Pen, k: int) -> None:
        raw = field_at(k).scores[:, :1]
        scores = clipped(raw)
        probabilities = (
            np.full(raw.shape, 1 / len(raw)) if scores is None else 0.5 + 0.5 * np.tanh(log_odds(scores) / 2)
        )
        across = np.linspace(plot.box.left, plot.box.right, raw.shape[2])
        for owner in [1] if len(raw) == 2 else range(len(raw)):
            colour = page.theme.legible(page.theme.class_look(owner)[0])
            pen.line(np.column_stack([across, plot.down(probabilities[owner, 0])]), colour, 2.6)

    page.animate(paint)


def confidence_key_width(page: Page) -> float:
    return page.width(page.say("confidence"), page.small) + 12 + _SWATCH * len(page.theme.tints)


def draw_confidence_key(page: Page, right: float, y: float, classes: int) -> None:
    """Swatches centred on y, with their percentages on the line below."""
    theme, rows = page.theme, min(classes, 3)
    swatches = Box(right - _SWATCH * len(theme.tints), y - 9, right, y + 9)
    page.text(swatches.left - 12, y, page.say("confidence"), page.small, "right")
    for i, cell in enumerate(swatches.grid(rows, len(theme.tints), 0)):
        owner, band = divmod(i, len(theme.tints))
        page.fill(cell.corners, theme.tint(theme.class_look(owner)[0], theme.tints[band]))
    for band, chance in enumerate(CONFIDENCES, 1):
        label = f"{chance:.0%}" if chance == CONFIDENCES[-1] else f"{100 * chance:.0f}"
        page.text(swatches.left + _SWATCH * band, y + 21, label, page.small, "center")
