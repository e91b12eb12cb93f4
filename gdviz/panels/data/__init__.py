"""The rows of the data, with what each run's model makes of them."""

from functools import partial

from gdviz.draw.legend import Legend, class_entries
from gdviz.draw.page import Page
from gdviz.errors import InputError
from gdviz.options.settings import Look
from gdviz.panels.data.one import draw_one
from gdviz.panels.data.plot import mark_entries
from gdviz.panels.data.several import draw_several
from gdviz.panels.data.together import draw_together
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment


def slot(page: Page, experiment: object, timeline: Timeline, settings: Look) -> Slot:
    if not isinstance(experiment, DataExperiment):
        raise InputError("A function has no data to show. Take data out of --panels.")
    if (count := len(experiment.runs)) == 1:
        least_height = min(300, 0.6 * page.box.height)
        return Slot(partial(draw_one, page, experiment, timeline), Span(280, 5), Span(least_height, 4.4), "data")
    width, height = (420, 210) if count <= 4 else (510, 400)
    return Slot(
        partial(draw_several, page, experiment, timeline), Span(width, 5.5 if count <= 6 else 6.3), Span(height, 3)
    )


def together_slot(page: Page, experiment: DataExperiment, timeline: Timeline) -> Slot:
    """One plot for all the runs, to stand beside their surface."""
    draw = draw_together if len(experiment.runs) > 1 else draw_one
    return Slot(partial(draw, page, experiment, timeline), shows="data")


def marks_slot(page: Page, experiment: DataExperiment) -> Slot:
    """The key to the marks of `together_slot`, for under both plots so that they stay level."""
    plane, alone = experiment.plane, len(experiment.runs) == 1
    entries = [] if alone else class_entries(page, plane.dataset.class_names(page.say))
    entries += mark_entries(page, experiment, own_plots=alone)
    legend = Legend(page, entries, page.content.width, 1 if page.compact else 2)
    return Slot(legend.draw, Span(0, 1), Span(legend.height), "marks") if entries else Slot()
