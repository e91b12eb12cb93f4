"""A card with one large number, and a list of others to hold it against; and a tag for a plot's corner."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Pen

_PAD, _TOP = 15, 82


class Line(NamedTuple):
    name: str
    colour: str
    text: Callable[[int], str]


def draw_scorecard(page: Page, box: Box, lead: Callable[[int], tuple[str, str]], lines: Sequence[Line]) -> None:
    """`lead` gives the large number's name and text. Lines that find no room are left out, last first."""
    theme = page.theme
    page.fill(box.corners, theme.card)
    inner = box.inset(_PAD, 0, _PAD, 8)
    lines = lines[: max(0, int((inner.height - _TOP) // LINE))]
    pitch = min(28, (inner.height - _TOP) / max(1, len(lines)))
    heights = [inner.top + _TOP + pitch * (i + 0.5) for i in range(len(lines))]
    page.line([(inner.left, inner.top + _TOP - 5), (inner.right, inner.top + _TOP - 5)], theme.rule, 1)
    for line, y in zip(lines, heights):
        page.text(inner.left, y, page.fit(line.name, page.small, inner.width - 70), page.coloured(line.colour))
    styles = [page.coloured(line.colour)._replace(mono=True) for line in lines]
    large = page.digits._replace(size=34, bold=True)

    def paint(pen: Pen, k: int) -> None:
        name, text = lead(k)
        pen.text(inner.left, inner.top + 20, name, page.small)
        pen.text(inner.left, inner.top + 51, text, large)
        for line, style, y in zip(lines, styles, heights):
            pen.text(inner.right, y, line.text(k), style, "right")

    page.animate(paint)


def draw_tag(page: Page, box: Box, names: Sequence[str], figure: Callable[[int], str | None]) -> None:
    """A named figure in the top left of `box`, in the pictures that have one.

    It takes the first of `names` that fits beside it, or else goes under the last.
    """
    style = page.small._replace(colour=page.theme.page, bold=True)

    def paint(pen: Pen, k: int) -> None:
        if (text := figure(k)) is None:
            return
        beside = page.first_fitting([f"{name}: {text}" for name in names], style, box.width - 12)
        lines = [beside] if beside else [names[-1], text]
        tag = Box(box.left, box.top, box.left + page.width(lines, style) + 12, box.top + LINE * len(lines) + 2)
        pen.fill(tag.corners, page.theme.ink)
        for i, line in enumerate(lines):
            pen.text(tag.left + 6, tag.top + 1 + LINE * (i + 0.5), line, style)

    page.animate(paint)
