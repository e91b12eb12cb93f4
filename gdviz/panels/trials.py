"""The score by trial, against the baseline and the exact optimum."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.curves import Curve, apart, draw_curves, label_room
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED, Mark, Pen
from gdviz.draw.plot import Plot, Scale, framed
from gdviz.errors import InputError
from gdviz.grading.metrics import Metric
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.search_marks import SearchView, all_searches, capitalised, metric_name
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import tick_labels

_MOST_DOTS = 1500


class Level(NamedTuple):
    name: str
    score: float


def _scale(metric: Metric, worst: float, best: float) -> Scale:
    """From a round value at or beyond `worst`, to a little past `best`."""
    sign = metric.sign
    span = max(sign * (best - worst), 10.0 ** (2 - metric.decimals))
    unit = 10.0 ** math.floor(math.log10(span / 2))
    edge = sign * math.floor((sign * best - span) / unit) * unit
    beyond = best + (0.07 if sign > 0 else 0.2) * (best - edge)  # a name under the line needs room inside the plot
    return Scale(min(edge, beyond), max(edge, beyond))


def _worst_shown(metric: Metric, scale: Scale) -> str:
    return tick_labels([scale.low if metric.sign > 0 else scale.high])[0]


def _draw_levels(page: Page, plot: Plot, baseline: Level, exact: Level, beyond: float = 0) -> None:
    for level, colour, dashes in ((baseline, page.theme.secondary, DASHED), (exact, page.theme.exact, ())):
        y = float(plot.down(level.score))
        if plot.box.top <= y <= plot.box.bottom:
            page.line([(plot.box.left, y), (plot.box.right + beyond, y)], colour, 1.4, dashes)


def _staircase(best: Array) -> tuple[Array, Array]:
    """The corners of a best-so-far curve; trial t (from 1) is corner 2t − 2."""
    return np.arange(1, len(best) + 1).repeat(2)[1:], best.repeat(2)[:-1]


def _draw_one(view: SearchView, baseline: Level, exact: Level, box: Box) -> None:
    """One search: a dot for each trial, and the best so far."""
    page, theme, say, end = view.page, view.page.theme, view.page.say, view.study.end
    scores, [at], metric = (
        np.array([trial.score for trial in view.study.runs[0]]),
        view.timeline.heads,
        view.study.metric,
    )
    # As merits, of which higher is better whatever the metric.
    merits, usual, best = metric.sign * scores, metric.sign * baseline.score, metric.sign * exact.score
    lowest = max(float(np.quantile(merits, 0.2)), usual - max(2 * 10.0 ** (2 - metric.decimals), 3 * (best - usual)))
    scale = _scale(metric, metric.sign * min(lowest, usual - 0.3 * (best - usual), merits.max()), exact.score)
    off, edge = (scores < scale.low) | (scores > scale.high), _worst_shown(metric, scale)
    details = [
        say("a dot for each; ticks mark those under {score}", score=edge),
        say("ticks: under {score}", score=edge),
    ]
    if metric.sign < 0:
        details = [say("ticks: over {score}", score=edge)]
    heading = capitalised(say("{metric} by trial", metric=metric_name(page, view.study)))
    box = page.caption(
        box, page.first_fitting([heading], page.heading, box.width) or say("By trial"), *(details if off.any() else [])
    )
    plot = framed(page, box.inset(top=14), Scale(0, end, whole=True), scale, grid=True, spare=10)
    _draw_levels(page, plot, baseline, exact)
    dots = plot.at(np.column_stack([np.arange(1, len(scores) + 1), scores]))
    dots[off, 1] = plot.box.bottom - 3 if metric.sign > 0 else plot.box.top + 3
    stride = len(scores) // _MOST_DOTS + 1
    faint = theme.tint(theme.accent, 0.45)

    def paint(pen: Pen, k: int) -> None:
        shown, low_ones = dots[: at[k] : stride], off[: at[k] : stride]
        pen.marks(shown[~low_ones], Mark("o", 4.5, faint))
        pen.marks(shown[low_ones], Mark("|", 6, None, faint))

    def paint_names(pen: Pen) -> None:
        for level, colour, offset in (
            (exact, theme.exact, -12 * metric.sign),
            (baseline, theme.secondary, 12 * metric.sign),
        ):
            y = float(np.clip(plot.down(level.score), plot.box.top, plot.box.bottom))
            y += offset if y + offset < plot.box.bottom - 8 else -abs(offset)  # above its line, with no room below
            pen.text(plot.box.right - 6, y, level.name, page.coloured(colour)._replace(halo=theme.page), "right")

    page.animate(paint)
    draw_curves(page, plot, [Curve(*_staircase(metric.sign * np.maximum.accumulate(merits)), 2 * at, theme.ink, "o")])
    page.overlay(paint_names)
    page.animate(lambda brush, k: brush.marks(dots[at[k]][None], Mark("o", 8, theme.page, theme.accent, 1.8)))


def _best_so_far(view: SearchView) -> Curve:
    """A search that has finished keeps its level."""
    study, run, (colour, shape) = view.study, view.study.runs[view.which], view.look
    best, at = np.pad([t.best_score for t in run], (0, study.end - len(run)), "edge"), view.timeline.times.clip(1) - 1
    names = [study.names(view.page.say)[view.which]] * len(at)
    return Curve(*_staircase(best), 2 * at, colour, shape, names, view.page.coloured(colour, bold=True))


def _draw_several(views: Sequence[SearchView], baseline: Level, exact: Level, box: Box) -> None:
    """Several searches: the best so far of each."""
    page, say, end, curves = views[0].page, views[0].page.say, views[0].study.end, list(map(_best_so_far, views))
    metric = views[0].study.metric
    worst = min([baseline.score, *(curve.y[-1] for curve in curves)], key=lambda score: metric.sign * score)
    scale = _scale(metric, worst - 0.35 * (exact.score - worst), exact.score)
    details = (
        [say("by trial; the axis starts at {score}", score=_worst_shown(metric, scale))] if metric.sign > 0 else []
    )
    heading = say("Best {metric} so far", metric=metric_name(page, views[0].study))
    box = page.caption(box, heading, *details, say("by trial"))
    names = page.width([baseline.name, exact.name], page.small) + 12
    spare = label_room(page, curves)
    if spare + names >= 0.45 * box.width:
        names = 0
    plot = framed(page, box.inset(top=6), Scale(0, end, whole=True), scale, grid=True, spare=spare + names)
    _draw_levels(page, plot, baseline, exact, beyond=spare + 4 if names else 0)
    if names:
        levels = [(exact, page.theme.exact), (baseline, page.theme.secondary)][:: metric.sign]  # from the top
        wanted = [float(plot.down(level.score)) + line for level, _ in levels for line in (-9, 9)]
        wanted[2:] = [max(y, wanted[1] + 1 + i) for i, y in enumerate(wanted[2:])]
        heights = iter(apart(wanted, plot.box.top - 6, plot.box.bottom))
        for level, colour in levels:
            style = page.coloured(colour)
            page.text(box.right, next(heights), level.name, style, "right")
            page.text(box.right, next(heights), metric.written(level.score), style._replace(mono=True), "right")
    draw_curves(page, plot, curves)


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    baseline = Level(study.baselines.baseline_name(page.say), study.baselines.baseline_score)
    exact = Level(page.say("exact optimum"), study.baselines.best.score)
    views = all_searches(page, study, timeline)
    if study.is_sweep:
        raise InputError("A lone sweep has no trials panel; metric shows every threshold. Change --panels.")
    if len(views) == 1:
        width = Span(250, 3.3 if study.baselines.is_binary else 5.8)  # beside the scores, or under them
        return Slot(partial(_draw_one, views[0], baseline, exact), width, Span(170, 2, 300))
    return Slot(partial(_draw_several, views, baseline, exact), Span(300, 5.8), Span(190, 2, 380))
