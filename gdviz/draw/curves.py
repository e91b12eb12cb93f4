"""Curves that grow with the clock, each labelled at its head."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, between
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.plot import Plot
from gdviz.draw.points import solid
from gdviz.draw.text import Style
from gdviz.draw.theme import see_through

_LABEL_PITCH = 18
_LEADER = 20
_BAND_OPACITY = 0.18


class Curve(NamedTuple):
    x: Array
    y: Array
    at: Array  # the index of the head in each picture, with a fraction while it glides
    colour: str
    shape: str  # of its head; with none, it has no label either
    labels: Sequence[str] = ()  # the head's label in each picture
    style: Style | None = None
    dashes: Sequence[float] = ()
    filled: bool = False
    band: Array | None = None  # a row of lows and a row of highs


def label_room(page: Page, curves: Sequence[Curve]) -> float:
    """The margin that keeps labels on the page when the heads reach the right edge."""
    widths = [page.width(list(set(curve.labels)), curve.style) for curve in curves if curve.style and curve.labels]
    return max(widths) + (_LEADER if len(curves) > 1 else 11) + 1 if widths else 8


def apart(wanted: Sequence[float], top: float, bottom: float) -> list[float]:
    """Heights as near the wanted ones as keeps labels from touching."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    groups: list[list[float]] = []  # each holds where its members would like the first label of all to be
    for rank, i in enumerate(order):
        groups.append([wanted[i] - rank * _LABEL_PITCH])
        while len(groups) > 1 and sum(groups[-2]) / len(groups[-2]) > sum(groups[-1]) / len(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    lowest = bottom - (len(wanted) - 1) * _LABEL_PITCH
    firsts = [min(max(sum(group) / len(group), top), lowest) for group in groups for _ in group]
    heights = {i: first + rank * _LABEL_PITCH for rank, (i, first) in enumerate(zip(order, firsts))}
    return [heights[i] for i in range(len(wanted))]


def _outline(points: Array) -> Array:
    """The indices that keep a curve's look: the first, lowest, highest and last point in each pixel column."""
    starts = np.flatnonzero(np.diff(points[:, 0].astype(int), prepend=-1))
    by_height = np.lexsort((points[:, 1], points[:, 0].astype(int)))
    ends = np.append(starts[1:], len(points)) - 1
    return np.unique(np.concatenate([[0], ends, by_height[starts], by_height[ends]]))


def _band_edges(plot: Plot, x: Array, band: Array) -> tuple[Array, Array, Array]:
    """About a point for every other pixel: their indices, and the low and the high edge on the page."""
    indices = np.union1d(np.unique(plot.across(x) // 2, return_index=True)[1], [len(x) - 1])
    low, high = (plot.at(np.column_stack([x, edge])[indices]).clip(-1e4, 1e4) for edge in band)
    return indices, low, high


def draw_curves(page: Page, plot: Plot, curves: Sequence[Curve], lowest_label: float | None = None) -> None:
    theme, box = page.theme, plot.box
    headed = [curve for curve in curves if curve.shape]
    alone = len(headed) == 1
    paths = [plot.at(np.column_stack([curve.x, curve.y])) for curve in curves]
    for path in paths:  # far enough out to keep a line's slope, near enough to draw
        path[:, 1] = np.nan_to_num(path[:, 1], nan=-1e4).clip(-1e4, 1e4)
    outlines = [_outline(path) for path in paths]
    bottom = min(lowest_label or box.bottom, box.bottom - 7)
    labelled = (len(headed) - 1) * _LABEL_PITCH <= bottom - box.top
    clip = box.inset(left=-2, top=-2, right=-2)

    bands = [(curve, *_band_edges(plot, curve.x, curve.band)) for curve in curves if curve.band is not None]

    def paint(pen: Pen, k: int) -> None:
        heads = []
        for curve, indices, low, high in bands:
            end = indices.searchsorted(curve.at[k], side="right")
            pen.fill(np.concatenate([low[:end], high[:end][::-1]]), see_through(curve.colour, _BAND_OPACITY), box)
        for curve, path, outline in zip(curves, paths, outlines):
            head = curve.at[k]
            points = np.vstack([path[outline[: outline.searchsorted(head)]], between(path.__getitem__, head)])
            x, y = points[-1].tolist()
            if curve.filled:
                area = np.concatenate([points, [(x, box.bottom), (points[0, 0], box.bottom)]])
                pen.fill(area, theme.tint(curve.colour, 0.11), box)
            pen.line(points, curve.colour, 2.2 if len(curves) < 5 else 1.8, curve.dashes, clip)
            if curve.shape:
                heads.append((x, min(max(y, box.top), box.bottom)))
        column = max(x for x, _ in heads) + (11 if alone else _LEADER)
        for curve, (x, y), height in zip(headed, heads, apart([y for _, y in heads], box.top, bottom)):
            if labelled and curve.style and curve.labels:
                if not alone and not curve.style.mono:  # before a number it would read as a minus
                    pen.line(
                        [(max(x + 7, column - 13), y if x > column - 40 else height), (column - 3, height)],
                        curve.colour,
                        1,
                    )
                plate = Box(column - 2, height - 8, column + page.width(curve.labels[k], curve.style) + 3, height + 8)
                pen.fill(plate.corners, theme.page)  # or a grid line would strike the label through
                pen.text(column, height, curve.labels[k], curve.style)
        for curve, head in zip(headed, heads):
            mark = solid(curve.colour, curve.shape, 12, theme.page, 1.2)
            pen.marks(
                [head], mark if head[1] > box.top else Mark("^", 10, theme.page, curve.colour, 1.8)
            )  # it has left

    page.animate(paint)
