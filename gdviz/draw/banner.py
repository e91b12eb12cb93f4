"""Notices on a plot, in the pictures that have them."""

from collections.abc import Callable, Sequence

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Pen


def draw_banner(page: Page, box: Box, wordings: Sequence[str], shown: Sequence[bool]) -> None:
    style = page.small._replace(colour=page.theme.page, bold=True)
    text = page.first_fitting(wordings, style, box.width - 8) or "×"
    half = min(page.width(text, style) / 2 + 10, box.width / 2)
    plate = Box(box.center - half, box.top, box.center + half, box.top + 26)

    def paint(pen: Pen, k: int) -> None:
        if shown[k]:
            pen.fill(plate.corners, page.theme.ink)
            pen.text(plate.center, plate.middle, text, style, "center")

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
