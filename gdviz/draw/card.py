"""A card of numbers that change: an equation, named values in one column or two, then a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from gdviz.draw.box import Box
from gdviz.draw.legend import Entry
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.text import Style

_PAD, _ROW, _COLUMN_GAP, _MARK_ROOM, _SPACE = 14, 24, 10, 19, 7
Reading = Sequence[str]  # a text for each picture
Equation = Sequence[tuple[str, Reading]]  # words that stay, each with the number that follows it


@dataclass(frozen=True)
class Card:
    page: Page
    values: Mapping[str, Reading] = field(default_factory=dict)
    headings: Sequence[str] = ()
    rows: Sequence[tuple[Entry, Sequence[Reading]]] = ()
    equation: Equation = ()
    columns: int = 2

    @property
    def _lines(self) -> int:
        return math.ceil(len(self.values) / self.columns)

    @property
    def _bold(self) -> Style:
        return self.page.digits._replace(bold=True)

    @property
    def _words(self) -> Style:
        return self.page.body._replace(colour=self.page.theme.ink)

    def _equation_widths(self) -> list[float]:
        """Of its words and its numbers in turn, each with the space after it."""
        styled = (pair for words, number in self.equation for pair in ((words, self._words), (number, self._bold)))
        return [self.page.width(texts, style) + _SPACE for texts, style in styled]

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
        equation = sum(self._equation_widths()) - _SPACE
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
        moving: list[tuple[float, float, Reading, Style]] = []
        if self.equation:
            top, inner = inner.split_top(_ROW + 14)
            starts = list(accumulate(self._equation_widths(), initial=top.left))
            for (words, number), start, end in zip(self.equation, starts[::2], starts[2::2]):
                page.text(start, top.top + _ROW / 2, words, self._words)
                moving.append((end - _SPACE, top.top + _ROW / 2, number, self._bold))
            page.line([(top.left, top.bottom - 7), (top.right, top.bottom - 7)], theme.rule, 1)
        left, right = self._pair_widths()
        divide = inner.left + left + min(inner.width - left - right - 18, max(0, (inner.width - 22) / 2 - left))
        half, divide = self._lines, divide if self.columns == 2 else inner.right
        for i, (name, texts) in enumerate(self.values.items()):
            y = inner.top + _ROW * (i % half + 0.5)
            page.text(inner.left if i < half else divide + (18 if inner.width < 500 else 60), y, name, page.small)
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
