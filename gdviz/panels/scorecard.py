"""A card with one large number, and a list of others to hold it against."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gdviz.scene.box import Box
from gdviz.scene.page import LINE, Page
from gdviz.scene.pen import Pen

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
