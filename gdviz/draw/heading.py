"""The heading over one of several racing plots: who it is, how it is set, and how it is doing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gdviz.draw.box import Box
from gdviz.draw.legend import Entry
from gdviz.draw.page import LINE, Page
from gdviz.draw.text import Style


class Value(NamedTuple):
    name: str
    text: Callable[[int], str]  # in each picture
    widest: str

    @classmethod
    def of(cls, name: str, texts: Sequence[str]) -> "Value":
        return cls(name, texts.__getitem__, max(texts, key=len))


def _draw_value(page: Page, box: Box, y: float, taken: float, value: Value, style: Style) -> bool:
    """A changing number at the right edge, with its name if there is room."""
    name, text, widest = value
    left = box.right - page.width(widest, style)
    if left < box.left + taken:
        return False
    page.text(left - 6, y, page.first_fitting([name], page.small, left - 6 - box.left - taken), page.small, "right")
    page.animate(lambda brush, k: brush.text(box.right, y, text(k), style, "right"))
    return True


def name_style(page: Page, width: float, colour: str | None = None) -> Style:
    return page.coloured(colour or page.theme.ink, bold=True)._replace(size=17 if width > 230 else 15)


def draw_name(page: Page, box: Box, entry: Entry, style: Style | None = None) -> float:
    """The mark and the name, on the box's first line. Returns the width that they take."""
    style, y = style or name_style(page, box.width, entry.colour), box.top + 10
    name = page.fit(entry.name, style, box.width - 19)
    page.marks([(box.left + 6, y)], entry.mark)
    page.text(box.left + 19, y, name, style)
    return 19 + page.width(name, style)


def draw_heading(
    page: Page,
    box: Box,
    entry: Entry,
    score: Value,
    details: Sequence[str],
    count: Value | None = None,
    longest: str = "",
) -> None:
    """The name and `score` on one line; if the box has a second, the first of `details` that fits.

    `count` goes on a third line, or beside that detail if there is room. Headings that are given the `longest` of
    their names are all arranged alike.
    """
    style = name_style(page, box.width, entry.colour)
    bold = page.digits._replace(bold=True)
    # The name gives up its weight if that lets it stand whole, or beside the score.
    rooms = (box.width - 19, box.width - 19 - 6 - page.width(score.widest, bold))
    thin, thick = (page.width([entry.name, longest], style._replace(bold=weight)) for weight in (False, True))
    style = style._replace(bold=not any(thin <= room < thick for room in rooms) and thick <= rooms[0])
    y = box.top + 10
    taken = draw_name(page, box, entry, style)
    if box.height >= 2 * LINE:  # the score has a second line to go to
        taken = max(taken, 19 + page.width(longest, style))
    scored = _draw_value(page, box, y, taken + 6, score, bold)
    if box.height >= 2 * LINE:
        room = box.width if scored else box.width - page.width(score.widest, bold) - 8
        detail = page.first_fitting(details, page.small, room)
        page.text(box.left, y + LINE, detail, page.small)
        taken = page.width(detail, page.small) + 8
        if not scored:
            _draw_value(page, box, y + LINE, taken, score, bold)
        if count:
            counted = page.width(count.name, page.small) + 6 + page.width(count.widest, page.digits)
            if box.height >= 3 * LINE:
                _draw_value(
                    page,
                    box._replace(right=min(box.right, box.left + counted + 1)),
                    y + 2 * LINE,
                    0,
                    count,
                    page.digits,
                )
            elif scored and taken + counted <= box.width:
                _draw_value(page, box, y + LINE, taken, count, page.digits)
