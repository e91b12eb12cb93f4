"""The data under several runs at once: each run's boundary or fit in its own colour."""

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.plot import framed
from gdviz.panels.data.fits import draw_predictions
from gdviz.panels.data.lines import draw_ghost, model_line
from gdviz.panels.data.plot import axes_of, draw_rows, has_fixed_rows
from gdviz.panels.run_marks import run_looks
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment


def draw_together(page: Page, experiment: DataExperiment, timeline: Timeline, box: Box) -> None:
    plane, say = experiment.plane, page.say
    colours = [colour for colour, _ in run_looks(page, experiment)]
    runs = list(zip(experiment.runs, timeline.positions, colours))
    box = page.caption(box, say("The data"))
    plot = framed(page, box, *axes_of(experiment, say, with_probabilities=False))
    page.fill(plot.box.corners, page.theme.card)
    if not has_fixed_rows(plane):
        draw_predictions(page, plot, runs)
        return
    draw_rows(page, plot, plane)

    for which, colour in enumerate(colours):
        draw_ghost(page, plot, experiment, which, colour)

    def paint(pen: Pen, k: int) -> None:
        for run, positions, colour in runs:
            pen.line(model_line(plot, plane, run.field_at(positions[k])), colour, 2.4, clip=plot.box)

    page.animate(paint)
