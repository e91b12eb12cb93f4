"""The data under several runs: a small plot for each, with shared axes."""

import math

from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Legend, class_entries
from gdviz.draw.page import LINE, Page
from gdviz.draw.plot import NO_TICKS, Plot, gutter, name_axes, x_ticks, y_ticks
from gdviz.panels.data.plot import axis_names, draw_run, mark_entries, scales
from gdviz.panels.run_marks import run_entries
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.naming import batch_phrase, rate_phrase, tight
from gdviz.wording.metrics import metric_texts

_GAP = 20


def _shape(count: int, box: Box) -> tuple[int, int]:
    """The rows and columns that give the plots most room."""

    def room(columns: int) -> float:
        width, height = box.width / columns - _GAP, box.height / math.ceil(count / columns) - 2 * LINE
        return min(width / 1.25, height) if width > 110 else width - 1000

    columns = max(range(1, count + 1), key=room)
    return math.ceil(count / columns), columns


def _draw_heading(page: Page, box: Box, experiment: DataExperiment, timeline: Timeline, which: int) -> None:
    run, at, spec, say = experiment.runs[which], timeline.heads[which], experiment.specs[which], page.say
    entry = run_entries(page, experiment)[which]
    setup = [batch_phrase(spec, experiment.rows, say), rate_phrase(spec, say)]
    setup = [part for part in setup if tight(part) not in entry.name] or [""]
    score = Value.of(*metric_texts(run.headline, run.metrics(at)[run.headline], say))
    steps = Value.of(say("step"), [str(step) for step in run.steps[at]])
    draw_heading(page, box, entry, score, [" · ".join(setup), tight(" · ".join(setup)), setup[-1]], steps)


def _draw_key(page: Page, box: Box, experiment: DataExperiment) -> Box:
    """Along the foot. Returns the room above."""
    plane = experiment.plane
    entries = class_entries(page, plane.dataset.class_names(page.say)) + mark_entries(page, plane)
    legend = Legend(page, entries, box.width, 3 if box.height > 480 else 1)
    box, foot = box.split_bottom(legend.height, 8 if box.height > 300 else 3)
    legend.draw(foot)
    hint = page.first_fitting([page.say("deeper shade = more sure")], page.small, foot.width - legend.width - 24)
    page.text(foot.right, foot.top + LINE / 2, hint, page.small, "right")
    return box


def draw_several(page: Page, experiment: DataExperiment, timeline: Timeline, box: Box) -> None:
    box, count, (x, y) = _draw_key(page, box, experiment), len(experiment.runs), scales(experiment.plane)
    rows, columns = _shape(count, box)
    heading = 2 * LINE + 3 if box.height / rows > 100 else LINE
    cells, xs, ys = box.grid(rows, columns, 12, 4), NO_TICKS, NO_TICKS
    if box.height / rows > 135 and box.width / columns > 150:
        inner = box.inset(bottom=2 * LINE + 3)
        ys = y_ticks(y, (inner.height + 12) // rows - 12 - heading)
        inner = inner.inset(left=gutter(page, ys) + LINE + 2)
        cells = inner.grid(rows, columns, _GAP, 12)
        xs = x_ticks(page, x, cells[0].width, overhang=3)
        name_axes(page, box, inner, *axis_names(experiment.plane, page.say))
    for which, cell in enumerate(cells[:count]):
        top, cell = cell.split_top(heading)
        _draw_heading(page, top, experiment, timeline, which)
        lowest, leftmost = which + columns >= count, which % columns == 0
        plot = Plot(cell, x, y).draw_axes(page, xs if lowest else NO_TICKS, ys if leftmost else NO_TICKS)
        draw_run(page, plot, experiment, timeline, which, rings=False)
