"""The runs' losses as Curves: their own or, over several seeds, medians with bands."""

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.curves import Curve
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED
from gdviz.draw.plot import Scale
from gdviz.panels.run_marks import GHOST_TINT, run_looks
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import Experiment
from gdviz.solver.repeats import spread_at, wins
from gdviz.solver.runs import Run
from gdviz.wording.numbers import significant

_CURVE_POINTS = 400


def _thinned(
    experiment: Experiment[Run], run: Run, positions: Array, losses: Array, across: Scale
) -> tuple[Array, Array, Array]:
    """A run's clock, its losses, and the head in each picture.

    Where steps were thinned, the curve is sampled evenly (on epoch ends for unshuffled rows), or the dense start would
    look noisier than the rest.
    """
    at = positions.astype(int)
    steps, descent = run.steps[: at[-1] + 1], run.history.descent
    clock, kept = np.maximum(experiment.time_of(run, steps), across.low), np.arange(len(steps))
    if len(steps) <= steps[-1]:
        if descent and not descent.shuffle and run.history.epoch_at(steps[-1]) >= _CURVE_POINTS / 10:
            kept = np.flatnonzero(run.history.epoch_at(steps) % 1 == 0)
        firsts = np.unique((across.share(clock[kept]) * _CURVE_POINTS).astype(int), return_index=True)[1]
        kept = np.union1d(kept[firsts], at)
    return clock[kept], losses[kept], kept.searchsorted(at) + positions % 1


def held_out_colour(page: Page) -> str:
    """For a run that is alone."""
    return page.theme.run_look(3)[0]


def _over_seeds(curve: Curve, experiment: Experiment[Run], which: int, held_out: bool) -> Curve:
    """The band goes with the loss by which wins are counted."""
    low, median, high = spread_at(experiment.repeats[which], curve.x, bool(experiment.epochs), held_out)
    is_judged = held_out or experiment.runs[which].held_out_losses is None
    return curve._replace(y=median, band=np.array([low, high]) if is_judged else None)


def _labels(page: Page, experiment: Experiment[Run], pictures: int, width: float) -> list[list[str]]:
    """Each run's name in each picture. The last adds its wins."""
    style, scores = page.small._replace(bold=True), [""] * len(experiment.runs)
    if experiment.repeats:
        scores = [page.say(", won {n}", n=count) for count in wins(experiment.final_losses)]
    names = page.fit_all(experiment.names(page.say), style, 0.45 * width - 23 - page.width(scores, style))
    return [[name] * (pictures - 1) + [name + score] for name, score in zip(names, scores)]


def curves_of(page: Page, experiment: Experiment[Run], timeline: Timeline, across: Scale, width: float) -> list[Curve]:
    """A curve for each run and a dashed one for its held-out rows: labelled with its value if alone, else by name."""
    curves, labels = [], _labels(page, experiment, len(timeline), width)
    for which, (run, (colour, shape)) in enumerate(zip(experiment.runs, run_looks(page, experiment))):
        for losses, dashes in [(run.losses, ()), (run.held_out_losses, DASHED)]:
            if losses is None:
                continue
            points = _thinned(experiment, run, timeline.positions[which], losses, across)
            curve = Curve(*points, colour, "" if dashes else shape, dashes=dashes)
            if experiment.repeats:
                curve = _over_seeds(curve, experiment, which, bool(dashes))
            if len(labels) == 1:
                ink, values = held_out_colour(page) if dashes else colour, curve.y[curve.at.astype(int)]
                style = page.digits._replace(colour=page.theme.legible(ink), bold=True)
                curve = curve._replace(colour=ink, shape=shape, labels=list(map(significant, values)), style=style)
            elif not dashes:
                curve = curve._replace(labels=labels[which], style=page.coloured(colour, bold=True))
            curves.append(curve)
    return curves


def ghost_curves(page: Page, experiment: Experiment[Run], across: Scale) -> list[Curve]:
    """The whole training loss of each run that has been replaced."""
    curves = []
    for which, (colour, _) in enumerate(run_looks(page, experiment)):
        if run := experiment.ghost_of(which):
            points = _thinned(experiment, run, np.array([len(run.steps) - 1]), run.losses, across)
            curves.append(Curve(*points, page.theme.tint(colour, GHOST_TINT), ""))
    return curves
