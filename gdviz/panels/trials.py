"""QWK by trial, against the baseline and the exact optimum."""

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
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.search_marks import SearchView
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import fixed, tick_labels

_MOST_DOTS = 1500


class Level(NamedTuple):
    name: str
    qwk: float


def _scale(lowest: float, highest: float) -> Scale:
    """From a round value at or under `lowest`."""
    span = max(highest - lowest, 0.01)
    unit = 10.0 ** math.floor(math.log10(span / 2))
    low = math.floor((highest - span) / unit) * unit
    return Scale(low, highest + 0.07 * (highest - low))


def _draw_levels(page: Page, plot: Plot, baseline: Level, exact: Level, beyond: float = 0) -> None:
    for level, colour, dashes in ((baseline, page.theme.secondary, DASHED), (exact, page.theme.exact, ())):
        y = float(plot.down(level.qwk))
        if y <= plot.box.bottom:
            page.line([(plot.box.left, y), (plot.box.right + beyond, y)], colour, 1.4, dashes)


def _staircase(best: Array) -> tuple[Array, Array]:
    """The corners of a best-so-far curve; trial t (from 1) is corner 2t − 2."""
    return np.arange(1, len(best) + 1).repeat(2)[1:], best.repeat(2)[:-1]


def _draw_one(view: SearchView, baseline: Level, exact: Level, box: Box) -> None:
    """One search: a dot for each trial, and the best so far."""
    page, theme, say, end = view.page, view.page.theme, view.page.say, view.study.end
    scores, [at] = np.array([trial.qwk for trial in view.study.runs[0]]), view.timeline.heads
    lowest = max(float(np.quantile(scores, 0.2)), baseline.qwk - max(0.02, 3 * (exact.qwk - baseline.qwk)))
    scale = _scale(min(lowest, baseline.qwk - 0.3 * (exact.qwk - baseline.qwk), scores.max()), exact.qwk)
    low = tick_labels([scale.low])[0]
    details = [say("a dot for each; ticks mark those under {qwk}", qwk=low), say("ticks: under {qwk}", qwk=low)]
    box = page.caption(box, say("QWK by trial"), *(details if scores.min() < scale.low else []))
    plot = framed(page, box.inset(top=14), Scale(0, end, whole=True), scale, grid=True, spare=10)
    _draw_levels(page, plot, baseline, exact)
    dots = plot.at(np.column_stack([np.arange(1, len(scores) + 1), scores]))
    under = scores < scale.low
    dots[under, 1] = plot.box.bottom - 3
    stride = len(scores) // _MOST_DOTS + 1
    faint = theme.tint(theme.accent, 0.45)

    def paint(pen: Pen, k: int) -> None:
        shown, low_ones = dots[: at[k] : stride], under[: at[k] : stride]
        pen.marks(shown[~low_ones], Mark("o", 4.5, faint))
        pen.marks(shown[low_ones], Mark("|", 6, None, faint))

    def paint_names(pen: Pen) -> None:
        for level, colour, offset in ((exact, theme.exact, -12), (baseline, theme.secondary, 12)):
            y = min(float(plot.down(level.qwk)), plot.box.bottom)
            y += offset if y + offset < plot.box.bottom - 8 else -abs(offset)  # above its line, with no room below
            pen.text(plot.box.right - 6, y, level.name, page.coloured(colour)._replace(halo=theme.page), "right")

    page.animate(paint)
    draw_curves(page, plot, [Curve(*_staircase(np.maximum.accumulate(scores)), 2 * at, theme.ink, "o")])
    page.overlay(paint_names)
    page.animate(lambda brush, k: brush.marks(dots[at[k]][None], Mark("o", 8, theme.page, theme.accent, 1.8)))


def _best_so_far(view: SearchView) -> Curve:
    """A search that has finished keeps its level."""
    study, run, (colour, shape) = view.study, view.study.runs[view.which], view.look
    best, at = np.pad([t.best_qwk for t in run], (0, study.end - len(run)), "edge"), view.timeline.times.clip(1) - 1
    names = [study.names(view.page.say)[view.which]] * len(at)
    return Curve(*_staircase(best), 2 * at, colour, shape, names, view.page.coloured(colour, bold=True))


def _draw_several(views: Sequence[SearchView], baseline: Level, exact: Level, box: Box) -> None:
    """Several searches: the best so far of each."""
    page, say, end, curves = views[0].page, views[0].page.say, views[0].study.end, list(map(_best_so_far, views))
    lowest = min(baseline.qwk, *(curve.y[-1] for curve in curves))
    scale = _scale(lowest - 0.35 * (exact.qwk - lowest), exact.qwk)
    box = page.caption(
        box,
        say("Best QWK so far"),
        say("by trial; the axis starts at {qwk}", qwk=tick_labels([scale.low])[0]),
        say("by trial"),
    )
    names = page.width([baseline.name, exact.name], page.small) + 12
    spare = label_room(page, curves)
    if spare + names >= 0.45 * box.width:
        names = 0
    plot = framed(page, box.inset(top=6), Scale(0, end, whole=True), scale, grid=True, spare=spare + names)
    _draw_levels(page, plot, baseline, exact, beyond=spare + 4 if names else 0)
    if names:
        wanted = [float(plot.down(level.qwk)) + line for level in (exact, baseline) for line in (-9, 9)]
        wanted[2:] = [max(y, wanted[1] + 1 + i) for i, y in enumerate(wanted[2:])]
        heights = iter(apart(wanted, plot.box.top - 6, plot.box.bottom))
        for level, colour in ((exact, page.theme.exact), (baseline, page.theme.secondary)):
            style = page.coloured(colour)
            page.text(box.right, next(heights), level.name, style, "right")
            page.text(box.right, next(heights), fixed(level.qwk, 4), style._replace(mono=True), "right")
    draw_curves(page, plot, curves)


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    baseline = Level(study.baselines.baseline_name(page.say), study.baselines.baseline_qwk)
    exact = Level(page.say("exact optimum"), study.baselines.best.qwk)
    views = [SearchView(page, study, timeline, which) for which in range(len(study.runs))]
    if len(views) == 1:
        return Slot(partial(_draw_one, views[0], baseline, exact), Span(250, 5.8), Span(170, 2, 300))
    return Slot(partial(_draw_several, views, baseline, exact), Span(300, 5.8), Span(190, 2, 380))
