"""The data under a run that is alone, with a full key."""

from gdviz.draw.box import Box
from gdviz.draw.legend import Entry, Legend, class_entries
from gdviz.draw.page import Page
from gdviz.draw.plot import framed
from gdviz.panels.data.names import MOST_NAMED_CLASSES, name_regions
from gdviz.panels.data.plot import axes_of, draw_run, mark_entries, shows_confidence
from gdviz.panels.data.regions import confidence_key_width, draw_confidence_key
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment


def _draw_key(page: Page, box: Box, classes: int, entries: list[Entry], marks: list[Entry]) -> Box:
    """Along the foot, with what there is room for, and the shades of so many `classes`. Returns the room above."""
    roomy, beside_key = box.height > 380, box.width - confidence_key_width(page) - 16
    if roomy and classes and beside_key > 134:
        box, foot = box.split_bottom(44, 12)
        draw_confidence_key(page, foot.right, foot.top + 11, classes)
        if (together := Legend(page, entries + marks, beside_key, 2)).whole:
            together.draw(foot)
            return box
        Legend(page, marks, beside_key, 2).draw(foot)
    elif Legend(page, entries + marks, box.width, 2 if roomy or len(marks) > 1 else 1).whole:
        entries = entries + marks
    legend = Legend(page, entries, box.width, 5 if roomy else 3 if box.height > 300 else 2)
    if legend.lines:
        box, foot = box.split_bottom(legend.height, 6 if roomy else 2)
        legend.draw(foot)
    return box


def draw_one(page: Page, experiment: DataExperiment, timeline: Timeline, box: Box) -> None:
    [run], plane = experiment.runs, experiment.plane
    names = plane.dataset.class_names(page.say)
    if not plane.classes:
        sticks = [page.say("each stick is one row’s error"), page.say("stick: error")]
        box = page.caption(
            box, page.say("The data"), *(sticks if plane.width == 1 else [page.say("each point is one row")])
        )
    elif "network" in page.shown:
        box = page.caption(box, page.say("The output"))
    elif page.shown & {"surface", "hidden"}:
        box = page.caption(box, page.say("The data"))
    entries = [] if "classes" in page.shown else class_entries(page, names)
    marks = [] if "marks" in page.shown else mark_entries(page, experiment)
    box = _draw_key(page, box, plane.classes if shows_confidence(experiment) else 0, entries, marks)
    plot = framed(page, box, *axes_of(experiment, page.say))
    draw_run(page, plot, experiment, timeline, 0)
    if 0 < plane.classes <= MOST_NAMED_CLASSES and plane.width > 1 and run.diverged_at is None and not timeline.is_live:
        name_regions(page, plot.box, names, plot.at(plane.points), plane.y, run.field(len(run.steps) - 1))
