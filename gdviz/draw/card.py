"""A card of numbers that change: an equation, named values in one column or two, then a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gdviz.draw.box import Box
from gdviz.draw.legend import Entry
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.text import Style

_PAD, _ROW, _COLUMN_GAP, _MARK_ROOM = 14, 24, 10, 19
Reading = Sequence[str]  # a text for each picture


@dataclass(frozen=True)
class Card:
    page: Page
    values: Mapping[str, Reading] = field(default_factory=dict)
    headings: Sequence[str] = ()
    rows: Sequence[tuple[Entry, Sequence[Reading]]] = ()
    equation: Reading = ()
    columns: int = 2

    @property
    def _lines(self) -> int:
        return math.ceil(len(self.values) / self.columns)

    @property
    def _bold(self) -> Style:
        return self.page.digits._replace(bold=True)

    def _column_widths(self) -> list[float]:
        page = self.page
        return [
            max(page.width(heading, page.small), *(page.width(cells[i], page.digits) for _, cells in self.rows))
            + _COLUMN_GAP
            for i, heading in enumerate(self.headings)
        ]

    def _pair_widths(self) -> tuple[float, float]:
        """Of the left and right columns of named values; the first ones go on the left."""
        page = self.page
        widths = [
            page.width(name, page.small) + 10 + page.width(texts, self._bold) for name, texts in self.values.items()
        ]
        return max(widths[: self._lines], default=0), max(widths[self._lines :], default=0)

    def width(self, names: float) -> float:
        """What it needs, with up to `names` pixels for the names of its rows."""
        longest = self.page.width([entry.name for entry, _ in self.rows], self.page.small)
        table = _MARK_ROOM + min(longest, names) + sum(self._column_widths())
        equation = self.page.width(self.equation, self._bold)
        return 2 * _PAD + math.ceil(max(table, equation, sum(self._pair_widths()) + 18)) + 1

    @property
    def height(self) -> int:
        height = 20 + _ROW * self._lines + (_ROW + 14 if self.equation else 0)
        return height + _ROW * (len(self.rows) + 1) + (14 if self.values else 0) if self.rows else height

    def draw(self, box: Box) -> None:
        page, theme = self.page, self.page.theme
        box = box.split_top(self.height)[0]
        page.fill(box.corners, theme.card)
        inner = box.inset(_PAD, 10, _PAD, 10)
        if self.equation:
            top, inner = inner.split_top(_ROW + 14)
            page.animate(lambda brush, k: brush.text(top.left, top.top + _ROW / 2, self.equation[k], self._bold))
            page.line([(top.left, top.bottom - 7), (top.right, top.bottom - 7)], theme.rule, 1)
        moving: list[tuple[float, float, Reading, Style]] = []
        left, right = self._pair_widths()
        divide = inner.left + left + min(inner.width - left - right - 18, max(0, (inner.width - 22) / 2 - left))
        half, divide = self._lines, divide if self.columns == 2 else inner.right
        for i, (name, texts) in enumerate(self.values.items()):
            y = inner.top + _ROW * (i % half + 0.5)
            page.text(inner.left if i < half else divide + 18, y, name, page.small)
            moving.append((divide if i < half else inner.right, y, texts, self._bold))
        y = inner.top + _ROW * half
        if self.values and self.rows:
            page.line([(inner.left, y + 8), (inner.right, y + 8)], theme.rule, 1)
            y += 14
        widths = self._column_widths()
        room = inner.width - _MARK_ROOM - sum(widths)
        names = page.fit_all([entry.name for entry, _ in self.rows], page.small, room)
        spare = min(16, max(0, room - page.width(names, page.small)) // max(1, len(widths)))
        edges = [inner.right - sum(widths[i + 1 :]) - spare * len(widths[i + 1 :]) for i in range(len(widths))]
        for heading, edge in zip(self.headings, edges):
            page.text(edge, y + _ROW / 2, heading, page.small, "right")
        for (entry, cells), name in zip(self.rows, names):
            y += _ROW
            page.marks([(inner.left + 6, y + _ROW / 2)], entry.mark)
            page.text(inner.left + _MARK_ROOM, y + _ROW / 2, name, page.coloured(entry.colour or theme.ink))
            moving += [(edge, y + _ROW / 2, texts, page.digits) for edge, texts in zip(edges, cells)]

        def paint(pen: Pen, k: int) -> None:
            for x, y, texts, style in moving:
                pen.text(x, y, texts[k], style, "right")

        page.animate(paint)
