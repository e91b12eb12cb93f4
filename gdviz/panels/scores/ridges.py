"""Scores by true grade, a histogram to a row, coloured by how the thresholds grade them."""

import math
from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import DOTTED, Mark, Pen, polygons, uprights
from gdviz.draw.plot import Plot
from gdviz.panels.search_marks import Cuts, SearchView

AXIS = LINE + 6  # the room under the ridges for the optimum's marks and the ticks
_BIN = 7  # pixels
_LABEL_HEIGHT = 17


def every(count: int, room: float, needed: float) -> range:
    """Which of `count` labels to write when each needs `needed` of `room` pixels."""
    return range(0, count, math.ceil(needed * count / room))


def row_middle(box: Box, grade: int, grades: int) -> float:
    return box.bottom - (grade + 0.5) * box.height / grades


def rows_in(box: Box) -> tuple[Box, bool]:
    """Where the rows of grades lie in a panel, and whether it has room for a further line of text below them."""
    roomy = box.height > 260
    return box.inset(top=LINE + 2, bottom=AXIS + LINE if roomy else AXIS), roomy


def label_rows(page: Page, rows: Box, names: Sequence[str], counts: Array, gutter: int = 0) -> Box:
    """Name the grades at the left of their rows, in `gutter` if one is given. Returns the room beside the names."""
    sizes = [f"n={count}" for count in counts] if rows.height / len(counts) >= 38 else []
    widest = max(min(page.width(names, page.heading), 0.16 * rows.width + 10), page.width(sizes, page.small))
    box = rows._replace(right=rows.left + (gutter or math.ceil(widest) + 9))
    style = page.heading._replace(size=16 if sizes else 15)
    names = page.fit_all(names, style, box.width - 8)
    for grade in every(len(names), box.height, _LABEL_HEIGHT):
        y = row_middle(box, grade, len(names))
        page.text(box.right - 8, y - 9 if sizes else y, names[grade], style, "right")
        if sizes:
            page.text(box.right - 8, y + 9, sizes[grade], page.small, "right")
    return rows._replace(left=box.right)


def draw_ridges(view: SearchView, plot: Plot, names: Sequence[str]) -> None:
    """With `names`, a strip above the plot says which grade each span of scores gets."""
    page, baselines = view.page, view.study.baselines
    y, scores, exact = baselines.predictions.y, baselines.predictions.scores, baselines.best.thresholds
    theme, box, grades = page.theme, plot.box, baselines.grades
    bins = int(box.width // _BIN)
    column = (plot.x.share(scores) * bins).clip(0, bins - 1).astype(int)
    counts = np.bincount(y * bins + column, minlength=grades * bins).reshape(grades, bins)
    pitch = box.height / grades
    heights = np.where(counts > 0, np.maximum(1, 0.88 * pitch * counts / counts.max(axis=1, keepdims=True).clip(3)), 0)
    floors = np.round(box.bottom - pitch * np.arange(grades))[:, None]
    skyline = np.empty((grades, 2 * bins + 2, 2))
    skyline[..., 0] = np.linspace(box.left, box.right, bins + 1).repeat(2)
    skyline[..., 1] = floors - np.pad(heights.repeat(2, axis=1), ((0, 0), (1, 1)))
    page.fill(polygons(skyline), theme.far)
    if pitch >= 8:
        page.line(uprights(floors[:, 0] + 0.5, box.left, box.right)[:, ::-1], theme.rule, 1)
    crowded = grades * 14 > box.width or grades > 16
    marks = np.column_stack([plot.across(exact).clip(box.left, box.right), np.full(len(exact), box.bottom + 5)])
    page.marks(marks, Mark("^", 5 if crowded else 8, theme.exact))
    is_bold = grades > 2 and page.width(names, page.heading) < 0.6 * box.width / grades
    style = page.heading if is_bold else page.small._replace(colour=theme.ink)
    labels = page.fit_all(names, style, 90)
    widths = [page.width(label, style) + 3 for label in labels]

    def paint_best(pen: Pen, thresholds: Cuts) -> None:
        inner = plot.across(np.array(thresholds)).clip(box.left, box.right)
        edges = np.concatenate([[box.left] * 2, inner, [box.right] * 2])
        # Far is the backdrop; near covers a grade's own span and its neighbours', and right covers its own.
        for reach, shade in ((1, theme.near), (0, theme.right)) if grades > 2 else ((0, theme.right),):
            part = skyline.copy()
            lows, highs = edges[1 - reach :][:grades], edges[2 + reach :][:grades]
            part[..., 0] = part[..., 0].clip(lows[:, None], highs[:, None])
            pen.fill(polygons(part), shade)
        pen.line(uprights(inner, box.top - 22 if names else box.top, box.bottom), theme.ink, 1 if crowded else 2)
        for label, width, left, right in zip(labels, widths, edges[1:], edges[2:]):
            if grades == 2 and right - left >= width + 8:  # beside the threshold, and moving with it
                middle = right - width / 2 - 8 if label == labels[0] else left + width / 2 + 8
                pen.text(middle, box.top - 13, label, style, "center")
            elif grades > 2 and right - left >= width + 3:
                pen.text((left + right) / 2, box.top - 13, label, style, "center")

    page.animate(view.with_cuts(paint_best))

    def paint_trial(brush: Brush, k: int) -> None:
        if (trial := view.tried(k)) != view.cuts(k):
            # Many lines of full height would hide the bars, so they shrink to ticks.
            tried = uprights(plot.across(np.array(trial)), box.bottom - 14 if crowded else box.top, box.bottom)
            brush.line(tried, theme.tint(view.look[0], 0.6), 1, () if crowded else DOTTED, box)

    page.animate(paint_trial)
