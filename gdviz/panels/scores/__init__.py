"""The scores of each true grade, cut by a search's thresholds: one large plot, or a small one for each search."""

import math
from functools import partial

from gdviz.data.naming import column_caption
from gdviz.draw.banner import draw_tag
from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import LINE, Page
from gdviz.draw.plot import NO_TICKS, Plot, Scale, name_axes, x_ticks
from gdviz.draw.points import solid
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.scores.dragging import let_drag
from gdviz.panels.scores.ridges import AXIS, draw_ridges, label_rows, rows_in
from gdviz.panels.search_marks import SearchView, given_names, grade_names, score_gutter, score_scale, shade_entries
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline


def _axis_names(page: Page, study: Study) -> tuple[str, str]:
    predictions, say = study.baselines.predictions, page.say
    label = column_caption(predictions.table, predictions.label, say)
    nameless = label.lower() in ("label", "y") or not predictions.table.reading.has_header
    if study.baselines.is_binary:
        return say("Predicted score"), ""
    return say("Predicted score"), say("True grade") if nameless else say("True {label}", label=label)


def _draw_plot(view: SearchView, box: Box, names: list[str], has_ticks: bool = True) -> None:
    page, scale, metric = view.page, score_scale(view.study), view.study.metric
    ticks = x_ticks(page, scale, box.width, overhang=4) if has_ticks else NO_TICKS
    plot = Plot(box, scale, Scale(0, 1)).draw_axes(page, ticks, NO_TICKS, pad=9)
    draw_ridges(view, plot, names)
    let_drag(view, plot)
    if "own thresholds" not in page.shown:
        yours = page.say("Your threshold") if view.study.baselines.is_binary else page.say("Your thresholds")
        wordings = [yours, page.say("Yours")]
        draw_tag(page, box, wordings, lambda k: metric.written(own.score) if (own := view.own(k)) else None)


def _draw_two_classes(view: SearchView, is_named: bool, box: Box) -> None:
    """In the usual layout the plot of the metric lies below it, and has the axis for both."""
    page, study, has_axis = view.page, view.study, is_named or "score axis" not in view.page.shown
    if box.height > 170:
        heading, key = box, Legend(page, shade_entries(page, study), box.width)
        if study.is_sweep and key.width + 120 < box.width:  # other searches have a key above all their panels
            key.draw(box._replace(left=box.right - key.width, top=box.top - 1))
            heading = box.inset(right=key.width + 12)
        page.caption(heading, page.say("The scores"), page.say("each row scaled separately"))
        box = box.inset(top=26)
    rows = box.inset(top=LINE + 2, bottom=10 if not has_axis else AXIS + LINE if box.height > 200 else AXIS)
    rows = label_rows(page, rows, grade_names(page, study), study.baselines.counts, score_gutter(page, study))
    if has_axis and box.height > 200:
        name_axes(page, box, rows, *_axis_names(page, study))
    _draw_plot(view, rows, given_names(page, study), has_axis)


def _draw_one(page: Page, study: Study, timeline: Timeline, box: Box) -> None:
    say, names, (rows, roomy) = page.say, grade_names(page, study), rows_in(box)
    rows = label_rows(page, rows.inset(left=LINE + 2 if roomy else 0), names, study.baselines.counts)
    corner = page.first_fitting([say("graded as")], page.small, rows.left - box.left - 2)
    page.text(box.left, rows.top - 13, corner, page.small)
    if roomy:
        x_name, y_name = _axis_names(page, study)
        wordings = [say("{score} (each row scaled separately)", score=x_name), x_name]
        name_axes(page, box, rows, page.first_fitting(wordings, page.body, rows.width), y_name)
    _draw_plot(SearchView(page, study, timeline), rows, names)


def _draw_heading(view: SearchView, box: Box) -> None:
    say, study, (colour, shape) = view.page.say, view.study, view.look
    baseline = study.baselines.baseline_name(say)
    starts = {
        "tpe": [say("starts from random guesses"), say("from random guesses")],
        "nelder-mead": [say("starts from {baseline}", baseline=baseline), baseline],
        "exact": [say("computed directly, no trials"), say("no trials")],
        "sweep": [say("tries every threshold"), say("every threshold")],
    }
    entry = Entry(study.names(say)[view.which], solid(colour, shape, 12), colour)
    score = Value.of("", [view.score(view.searched(k)) for k in range(len(view.timeline))])
    draw_heading(view.page, box, entry, score, starts[study.searches[view.which].name])


def _lines(study: Study, width: float) -> int:
    """How many lines of plots several searches take."""
    return math.ceil(len(study.runs) / max(3, width // 210))


def _draw_several(page: Page, study: Study, timeline: Timeline, box: Box) -> None:
    count, lines, wide = len(study.runs), _lines(study, box.width), box.width > 600
    columns, roomy = math.ceil(count / lines), box.height / lines > 240
    inner = box.inset(
        left=LINE + 2 if roomy and wide and not study.baselines.is_binary else 0, bottom=LINE if roomy else 0
    )
    for line, band in enumerate(inner.grid(lines, 1, 0, 4)):
        top, rows = band.inset(bottom=AXIS).split_top(2 * LINE + 2 if band.height > 130 else LINE)
        rows = label_rows(page, rows, grade_names(page, study), study.baselines.counts)
        for which, cell in zip(range(line * columns, count), rows.grid(1, columns, 22 if wide else 12)):
            view = SearchView(page, study, timeline, which)
            _draw_heading(view, top._replace(left=cell.left, right=cell.right))
            _draw_plot(view, cell, [])
    if roomy:
        x_name, y_name = _axis_names(page, study)
        name_axes(page, box, rows._replace(top=box.top + 2 * LINE), x_name, y_name if wide else "")


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    if len(study.runs) == 1 and study.baselines.is_binary:
        draw = partial(_draw_two_classes, SearchView(page, study, timeline), "scores" in settings.panels)
        return Slot(draw, Span(240, 5.8), Span(105, 2.6))
    if len(study.runs) == 1:
        return Slot(
            partial(_draw_one, page, study, timeline),
            Span(240, 5.8),
            Span(min(290, 0.55 * page.box.height), 3.5),
            can_squeeze=False,
        )
    lines = _lines(study, page.content.width)
    return Slot(partial(_draw_several, page, study, timeline), Span(400, 5.8), Span(250 * lines, 2.75 * lines**0.7))
