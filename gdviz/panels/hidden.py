"""The rows and a grid as the last hidden layer sees them: the plane, bent until a line can do the rest."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, evenly, padded_range
from gdviz.draw import points
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.plot import Plot, Scale, framed
from gdviz.options.settings import Look
from gdviz.panels.data.fits import FIT_WIDTH, fitted_line
from gdviz.panels.data.regions import paint_regions
from gdviz.panels.neurons import network_run, params_at, sample_positions
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.projection import Field, principal_plane
from gdviz.solver.runs import ModelRun

_MOST_POINTS = 800
_LINES, _POINTS_A_LINE = 9, 8 * 8 + 1  # of the grid, each way


class _Seen(NamedTuple):
    rows: Array  # (rows, 2)
    grid: Array  # lines, with breaks
    w: Array  # the last layer, over the two axes
    b: Array


class _View:
    """Two directions among the last hidden layer's neurons.

    With over two neurons they are those that the last layer reads at each step, so that the boundary of up to three
    classes is exact. One output reads only one; the other is then the one in which the rows end up most spread.
    """

    def __init__(self, run: ModelRun, last: Array) -> None:
        plane, self._model = run.plane, run.problem.model
        self.chosen = evenly(len(plane.train), _MOST_POINTS)
        shape = (1, _POINTS_A_LINE) if plane.width == 1 else (_POINTS_A_LINE,) * 2
        sheet = plane.sheet(shape).reshape(*shape, -1)
        stride = (_POINTS_A_LINE - 1) // (_LINES - 1)
        lines = sheet if plane.width == 1 else np.concatenate([sheet[::stride], sheet.swapaxes(0, 1)[::stride]])
        self._X = run.problem.terms(np.concatenate([plane.train.X[self.chosen], lines.reshape(-1, plane.width)]))
        self.neurons, self.is_number = self._model.sizes[-2], not plane.classes
        self._heights = plane.train.y[self.chosen] if self.is_number else None
        w = self._last_layer(last)[0]
        self._contrasts = np.linalg.svd(w - w.mean(axis=0))[0][:, :2].T if len(w) > 1 else np.eye(1)
        self._spread = np.empty((0, self.neurons))
        if self.neurons > 2 and len(w) == 1:
            rows = self._outputs(last)[: len(self.chosen)]
            rest = rows - np.outer(rows @ w[0], w[0]) / (w[0] @ w[0] or 1)
            self._spread = principal_plane(rest - rest.mean(axis=0))[0][:1]

    def _outputs(self, params: Array) -> Array:
        return np.nan_to_num(self._model.outputs_by_layer(params, self._X)[-2].T).clip(-1e15, 1e15)

    def _last_layer(self, params: Array) -> tuple[Array, Array]:
        w, b = self._model.layers(params)[-1]
        return (w[1:] - w[:1], b[1:] - b[:1]) if len(w) == 2 else (w, b)

    @np.errstate(all="ignore")
    def at(self, params: Array) -> _Seen:
        outputs, (w, b), axes = self._outputs(params), self._last_layer(params), np.eye(2, self.neurons)
        if self.neurons > (1 if self.is_number else 2):
            directions, triangle = np.linalg.qr(np.concatenate([self._contrasts @ w, self._spread]).T)
            axes[: directions.shape[1]] = (directions * np.where(triangle.diagonal() < 0, -1, 1)).T
        axes[1] *= not self.is_number
        rows, grid = np.split(outputs @ axes.T, [len(self.chosen)])
        unseen = outputs[: len(rows)].mean(axis=0) - rows.mean(axis=0) @ axes
        if self._heights is not None:
            rows[:, 1], grid = self._heights, grid[:0]
        elif self.neurons == 1:  # spread out, so that each row can be seen
            rows[:, 1] = np.random.RandomState(0).uniform(-1, 1, len(rows))
        lines = np.pad(grid.reshape(-1, _POINTS_A_LINE, 2), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        return _Seen(rows, lines.reshape(-1, 2), w @ axes.T, b + w @ unseen)


def _scale(values: Array, is_live: bool) -> Scale:
    low, high = padded_range(values, 0.08)
    if not is_live:
        return Scale(low, high)
    reach = 2.0 ** math.ceil(math.log2(max(abs(low), abs(high), 1)))  # so that it grows in a few jumps
    return Scale(-reach, reach)


def _field(run: ModelRun, plot: Plot, seen: _Seen) -> Field:
    side = 48 if run.plane.classes > 2 else 2
    x, y = np.meshgrid(np.linspace(*plot.x[:2], side), np.linspace(*plot.y[:2], side if run.plane.classes else 1))
    scores = run.problem.as_shown(seen.w @ [x.ravel(), y.ravel()] + seen.b[:, None])
    return Field(scores.reshape(-1, *x.shape), True, run.margin)


def _draw(page: Page, run: ModelRun, timeline: Timeline, box: Box) -> None:
    say, theme, plane, positions = page.say, page.theme, run.plane, timeline.positions[0]
    sampled = sample_positions(run, positions, 25)
    view = _View(run, params_at(run, sampled[-1]))
    visited = np.concatenate([view.at(params_at(run, at)).rows for at in sampled])
    x, y = (_scale(values, timeline.is_live) for values in visited.T)
    names, details = [say("Neuron {n}", n=n) for n in (1, 2)], []
    if view.neurons > (1 if view.is_number else 2):
        names = [say("Direction {n}", n=n) for n in (1, 2)]
        details = [say("its {n} neurons, projected", n=view.neurons), say("projected")]
    if view.is_number:
        y, names[1] = Scale(*plane.limits[1]), plane.dataset.label_name(say)
    elif view.neurons == 1:
        y, names[1] = y._replace(least=y.high), ""
    box = page.caption(box, say("The last hidden layer"), *details)
    plot = framed(page, box, x, y, names)
    page.fill(plot.box.corners, theme.card)
    size, owners = points.point_size(plot.box, 2 * len(view.chosen)), plane.train.strata[view.chosen]
    marks = {owner: points.solid(*theme.class_look(owner), size - 1) for owner in np.unique(owners).tolist()}

    def paint(pen: Pen, k: int) -> None:
        seen = view.at(params_at(run, positions[k]))
        if plane.classes:
            paint_regions(pen, _field(run, plot, seen), plot.box, theme, 2)
        pen.line(plot.at(seen.grid).clip(-1e4, 1e4), theme.tint(theme.ink, 0.4), 0.8, clip=plot.box)
        for owner, mark in marks.items():
            pen.marks(plot.at(seen.rows[owners == owner]).clip(-1e4, 1e4).round(), mark, plot.box)
        if not plane.classes:
            pen.line(fitted_line(plot, _field(run, plot, seen)), theme.accent, FIT_WIDTH, clip=plot.box)

    page.animate(paint)


def slot(page: Page, experiment: object, timeline: Timeline, settings: Look) -> Slot:
    run = network_run(experiment, "hidden", fewest_layers=2)
    return Slot(partial(_draw, page, run, timeline), Span(260, 5), Span(220, 4), "hidden")
