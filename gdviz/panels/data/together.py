"""The data under several runs at once: each run's boundary or fit in its own colour."""

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.plot import framed
from gdviz.panels.data.fits import draw_predictions, fitted_line
from gdviz.panels.data.plot import axes_of, draw_rows, has_fixed_rows
from gdviz.panels.data.zones import zones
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

    def paint(pen: Pen, k: int) -> None:
        for run, positions, colour in runs:
            field = run.field_at(positions[k])
            if plane.classes:
                lines = [zone.shape for zone in zones(field, plot.box, banded=False) if zone.owner is None]
            else:
                lines = [fitted_line(plot, field)]
            for line in lines:
                pen.line(line, colour, 2.4, clip=plot.box)

    page.animate(paint)
