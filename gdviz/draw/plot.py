"""An Axes with ticks that were measured to fit, and a quick way from its data to the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from gdviz.arrays import padded_range
from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.wording.numbers import brief, loss_label, tick_labels

TICK_ROOM = 8  # from an axis to its labels
_LOG_STEPS = ((1, 2, 5), (1, 3), (1,))


class Scale(NamedTuple):
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks only at whole numbers
    least: float = -math.inf  # no ticks below this, where a probability's axis goes on under 0
    names: tuple[str, ...] = ()  # for the whole numbers from 0, in place of their digits

    @classmethod
    def around(cls, values: Any, margin: float = 0.06) -> "Scale":
        return cls(*padded_range(values, margin))

    def share(self, values: Any) -> Any:
        """0 at the low end and 1 at the high end."""
        values = np.clip(values, -1e200, 1e200)  # a runaway is far off the plot either way
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def value(self, share: Any) -> Any:
        return self.low * (self.high / self.low) ** share if self.log else self.low + share * (self.high - self.low)


class Ticks(NamedTuple):
    values: tuple[float, ...]
    labels: tuple[str, ...]


NO_TICKS = Ticks((), ())


@lru_cache(maxsize=256)
def round_ticks(scale: Scale, most: int) -> Ticks:
    """At most `most` round values on the scale."""
    if scale.log and scale.high > 3 * scale.low:
        decades = range(math.floor(math.log10(scale.low)), math.ceil(math.log10(scale.high)) + 1)
        for steps in _LOG_STEPS:
            values = [v for d in decades for step in steps if scale.low <= (v := step * 10.0**d) <= scale.high]
            values = [value for value in values if value >= scale.least]
            if len(values) <= most:
                break
        values = values[:: -math.ceil(len(values) / most) or 1]
        return Ticks(tuple(values), tuple(map(loss_label, values)))
    for bins in range(most + 1, 0, -1):
        found = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=scale.whole, min_n_ticks=1).tick_values(*scale[:2])
        values = [float(value) for value in found if -1e-9 <= scale.share(value) <= 1 + 1e-9]
        values = [value for value in values if value >= scale.least]
        if len(values) <= most:
            break
    labels = [scale.names[int(value)] for value in values] if scale.names else tick_labels(values)
    if scale[:2] == (0, 1) and not scale.names:  # a rate, whose ends are worth naming and must fit at the edges
        labels = [brief(value) for value in values]
    return Ticks(tuple(values), tuple(labels))


def y_ticks(scale: Scale, height: float) -> Ticks:
    for most in range(min(8, max(2, int(height / 56) + 2)), 0, -1):
        ticks = round_ticks(scale, most)
        if all(abs(b - a) * height >= 20 for a, b in pairwise(scale.share(ticks.values))):
            return ticks
    return NO_TICKS


def x_ticks(page: Page, scale: Scale, width: float, overhang: float = 12) -> Ticks:
    """Labels that keep apart, and reach no more than `overhang` past either end of the axis."""
    for most in range(min(8, max(2, int(width / 40) + 1)), 0, -1):
        spans = []
        for value, label in sorted(zip(*round_ticks(scale, most))):
            at, half = width * float(scale.share(value)), page.width(label, page.small) / 2
            if at - half >= -min(overhang, 20 if scale.names else 8) and at + half <= width + overhang:
                spans.append((at - half, at + half, value, label))
        if all(b[0] - a[1] >= (9 if scale.log else 14) for a, b in pairwise(spans)):
            return Ticks(tuple(span[2] for span in spans), tuple(span[3] for span in spans))
    return NO_TICKS


def gutter(page: Page, ticks: Ticks) -> int:
    """The room that y ticks need."""
    return math.ceil(page.width(ticks.labels, page.small)) + TICK_ROOM + 1 if ticks.labels else 0


@dataclass(frozen=True)
class Plot:
    box: Box
    x: Scale
    y: Scale

    def across(self, x: Any) -> Any:
        return self.box.left + self.x.share(x) * self.box.width

    def down(self, y: Any) -> Any:
        return self.box.bottom - self.y.share(y) * self.box.height

    def at(self, points: Any) -> Any:
        """Rows of (x, y) in data, on the page."""
        points = np.asarray(points)
        return np.column_stack([self.across(points[:, 0]), self.down(points[:, 1])])

    def data_at(self, x: float, y: float) -> tuple[float, float]:
        box = self.box
        return self.x.value((x - box.left) / box.width), self.y.value((box.bottom - y) / box.height)

    def draw_axes(self, page: Page, xs: Ticks, ys: Ticks, grid: bool = False, pad: float = 5) -> "Plot":
        """With `grid`, a chart's level lines and floor; without, only ticks around a filled area."""
        page.build(_make_axes, self, xs, ys, grid, pad)
        return self


def _make_axes(page: Page, plot: Plot, xs: Ticks, ys: Ticks, grid: bool, pad: float) -> None:
    axes = page.axes(plot.box)
    axes.spines["left"].set_visible(False)
    axes.spines["bottom"].set_visible(grid)
    for scale, set_scale in ((plot.x, axes.set_xscale), (plot.y, axes.set_yscale)):
        if scale.log:
            set_scale("log")
            axes.minorticks_off()
    if grid:
        axes.tick_params("y", length=0, pad=TICK_ROOM, gridOn=True)
    axes.tick_params("x", pad=pad)
    for axis, ticks in ((axes.xaxis, xs), (axes.yaxis, ys)):
        axis.set_ticks(*ticks)
        axis.set_visible(bool(ticks.values))
    axes.set_xlim(*plot.x[:2])
    axes.set_ylim(*plot.y[:2])


def name_axes(page: Page, outer: Box, inner: Box, x_name: str = "", y_name: str = "") -> None:
    """Axis names along the bottom and left edges of `outer`, as near the middle of `inner` as they have room to be."""
    x_name = page.fit(x_name, page.body, outer.width - (LINE if y_name else 0))
    across = min(inner.center, outer.right - page.width(x_name, page.body) / 2)
    page.text(across, outer.bottom - 10, x_name, page.body, "center")
    y_name = page.fit(y_name, page.body, outer.bottom - inner.top + 4)
    down = max(inner.middle, inner.top - 4 + page.width(y_name, page.body) / 2)
    page.text(outer.left + 8, down, y_name, page.body, "center", rotation=90)


def _inside_frame(page: Page, box: Box, y: Scale, names: Sequence[str], spare: float = 0) -> tuple[Box, Ticks]:
    x_name, y_name = names
    inner = box.inset(bottom=2 * LINE + 3 if x_name else LINE + 3, right=spare)
    ys = y_ticks(y, inner.height)
    return inner.inset(left=gutter(page, ys) + (LINE + 2 if y_name else 0)), ys


def equal_scales(page: Page, box: Box, x: Scale, y: Scale, names: Sequence[str]) -> tuple[Scale, Scale]:
    """The scales, with one widened so that a unit is as long across as up in the plot that `framed` makes."""
    wide_x, wide_y = x, y
    for _ in range(3):  # the ticks decide the room, and the room decides the ticks
        inner = _inside_frame(page, box, wide_y, names)[0]
        sides = max(1, inner.width), max(1, inner.height)
        unit = max((scale.high - scale.low) / side for scale, side in zip((x, y), sides))
        wide_x, wide_y = (
            Scale(scale.value(0.5) - unit * side / 2, scale.value(0.5) + unit * side / 2)
            for scale, side in zip((x, y), sides)
        )
    return wide_x, wide_y


def framed(
    page: Page, box: Box, x: Scale, y: Scale, names: Sequence[str] = ("", ""), grid: bool = False, spare: float = 0
) -> Plot:
    """A plot that fills `box` with its ticks and axis names, leaving `spare` pixels on its right."""
    inner, ys = _inside_frame(page, box, y, names, spare)
    name_axes(page, box, inner, *names)
    return Plot(inner, x, y).draw_axes(page, x_ticks(page, x, inner.width, 12 + spare), ys, grid)
