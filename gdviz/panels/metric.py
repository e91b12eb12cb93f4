"""The metric at every threshold between two classes, with the optimum and its spread over resamples."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Pen, uprights
from gdviz.draw.plot import Plot, Scale, name_axes, x_ticks, y_ticks
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.labeller import Labeller
from gdviz.panels.scores.dragging import let_drag
from gdviz.panels.search_marks import SearchView, capitalised, metric_name, score_gutter, score_scale
from gdviz.panels.tracing import draw_traced, traced_thresholds, two_class_searches
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline

_LEFT_OUT = 0.1  # the share of the thresholds, the worst, whose scores may lie off the plot


def _place(study: Study, thresholds: Array) -> Array:
    return np.column_stack([thresholds, study.metric.of_counts(study.baselines.space.counts(thresholds))])


def _scale(study: Study, height: float) -> Scale:
    """With room for a label beyond the optimum. Calling every row yes can cost so much as to flatten the rest."""
    sign, baselines = study.metric.sign, study.baselines
    merits, best = sign * _place(study, baselines.space.shown.steps(200))[:, 1], sign * baselines.best.score
    low = min(float(np.quantile(merits, _LEFT_OUT)), sign * baselines.baseline_score)
    low = max(low - 0.4 * (best - low), min(low, merits.min()))
    span = best - low or 10.0 ** (2 - study.metric.decimals)
    low = 0.0 if 0 <= low < 0.4 * span else low - 0.04 * span
    high = best + (best - low) * 34 / max(34, height - 34)
    return Scale(low, high) if sign > 0 else Scale(-high, -low, least=0)


def _draw_labels(view: SearchView, plot: Plot, curve: Array, band: Box) -> None:
    page, say, study, baselines = view.page, view.page.say, view.study, view.study.baselines
    labeller = Labeller(page, plot.box.grown(2), [], curve)
    style = page.coloured(page.theme.exact)._replace(halo=page.theme.page)
    room = max(band.left - plot.box.left, plot.box.right - band.right) - 12
    name = page.first_fitting([say("optimum; 90% of resamples"), say("optimum; 90% band")], style, room) or say(
        "optimum"
    )
    aside, y = page.width(name, style) / 2 + 8, plot.down(baselines.best.score) - 19 * study.metric.sign
    labeller.place(name, style, np.array([(band.right + aside, y), (band.left - aside, y), (band.center, y)]))
    [baseline], name = plot.at(_place(study, baselines.space.baseline)), baselines.baseline_name(say)
    if plot.box.contains(*baseline):
        style, aside = page.small._replace(halo=page.theme.page), page.width(name, page.small) / 2 + 11
        around = [(side * aside, down) for down in (-14, 16, -24, 26) for side in (1, -1)]
        labeller.taken.append(band)  # where the threshold comes to rest
        if not labeller.place(name, style, baseline + np.array(around)):
            labeller.taken.pop()
            labeller.place(name, style, baseline + np.array(around))
    page.overlay(labeller.paint)


def _draw(views: Sequence[SearchView], box: Box) -> None:
    view, page, study = views[0], views[0].page, views[0].study
    box = page.caption(box, capitalised(metric_name(page, study)), page.say("at every threshold")).inset(top=-4)
    is_roomy, x = box.height > 170, score_scale(study)
    inner = box.inset(left=score_gutter(page, study), bottom=(2 * LINE if is_roomy else LINE) + 3)
    y = _scale(study, inner.height)
    plot = Plot(inner, x, y).draw_axes(page, x_ticks(page, x, inner.width), y_ticks(y, inner.height), grid=True)
    name_axes(page, box, inner, page.say("Threshold") if is_roomy else "")
    left, right = plot.across(np.array(study.advice.interval)).clip(inner.left, inner.right).round().tolist()
    band = inner._replace(left=left - 1, right=right + 1)
    page.fill(band.corners, page.theme.tint(page.theme.exact, 0.16))

    def paint_threshold(pen: Pen, k: int) -> None:
        across = plot.across(np.array(view.cuts(k))).clip(inner.left, inner.right)
        pen.line(uprights(across, inner.top, inner.bottom), page.theme.ink, 2)

    if len(views) == 1:
        page.animate(paint_threshold)
        let_drag(view, plot)
    thresholds = traced_thresholds(study)
    curve = draw_traced(views, plot, thresholds[(thresholds >= x.low) & (thresholds <= x.high)], partial(_place, study))
    _draw_labels(view, plot, curve, band)


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    views = two_class_searches(page, study, timeline, "metric")
    return Slot(partial(_draw, views), Span(250, 5.8), Span(125, 3.2), "score axis")
