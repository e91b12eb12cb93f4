"""One run's plot of the data, and the key to its marks."""

import numpy as np

from gdviz.draw import points
from gdviz.draw.banner import draw_banner
from gdviz.draw.legend import Entry
from gdviz.draw.page import Page
from gdviz.draw.plot import Plot, Scale
from gdviz.panels.data.regions import BOUNDARY_WIDTH, draw_probabilities, draw_regions
from gdviz.panels.run_marks import diverged_phrases
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.projection import DataPlane, Field
from gdviz.wording.words import Words


def scales(plane: DataPlane) -> tuple[Scale, Scale]:
    x, y = (Scale(*limits) for limits in plane.limits)
    return x, y._replace(least=0) if plane.width == 1 else y


def axis_names(plane: DataPlane, say: Words) -> list[str]:
    if plane.width > 2:
        return [say("Principal component {n}", n=n) for n in (1, 2)]
    classes = plane.dataset.class_names(say)
    probability = say("Probability of {name}", name=classes[1]) if len(classes) == 2 else say("Probability")
    return [*plane.dataset.feature_names(say), probability][:2]


def draw_run(page: Page, plot: Plot, experiment: DataExperiment, timeline: Timeline, which: int, rings: bool) -> None:
    """The regions and the boundary, under the rows of the data."""
    run, at, plane, box, theme = experiment.runs[which], timeline.heads[which], experiment.plane, plot.box, page.theme

    def field_at(k: int) -> Field:
        return run.field(at[k])

    draw_regions(page, box, field_at, BOUNDARY_WIDTH if box.width > 260 else 1.8)
    if plane.width == 1:
        draw_probabilities(page, plot, field_at)
    size = points.point_size(box, len(plane.points))
    every = points.inside_edge(plot.at(plane.points), plane.beyond, size)
    spots, test_spots = np.split(every, [len(plane.train)])
    points.draw_points(page, spots, plane.train.y, size, (test_spots, plane.test.y) if plane.test else None)
    if plane.outside:
        points.draw_beyond(page, every, plane.beyond, size)
    if plane.width > 2:
        points.draw_marked(page, spots, lambda k: run.wrong(at[k]), points.cross(theme, size), box)
    if rings:
        points.draw_marked(page, spots, lambda k: run.history.batches[at[k]], points.ring(theme, size + 9), box)
    if run.diverged_at is not None:
        draw_banner(page, box, diverged_phrases(run, page.say), experiment.diverged_by(run, timeline.times).tolist())


def mark_entries(page: Page, plane: DataPlane, rings: bool = False) -> list[Entry]:
    """The key to the marks that are no class."""
    theme, say = page.theme, page.say
    entries = [
        (rings, Entry(say("this step’s batch"), points.ring(theme, 15))),
        (plane.test, Entry(say("held out"), points.hollow(theme, theme.secondary, "o", 11))),
        (plane.outside, Entry(say("outside the view"), points.arrowhead(theme))),
        (plane.width > 2, Entry(say("wrong"), points.cross(theme))),
    ]
    return [entry for is_used, entry in entries if is_used]
