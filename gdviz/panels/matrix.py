"""The confusion matrix, with its rows level with the ridges."""

from functools import partial

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Pen, polygons
from gdviz.draw.theme import contrast, mix
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.scores.ridges import every, label_rows, row_middle, rows_in
from gdviz.panels.search_marks import Cuts, SearchView, given_names, grade_names, lone_search, side_width
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline

_MOST_NUMBERED_GRADES = 12
_SHADES = np.array([0.14, 0.27, 0.42, 0.6, 1.0])
_SHARES = [0.04, 0.12, 0.26, 0.45]  # of a row, at which the shade deepens


def _short(count: int, characters: int) -> str:
    """A count in so many characters, in thousands or millions if need be."""
    wordings = [
        str(count),
        f"{count / 1e3:.1f}k",
        f"{count / 1e3:.0f}k",
        f"{count / 1e6:.1f}M".removeprefix("0"),
        f"{count / 1e6:.0f}M",
    ]
    return next((text for text in wordings if len(text) <= characters), "")


def _draw_cells(view: SearchView, box: Box) -> None:
    page, names = view.page, given_names(view.page, view.study)
    theme, grades = page.theme, len(names)
    width, height = box.width / grades, box.height / grades
    style = page.heading._replace(size=15, bold=grades > 2 and page.width(names, page.heading) < width - 6)
    labels = page.fit_all(names, style, max(width - 5, 44))
    needed = page.width(labels, style) + 4
    for grade in every(grades, box.width, needed if needed <= width else needed + 8):
        half = page.width(labels[grade], style) / 2
        page.text(
            min(box.left + (grade + 0.5) * width, box.right + 12 - half), box.top - 13, labels[grade], style, "center"
        )
    true, given = np.indices((grades, grades))
    gap = 1.0 if min(width, height) > 9 else 0.0
    corners = np.array([(gap, -gap), (width - gap, -gap), (width - gap, gap - height), (gap, gap - height)])
    cells = np.round(np.dstack([box.left + given * width, box.bottom - true * height])[:, :, None] + corners)
    page.fill(polygons(cells.reshape(-1, 4, 2)) if gap else box.corners, theme.card)
    kinds = np.abs(true - given).clip(max=2) if grades > 2 else np.where(true == given, 0, 2)
    shades = [mix(theme.card, colour, shade) for colour in (theme.right, theme.near, theme.far) for shade in _SHADES]
    inks = [
        page.digits._replace(colour=max(theme.ink, theme.page, key=lambda ink: contrast(ink, shade)))
        for shade in shades
    ]
    characters = int((width - 1) // page.width("0", page.digits))
    numbered = grades <= _MOST_NUMBERED_GRADES and characters >= 3 and height >= 17

    def paint(pen: Pen, thresholds: Cuts) -> None:
        counts = view.study.baselines.confusion(thresholds)
        depth = np.searchsorted(_SHARES, counts / counts.sum(axis=1, keepdims=True).clip(1))
        shade = np.where(counts > 0, kinds * len(_SHADES) + depth, -1)
        for index in np.unique(shade[shade >= 0]):
            pen.fill(polygons(cells[shade == index]), shades[index])
        if numbered:
            for row, column in np.argwhere(counts).tolist():
                text = _short(counts[row, column], characters)
                pen.text(
                    box.left + (column + 0.5) * width,
                    row_middle(box, row, grades),
                    text,
                    inks[shade[row, column]],
                    "center",
                )

    page.animate(view.with_cuts(paint))


def _draw(view: SearchView, beside_scores: bool, box: Box) -> None:
    page, baselines, (rows, roomy) = view.page, view.study.baselines, rows_in(box)
    names = grade_names(page, view.study)
    rows = rows if beside_scores else label_rows(page, rows, names, baselines.counts)
    _draw_cells(view, rows)
    captions = [page.say("Rows by true and given grade"), page.say("shade = share of the row")]
    for line, text in enumerate(captions if roomy else captions[:1]):
        fitting = page.first_fitting([text], page.small, rows.width)
        page.text(rows.center, rows.bottom + 19 + LINE * line, fitting, page.small, "center")


def _draw_two_classes(view: SearchView, box: Box) -> None:
    page, rows, names = view.page, box.inset(top=LINE + 2), grade_names(view.page, view.study)
    gutter = round(page.width(names, page.heading)) + 12
    for grade, name in enumerate(names):
        page.text(rows.left + gutter - 10, row_middle(rows, grade, 2), name, page.heading, "right")
    _draw_cells(view, rows.inset(left=gutter))


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    """In the usual layout its rows are level with those of the scores, whose names serve both."""
    view, is_named = lone_search(page, study, timeline, "matrix"), "matrix" in settings.panels
    if study.baselines.is_binary:
        return Slot(partial(_draw_two_classes, view), side_width(page, study), Span(100, 1, 136), can_squeeze=False)
    height = Span(min(200, 0.4 * page.box.height), 3.5)
    return Slot(partial(_draw, view, not is_named), side_width(page, study), height, can_squeeze=False)
