"""What a model makes of numbers: a line or a curve over one feature, or predicted against true values."""

import numpy as np

from gdviz.arrays import Array, between, evenly
from gdviz.draw import points
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED, Pen, joined, uprights
from gdviz.draw.plot import Plot
from gdviz.panels.labeller import Labeller
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.projection import Field
from gdviz.solver.runs import DataRun

FIT_WIDTH = 3
_MOST_STICKS, _MOST_MOVING_POINTS, _EARLIER_LINES = 400, 600, 12


def _down(plot: Plot, values: Array) -> Array:
    """Far enough out to keep a line's slope, and near enough to draw."""
    return plot.down(values).clip(-1e5, 1e5)


def fitted_line(plot: Plot, field: Field) -> Array:
    values = field.scores.ravel()
    return np.column_stack([np.linspace(plot.box.left, plot.box.right, len(values)), _down(plot, values)])


def _draw_guide(page: Page, plot: Plot, line: Array, name: str, spots: Array) -> None:
    """A dashed line to aim for, named where no rows are."""
    labeller, style = Labeller(page, plot.box, [], spots), page.small._replace(halo=page.theme.page)
    half, slope = page.width(name, style) / 2, np.divide(*(line[-1] - line[0])[::-1])
    along = line[0] + np.array([0.12, 0.88, 0.18, 0.82, 0.25, 0.75, 0.35, 0.65])[:, None] * (line[-1] - line[0])
    aside = np.array([0, 14 + abs(slope) * half])
    labeller.place(name, style, np.concatenate([along + way * aside for way in (1, -1, 1.4, -1.4)]), must_be_clear=True)
    page.line(line, page.theme.secondary, 1.3, DASHED, plot.box)
    page.overlay(labeller.paint)


def _draw_earlier_lines(page: Page, plot: Plot, run: DataRun, positions: Array, colour: str) -> None:
    """Faint lines where this one has been, evenly spaced along its way."""
    steps = np.unique(positions.astype(int))
    lines = np.array([fitted_line(plot, run.field(step)) for step in steps])
    travelled = np.cumsum(np.nan_to_num(np.abs(np.diff(lines[:, :, 1], axis=0, prepend=lines[:1, :, 1])).max(axis=1)))
    chosen = np.unique(travelled.searchsorted(np.linspace(0, travelled[-1], _EARLIER_LINES, endpoint=False)))
    faint = page.theme.tint(colour, 0.2)
    page.animate(lambda pen, k: pen.line(joined(lines[chosen[steps[chosen] < positions[k]]]), faint, 1, clip=plot.box))


def draw_fit(page: Page, plot: Plot, experiment: DataExperiment, run: DataRun, positions: Array, colour: str) -> None:
    """Over one feature: the fit, and a stick from it to each training row."""
    plane, problem, box = experiment.plane, experiment.problem, plot.box
    spots = plot.at(plane.points)
    count = min(_MOST_STICKS, max(40, int(box.width)))
    across, down = spots[evenly(len(plane.train), count if len(plane.train) <= count else count // 4)].T
    stick = page.theme.tint(page.theme.far, 0.7 if len(across) <= 120 else 0.5)
    is_line = run.field(0).flat

    def paint_sticks(pen: Pen, k: int) -> None:
        fit = np.interp(across, *fitted_line(plot, run.field_at(positions[k])).T).clip(box.top, box.bottom)
        pen.line(uprights(across, down, fit), stick, 1, clip=box)

    if is_line and len(experiment.runs) == 1:
        _draw_earlier_lines(page, plot, run, positions, colour)
    page.animate(paint_sticks)
    if is_line and problem and (best := problem.on_sample.minimum):
        _draw_guide(page, plot, fitted_line(plot, problem.field(best.params)), page.say("best fit"), spots)


def draw_predictions(page: Page, plot: Plot, runs: list[tuple[DataRun, Array, str]]) -> None:
    """With several features: a point for each row, for each (run, positions, colour), which the diagonal would hit."""
    plane, box, theme = runs[0][0].plane, plot.box, page.theme
    rows = evenly(len(plane.y), _MOST_MOVING_POINTS // len(runs))
    across, held_out = plot.across(plane.points[rows, 0]), rows >= len(plane.train)
    size = min(6.0, points.point_size(box, len(rows) * len(runs)))
    ends = np.array(plane.limits[0])
    _draw_guide(page, plot, plot.at(np.column_stack([ends, ends])), page.say("perfect"), plot.at(plane.points[rows]))

    def paint(pen: Pen, k: int) -> None:
        for run, positions, colour in runs:
            spots = np.column_stack([across, _down(plot, between(run.predictions, positions[k])[rows])]).round()
            pen.marks(spots[~held_out], points.solid(colour, "o", size - 1), box)
            pen.marks(spots[held_out], points.hollow(theme, colour, "o", size), box)

    page.animate(paint)
