"""The scores of each true grade, cut by a search's thresholds: one large plot, or a small one for each search."""

import math
from functools import partial

import numpy as np

from gdviz.data.naming import column_caption
from gdviz.draw.banner import draw_tag
from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Entry
from gdviz.draw.page import LINE, Page
from gdviz.draw.plot import NO_TICKS, Plot, Scale, name_axes, x_ticks
from gdviz.draw.points import solid
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.scores.dragging import Dragging
from gdviz.panels.scores.ridges import AXIS, draw_ridges, label_rows, rows_in
from gdviz.panels.search_marks import SearchView, grade_names
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import fixed


def _axis_names(page: Page, study: Study) -> tuple[str, str]:
    predictions, say = study.baselines.predictions, page.say
    label = column_caption(predictions.table, predictions.label, say)
    nameless = label.lower() in ("label", "y") or not predictions.table.reading.has_header
    return say("Predicted score"), say("True grade") if nameless else say("True {label}", label=label)


def _scale(study: Study) -> Scale:
    """Wild scores, or a long thin tail, would squeeze all the rest into one bar."""
    scores = study.baselines.predictions.scores[~study.baselines.wild]
    low, high = np.quantile(scores, [0.002, 0.998])
    slack = (high - low or np.inf) / 4
    return Scale.around(scores.clip(low - slack, high + slack), 0.025)


def _draw_plot(view: SearchView, box: Box, scale: Scale, names: list[str]) -> None:
    page, baselines = view.page, view.study.baselines
    ticks, predictions = x_ticks(page, scale, box.width, overhang=4), baselines.predictions
    plot = Plot(box, scale, Scale(0, 1)).draw_axes(page, ticks, NO_TICKS, pad=9)
    exact = baselines.best.thresholds
    draw_ridges(page, plot, predictions.y, predictions.scores, exact, view.best, view.tried, view.look[0], names)
    page.pointers.append(Dragging(view, plot))
    page.hint = "Drag a threshold to try your own."
    if "own thresholds" not in page.shown:
        wordings = [page.say("Your thresholds"), page.say("Yours")]
        draw_tag(page, box, wordings, lambda k: fixed(own.qwk, 4) if (own := view.own(k)) else None)


def _draw_one(page: Page, study: Study, timeline: Timeline, box: Box) -> None:
    say, names, (rows, roomy) = page.say, grade_names(page, study), rows_in(box)
    rows = label_rows(page, rows.inset(left=LINE + 2 if roomy else 0), names, study.baselines.counts)
    corner = page.first_fitting([say("graded as")], page.small, rows.left - box.left - 2)
    page.text(box.left, rows.top - 13, corner, page.small)
    if roomy:
        x_name, y_name = _axis_names(page, study)
        wordings = [say("{score} (each row scaled separately)", score=x_name), x_name]
        name_axes(page, box, rows, page.first_fitting(wordings, page.body, rows.width), y_name)
    _draw_plot(SearchView(page, study, timeline), rows, _scale(study), names)


def _draw_heading(view: SearchView, box: Box) -> None:
    say, study, (colour, shape) = view.page.say, view.study, view.look
    baseline = study.baselines.baseline_name(say)
    starts = {
        "tpe": [say("starts from random guesses"), say("from random guesses")],
        "nelder-mead": [say("starts from {baseline}", baseline=baseline), baseline],
        "exact": [say("computed directly, no trials"), say("no trials")],
    }
    entry = Entry(study.names(say)[view.which], solid(colour, shape, 12), colour)
    score = Value("", lambda k: fixed(view.searched(k).best_qwk, 4), "0.0000")
    draw_heading(view.page, box, entry, score, starts[study.searches[view.which].name])


def _lines(study: Study, width: float) -> int:
    """How many lines of plots several searches take."""
    return math.ceil(len(study.runs) / max(3, width // 210))


def _draw_several(page: Page, study: Study, timeline: Timeline, box: Box) -> None:
    count, lines, scale, wide = len(study.runs), _lines(study, box.width), _scale(study), box.width > 600
    columns, roomy = math.ceil(count / lines), box.height / lines > 240
    inner = box.inset(left=LINE + 2 if roomy and wide else 0, bottom=LINE if roomy else 0)
    for line, band in enumerate(inner.grid(lines, 1, 0, 4)):
        top, rows = band.inset(bottom=AXIS).split_top(2 * LINE + 2 if band.height > 130 else LINE)
        rows = label_rows(page, rows, grade_names(page, study), study.baselines.counts)
        for which, cell in zip(range(line * columns, count), rows.grid(1, columns, 22 if wide else 12)):
            view = SearchView(page, study, timeline, which)
            _draw_heading(view, top._replace(left=cell.left, right=cell.right))
            _draw_plot(view, cell, scale, [])
    if roomy:
        x_name, y_name = _axis_names(page, study)
        name_axes(page, box, rows._replace(top=box.top + 2 * LINE), x_name, y_name if wide else "")


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    if len(study.runs) == 1:
        return Slot(
            partial(_draw_one, page, study, timeline),
            Span(240, 5.8),
            Span(min(290, 0.55 * page.box.height), 3.5),
            can_squeeze=False,
        )
    lines = _lines(study, page.content.width)
    return Slot(partial(_draw_several, page, study, timeline), Span(400, 5.8), Span(250 * lines, 2.75 * lines**0.7))
