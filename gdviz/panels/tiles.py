"""A small plot for each run, with shared axes."""

import math
from collections.abc import Iterator, Sequence

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.plot import NO_TICKS, Plot, Scale, gutter, name_axes, x_ticks, y_ticks

_GAP = 20


def tile_shape(count: int, box: Box) -> tuple[int, int]:
    """The rows and columns that give the plots most room."""

    def room(columns: int) -> float:
        width, height = box.width / columns - _GAP, box.height / math.ceil(count / columns) - 2 * LINE
        return min(width / 1.25, height) if width > 110 else width - 1000

    columns = max(range(1, count + 1), key=room)
    return math.ceil(count / columns), columns


def tiled(
    page: Page, box: Box, count: int, scales: tuple[Scale, Scale], names: Sequence[str], lines: int = 2
) -> Iterator[tuple[Box, Plot]]:
    """For each run, the room for a heading of up to `lines` lines, and its plot."""
    (x, y), (rows, columns), (x_name, y_name) = scales, tile_shape(count, box), names
    lines = max(1, min(lines, int(box.height / rows / 50)))
    heading = lines * LINE + (3 if lines > 1 else 0)
    cells, xs, ys = box.grid(rows, columns, 12, 4), NO_TICKS, NO_TICKS
    if box.height / rows > 88 + heading and box.width / columns > 150:
        inner = box.inset(bottom=(2 if x_name else 1) * LINE + 3)
        ys = y_ticks(y, (inner.height + 12) // rows - 12 - heading)
        inner = inner.inset(left=gutter(page, ys) + (LINE + 2 if y_name else 0))
        cells = inner.grid(rows, columns, _GAP, 12)
        xs = x_ticks(page, x, cells[0].width, overhang=3)
        name_axes(page, box, inner, x_name, y_name)
    for which, cell in enumerate(cells[:count]):
        top, cell = cell.split_top(heading)
        lowest, leftmost = which + columns >= count, which % columns == 0
        yield top, Plot(cell, x, y).draw_axes(page, xs if lowest else NO_TICKS, ys if leftmost else NO_TICKS)
