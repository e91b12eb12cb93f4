"""What a run is doing while it has yet to take its first step."""

import math

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment

_FEWEST_PICTURES = 4  # a shorter wait is over before it could be read
_ROOM_FOR_A_PLATE = 150  # pixels; in a lower plot it would hide many of the rows


def draw_waiting(page: Page, box: Box, experiment: DataExperiment, timeline: Timeline, which: int) -> None:
    run, say, theme = experiment.runs[which], page.say, page.theme
    waiting = int((timeline.heads[which] == 0).sum())
    if not experiment.epochs or waiting < _FEWEST_PICTURES * timeline.glide:
        return
    spec = experiment.specs[which]
    rows = spec.batch(experiment.rows)

    def wordings(time: float) -> list[str]:
        passes, row = divmod(max(0, math.ceil(time * experiment.rows - 1e-6) - 1), rows)
        if spec.is_first_order:
            return [say("reading row {n} of {rows}", n=row + 1, rows=rows), say("row {n}/{rows}", n=row + 1, rows=rows)]
        return [say("first step: evaluation {n}", n=passes + 1), say("evaluation {n}", n=passes + 1)]

    has_plate = box.height > _ROOM_FOR_A_PLATE
    style = page.small._replace(colour=theme.ink, halo=None if has_plate else theme.page)
    widths = [page.width(text, style) + 14 for text in wordings(timeline.times[waiting - 1])]
    fitting = next((i for i, width in enumerate(widths) if width <= box.width), None)
    if fitting is None or box.height < 50 or run.diverged_at is not None:
        return
    plate = Box(box.center - widths[fitting] / 2, box.bottom - 28, box.center + widths[fitting] / 2, box.bottom - 4)

    def paint(pen: Pen, k: int) -> None:
        if k < waiting:
            if has_plate:
                pen.fill(plate.corners, theme.page)
            pen.text(plate.left + 7, plate.middle, wordings(timeline.times[k])[fitting], style)

    page.animate(paint)
