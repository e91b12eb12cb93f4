"""A key: marks and their names, flowing over as many lines as they are allowed."""

from collections.abc import Sequence
from typing import NamedTuple

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Mark
from gdviz.draw.points import solid

_MARK_ROOM, _GAP = 21, 18


class Entry(NamedTuple):
    name: str
    mark: Mark
    colour: str | None = None  # of the name


def class_entries(page: Page, names: Sequence[str]) -> list[Entry]:
    looks = map(page.theme.class_look, range(len(names)))
    return [Entry(name, solid(colour, shape, 11), colour) for name, (colour, shape) in zip(names, looks)]


class Legend:
    """Long names are cut until all fit; if that is not enough, the last ones give way to a count."""

    def __init__(self, page: Page, entries: Sequence[Entry], width: float, most_lines: int = 1) -> None:
        self._page = page
        for room in (width - _MARK_ROOM, 260, 200, 160, 130, 105, 85, 68):
            names = page.fit_all([entry.name for entry in entries], page.small, min(room, width - _MARK_ROOM))
            self._placed = self._flow([entry._replace(name=name) for entry, name in zip(entries, names)], width)
            self.whole = self.lines <= most_lines and names == [entry.name for entry in entries]
            if self.lines <= most_lines:
                return
        kept = [entry for _, line, entry in self._placed if line < most_lines]
        while kept and self.lines > most_lines:
            kept.pop()
            self._placed = self._flow([*kept, Entry(f"+{len(entries) - len(kept)}", Mark("", 0, None))], width)

    def _flow(self, entries: Sequence[Entry], width: float) -> list[tuple[float, int, Entry]]:
        placed, x, line = [], 0.0, 0
        self.width = 0.0
        for entry in entries:
            needed = _MARK_ROOM + self._page.width(entry.name, self._page.small)
            if x and x + needed > width:
                x, line = 0, line + 1
            placed.append((x, line, entry))
            self.width = max(self.width, x + needed)
            x += needed + _GAP
        return placed

    @property
    def lines(self) -> int:
        return self._placed[-1][1] + 1 if self._placed else 0

    @property
    def height(self) -> int:
        return LINE * self.lines

    def draw(self, box: Box) -> None:
        page = self._page
        for x, line, (name, mark, colour) in self._placed:
            y = box.top + LINE * (line + 0.5)
            if mark.size:
                page.marks([(box.left + x + 7, y)], mark)
            page.text(box.left + x + _MARK_ROOM, y, name, page.coloured(colour) if colour else page.small)
