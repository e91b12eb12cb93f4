"""What a run is doing while it has yet to take its first step."""

import math

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment

_FEWEST_PICTURES = 4  # a shorter wait is over before it could be read
_ROOM_FOR_A_PLATE = 150  # pixels; in a lower plot it would hide many of the rows
_BLANK, _SPACE = "#", 4  # where the changing count goes in a wording, and the pixels beside it


def draw_waiting(page: Page, box: Box, experiment: DataExperiment, timeline: Timeline, which: int) -> None:
    run, say, theme = experiment.runs[which], page.say, page.theme
    waiting = int((timeline.heads[which] == 0).sum())
    if not experiment.epochs or waiting < _FEWEST_PICTURES * timeline.glide:
        return
    spec = experiment.specs[which]
    rows = spec.batch(experiment.rows)
    if spec.is_first_order:
        wordings = [say("reading row {n} of {rows}", n=_BLANK, rows=rows), say("row {n}/{rows}", n=_BLANK, rows=rows)]
    else:
        wordings = [say("first step: evaluation {n}", n=_BLANK), say("evaluation {n}", n=_BLANK)]
    read = [max(0, math.ceil(time * experiment.rows - 1e-6) - 1) for time in timeline.times[:waiting]]
    counts = [f"{1 + (count % rows if spec.is_first_order else count // rows):,}" for count in read]

    has_plate = box.height > _ROOM_FOR_A_PLATE
    style = page.small._replace(colour=theme.ink, halo=None if has_plate else theme.page)
    for wording in wordings:
        before, after = (part.strip() for part in wording.split(_BLANK))
        widths = [page.width(before, style), page.width(counts, page.digits), page.width(after, style)]
        if (width := sum(widths) + 2 * _SPACE + 14) <= box.width:
            break
    if width > box.width or box.height < 50 or run.diverged_at is not None:
        return
    plate = Box(box.center - width / 2, box.bottom - 28, box.center + width / 2, box.bottom - 4)
    end_of_count = plate.left + 7 + widths[0] + _SPACE + widths[1]

    def paint(pen: Pen, k: int) -> None:
        if k < waiting:
            if has_plate:
                pen.fill(plate.corners, theme.page)
            pen.text(plate.left + 7, plate.middle, before, style)
            pen.text(end_of_count, plate.middle, counts[k], page.digits, "right")
            pen.text(end_of_count + _SPACE, plate.middle, after, style)

    page.animate(paint)
