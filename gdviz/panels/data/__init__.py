"""The rows of the data, with what each run's model makes of them."""

from functools import partial

from gdviz.draw.page import Page
from gdviz.errors import InputError
from gdviz.options.settings import Look
from gdviz.panels.data.one import draw_one
from gdviz.panels.data.several import draw_several
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment


def slot(page: Page, experiment: object, timeline: Timeline, settings: Look) -> Slot:
    if not isinstance(experiment, DataExperiment):
        raise InputError("A function has no data to show. Take data out of --panels.")
    if (count := len(experiment.runs)) == 1:
        least_height = min(300, 0.6 * page.box.height)
        return Slot(partial(draw_one, page, experiment, timeline), Span(280, 5), Span(least_height, 4.4))
    width, height = (420, 240) if count <= 4 else (510, 400)
    return Slot(
        partial(draw_several, page, experiment, timeline), Span(width, 5.5 if count <= 6 else 6.3), Span(height, 3)
    )
