"""A notice across a plot, from some picture on."""

from collections.abc import Sequence

from gdviz.draw.box import Box
from gdviz.draw.page import Page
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
