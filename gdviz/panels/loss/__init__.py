"""The loss of one run or several, against the clock."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.curves import Curve, draw_curves, label_room
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED, Mark, Pen
from gdviz.draw.plot import Plot, Scale, framed
from gdviz.options.settings import Look
from gdviz.panels.loss.clock import clock_axis
from gdviz.panels.loss.curves import curves_of, ghost_curves, held_out_colour
from gdviz.panels.run_marks import run_looks
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import Experiment, FunctionExperiment
from gdviz.solver.runs import DataRun, Run
from gdviz.wording.numbers import significant

_HIGHEST = 2.5  # times the start; a run that goes above leaves the panel and spoils it for nobody
_DEEPEST = 1e-7  # of the start, on a log scale


def _scale(curves: Sequence[Curve], floor: float | None, log: bool, first: Sequence[Run]) -> Scale:
    """`first` are the runs whose view is kept, if any. It grows only downward, for a run that does better."""
    theirs = [losses for run in first for losses in (run.losses, run.held_out_losses) if losses is not None]
    own = [curve.y for curve in curves] + [curve.band.ravel() for curve in curves if curve.band is not None]
    # A log scale cannot reach a minimum of 0.
    values, upper = (np.concatenate([*parts, [floor] if floor else []]) for parts in (own + theirs, theirs or own))
    start = (
        max(float(run.losses[0]) for run in first)
        if first
        else max(float(curve.y[0]) for curve in curves if not curve.dashes)
    )
    high = min(upper[np.isfinite(upper)].max(), start + (_HIGHEST - 1) * (abs(start) or 1))
    low = max(values[np.isfinite(values)].min(), start - 1e6 * (abs(start) or 1))
    if log and low >= 0 and high > 3 * low:
        low = max(low, high * _DEEPEST)
        return Scale(low * (low / high) ** 0.03, high * (high / low) ** 0.04, log=True)
    padded = Scale.around([low, high], 0.04)
    return padded._replace(low=0) if low >= 0 and not log else padded


def _rounded_outward(scale: Scale) -> Scale:
    """With ends that stay as they are while a live curve wanders."""
    decade = 10.0 ** math.floor(math.log10(scale.high))
    high = next(step * decade for step in (1, 2, 5, 10) if step * decade >= scale.high)
    return scale._replace(low=10.0 ** math.floor(math.log10(scale.low)) if scale.log else scale.low, high=high)


def _details(page: Page, experiment: Experiment[Run]) -> list[str]:
    """Wordings for the heading, longest first."""
    run, say = experiment.runs[0], page.say
    seeds = [say("median and 80% of {n} seeds", n=len(experiment.seeds))] if experiment.repeats else []
    if not isinstance(run, DataRun):
        return seeds
    is_penalised = any(variant.settings.l2 for variant in experiment.variants)
    parts = [say(run.loss.caption) + (" + L2" if is_penalised else ""), *seeds]
    parts += [say("dashed: held out")] if run.plane.test else []
    return [", ".join(parts[first:]) for first in range(len(parts))]


def _wants_log(page: Page, experiment: Experiment[Run]) -> bool:
    """Whether the late part of the curves is what tells: in a race, beside a surface, or where a fit may overfit."""
    run, *others = experiment.runs
    if isinstance(experiment, FunctionExperiment):
        return not experiment.is_curve
    if isinstance(run, DataRun) and (run.loss.margin is not None or not run.losses.min()):  # the loss can reach 0
        return False
    if isinstance(run, DataRun) and run.loss.for_numbers and not others:
        return run.plane.test is not None
    return bool(others) or "surface" in page.shown


def _mark_best_step(page: Page, plot: Plot, experiment: Experiment[Run], timeline: Timeline, which: int) -> None:
    """Where a run's held-out loss was lowest, once the run has passed that step. A lone run's is named."""
    run, theme, box, is_alone = experiment.runs[which], page.theme, plot.box, len(experiment.runs) == 1
    if run.held_out_losses is None or (best := run.best_index) is None:
        return
    [(x, y)] = plot.at([(max(plot.x.low, experiment.time_of(run, run.steps[best])), run.held_out_losses[best])])
    colour = held_out_colour(page) if is_alone else run_looks(page, experiment)[which][0]
    style = page.coloured(colour)._replace(halo=theme.page)
    wordings = [] if experiment.readings else [page.say("best: step {n}", n=int(run.steps[best]))]
    name = page.first_fitting([*wordings, page.say("best")], style, box.width / 2) if is_alone else ""
    half = page.width(name, style) / 2
    across, down = min(max(x, box.left + half + 4), box.right - half - 4), y - 24 if y - 33 > box.top else y + 18

    def paint(pen: Pen, k: int) -> None:
        if timeline.heads[which][k] >= best and best < len(run.steps) - 1 and box.grown(2).contains(x, y):
            pen.marks([(x, y - 8)], Mark("v", 9, colour, theme.page, 0.8))
            # The labels of the curves' heads come first, so the name waits until they have moved on.
            if plot.across(timeline.times[k]) + 8 > across + half and down + 9 < box.bottom:
                pen.text(across, down, name, style, "center")

    page.animate(paint)


def _draw(page: Page, experiment: Experiment[Run], timeline: Timeline, pace: str, box: Box) -> None:
    """A model that is watched alone gets a plain filled curve. Others get a log scale if it helps, and the minimum."""
    say, log, floor = page.say, _wants_log(page, experiment), None
    clock, across = clock_axis(experiment, timeline, pace, say)
    curves, details = curves_of(page, experiment, timeline, across, box.width), _details(page, experiment)
    if not log:
        is_alone = len(experiment.runs) == 1 and not (experiment.earlier or experiment.repeats)
        curves[0] = curves[0]._replace(filled=is_alone)
        if not (experiment.epochs or experiment.readings or across.log):
            by_step = say("{loss}, by step", loss=details[0]) if details else say("the point’s height, by step")
            clock, details = "", [by_step, *details]
    elif experiment.minimum:
        floor = experiment.minimum.loss
    scale = _scale(curves, floor, log, experiment.first.runs if experiment.first else ())
    if timeline.is_live:
        scale = _rounded_outward(scale)
    if scale.log:
        details = [say("{loss}, log scale", loss=detail) for detail in details] + [say("log scale")]
    box = page.caption(box, say("Loss"), *details).inset(top=4)
    marked = floor is not None and floor >= scale.low
    if marked:  # room for its label under the line
        scale = scale._replace(low=scale.value(-26 / max(60, box.height - 75)))
    spare = label_room(page, curves)
    if spare > 0.45 * box.width:
        curves, spare = [curve._replace(labels=()) for curve in curves], 8
    plot = framed(page, box, across, scale, (clock if box.height > 170 else "", ""), grid=True, spare=spare)
    lowest_label = None
    if floor is not None and marked:
        y = float(plot.down(floor))
        page.line([(plot.box.left, y), (plot.box.right, y)], page.theme.secondary, 1.2, DASHED)
        wordings = [say("minimum {loss}", loss=significant(floor)), significant(floor)]
        label = page.first_fitting(wordings, page.small, plot.box.width - 4)
        if y + 16 < plot.box.bottom:  # in a very low plot it would lie on the ticks
            page.text(plot.box.left + 4, y + 13, label, page.small._replace(halo=page.theme.page))
        lowest_label = y - 5
    for ghost in ghost_curves(page, experiment, across):
        page.line(plot.at(np.column_stack([ghost.x, ghost.y])).clip(-1e4, 1e4), ghost.colour, 2, clip=plot.box)
    for which in () if timeline.is_live or experiment.repeats else range(len(experiment.runs)):
        _mark_best_step(page, plot, experiment, timeline, which)
    draw_curves(page, plot, curves, lowest_label)


def slot(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Look) -> Slot:
    width, height = (240, 110) if len(experiment.runs) == 1 else (290, 165)
    return Slot(partial(_draw, page, experiment, timeline, settings.pace), Span(width, 3, 420), Span(height, 2, 480))
