"""One run's plot of the data, and the key to its marks."""

import numpy as np

from gdviz.arrays import Array
from gdviz.draw import points
from gdviz.draw.banner import draw_banner
from gdviz.draw.legend import Entry
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark
from gdviz.draw.plot import Plot, Scale
from gdviz.panels.data.fits import FIT_WIDTH, draw_fit, draw_predictions, fitted_line
from gdviz.panels.data.lines import draw_ghost, draw_trail
from gdviz.panels.data.regions import draw_probabilities, draw_regions
from gdviz.panels.data.waiting import draw_waiting
from gdviz.panels.run_marks import diverged_phrases, run_looks
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.projection import DataPlane, Field
from gdviz.solver.runs import DataRun
from gdviz.wording.words import Words


def shows_confidence(experiment: DataExperiment) -> bool:
    return not experiment.fits_numbers and all(run.margin is None for run in experiment.runs)


def axes_of(experiment: DataExperiment, say: Words, with_probabilities: bool = True) -> tuple[Scale, Scale, list[str]]:
    """The scales and their names. Over one feature, the height is a probability only where one is drawn."""
    plane = experiment.plane
    (x, y), names = (Scale(*limits) for limits in plane.limits), axis_names(plane, say)
    if plane.width > 1 or not plane.classes:
        return x, y, names
    if with_probabilities and shows_confidence(experiment):
        return x, y._replace(least=0), names
    return x, y._replace(least=y.high), [names[0], ""]


def axis_names(plane: DataPlane, say: Words) -> list[str]:
    features, classes = plane.dataset.feature_names(say), plane.dataset.class_names(say)
    if not classes:
        label = plane.dataset.label_name(say)
        if plane.width == 1:
            return [*features, label]
        return [say("True: {label}", label=label), say("Predicted: {label}", label=label)]
    if plane.width > 2:
        return [say("Principal component {n}", n=n) for n in (1, 2)]
    probability = say("Probability of {name}", name=classes[1]) if len(classes) == 2 else say("Probability")
    return [*features, probability][:2]


def has_fixed_rows(plane: DataPlane) -> bool:
    """Whether the rows stay where they are. Drawn as predicted against true, they move."""
    return bool(plane.classes) or plane.width == 1


def draw_rows(page: Page, plot: Plot, plane: DataPlane) -> tuple[Array, float]:
    """Returns the training rows' places on the page, and their size."""
    size = points.point_size(plot.box, len(plane.points) * (1 if plane.classes else 2))
    every = points.inside_edge(plot.at(plane.points), plane.beyond, size)
    spots, test_spots = np.split(every, [len(plane.train)])
    points.draw_points(page, spots, plane.train.strata, size, (test_spots, plane.test.strata) if plane.test else None)
    if plane.outside:
        points.draw_beyond(page, every, plane.beyond, size)
    return spots, size


def draw_run(page: Page, plot: Plot, experiment: DataExperiment, timeline: Timeline, which: int) -> None:
    """The rows of the data, with the regions and the boundary or with the fit."""
    run, at, plane, box, theme = experiment.runs[which], timeline.heads[which], experiment.plane, plot.box, page.theme
    positions, colour = timeline.positions[which], run_looks(page, experiment)[which][0]

    def field_at(k: int) -> Field:
        return run.field_at(positions[k])

    def wrong(k: int) -> Array:
        return run.predictions(at[k])[: len(plane.train)] != plane.train.y

    if not plane.classes:
        page.line([box.corners[0], box.corners[3], box.corners[2]], theme.rule, 1)
    if plane.classes:
        draw_regions(page, box, run, positions)
        if plane.width == 1 and shows_confidence(experiment):
            draw_probabilities(page, plot, field_at)
    elif plane.width == 1:
        draw_fit(page, plot, experiment, run, positions, colour)
    else:
        draw_predictions(page, plot, [(run, positions, colour)])
    if has_fixed_rows(plane):
        if has_trails(experiment):
            draw_trail(page, plot, run, at, theme.ink if plane.classes else colour)
        draw_ghost(page, plot, experiment, which, theme.ink if plane.classes else colour)
        spots, size = draw_rows(page, plot, plane)
        if not plane.classes:
            page.animate(lambda brush, k: brush.line(fitted_line(plot, field_at(k)), colour, FIT_WIDTH, clip=box))
        if plane.width > 2:
            points.draw_marked(page, spots, wrong, points.cross(theme, size), box)
        if run.loss.margin is not None:
            points.draw_marked(page, spots, lambda k: run.pushing(at[k]), points.pushing_ring(theme, size + 4), box)
        if has_rings(experiment, run):
            ring = points.ring(theme, size + (9 if len(experiment.runs) == 1 else 6))
            points.draw_marked(page, spots, lambda k: run.history.batches[at[k]], ring, box)
    draw_waiting(page, box, experiment, timeline, which)
    if run.diverged_at is not None:
        draw_banner(page, box, diverged_phrases(run, page.say), experiment.diverged_by(run, timeline.times).tolist())


def _batches_differ(experiment: DataExperiment) -> bool:
    return len({spec.batch(experiment.rows) for spec in experiment.specs}) > 1


def has_rings(experiment: DataExperiment, run: DataRun) -> bool:
    """Whether each step's batch is ringed: for a lone run or where batches differ, if all rows are drawn in place."""
    plane, is_telling = run.plane, len(experiment.runs) == 1 or _batches_differ(experiment)
    return (
        is_telling and 0 < len(run.history.batches[-1]) < experiment.rows == len(plane.train) and has_fixed_rows(plane)
    )


def has_trails(experiment: DataExperiment) -> bool:
    """Whether each run leaves a trail, to show the noise that comes with its batch. A network's would be a tangle."""
    return _batches_differ(experiment) and has_fixed_rows(experiment.plane) and not experiment.has_network


def mark_entries(page: Page, experiment: DataExperiment, own_plots: bool = True) -> list[Entry]:
    """The key to the marks that are no class. Some are drawn only where each run has its own plot."""
    theme, say, plane, margin = page.theme, page.say, experiment.plane, experiment.runs[0].loss.margin
    is_ringed = any(has_rings(experiment, run) for run in experiment.runs)
    entries = [
        (own_plots and margin is not None, Entry(say("rows that push"), points.pushing_ring(theme, 12))),
        (own_plots and margin, Entry(say("margin"), Mark("_", 14, None, theme.ink, 1.2))),
        (own_plots and is_ringed, Entry(say("this step’s batch"), points.ring(theme, 15))),
        (own_plots and has_trails(experiment), Entry(say("just before"), Mark("_", 14, None, theme.secondary, 1))),
        (plane.test, Entry(say("held out"), points.hollow(theme, theme.secondary, "o", 11))),
        (plane.outside and has_fixed_rows(plane), Entry(say("outside the view"), points.arrowhead(theme))),
        (own_plots and plane.width > 2 and plane.classes, Entry(say("wrong"), points.cross(theme))),
    ]
    return [entry for is_used, entry in entries if is_used]
