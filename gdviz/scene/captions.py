"""The band along the foot of a picture in which captions appear."""

from collections.abc import Iterable, Mapping

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.draw.style import styled
from gdviz.draw.text import Style, width_of
from gdviz.draw.theme import Theme
from gdviz.draw.wrapping import wrapped

_PAD, _GAP, _MARGINS = 8, 10, 56


def _style(theme: Theme, width: float) -> Style:
    return Style(20 if width >= 700 else 16, theme.page, fonts=theme.fonts)


def _lines(text: str, style: Style, width: float, dpi: float) -> list[str]:
    return wrapped(text, lambda line: width_of(line, style, dpi) <= width - 2 * _PAD - 8)


def _height(lines: int, style: Style) -> int:
    return round(1.4 * style.size) * lines + 2 * _PAD


def room_for_captions(texts: Iterable[str], theme: Theme, page_width: float) -> int:
    """What they add to the height of a page."""
    style = _style(theme, page_width)
    with styled(theme):
        counts = [len(_lines(text, style, page_width - _MARGINS, 72)) for text in texts]
    return _height(max(counts), style) + _GAP if counts else 0


def draw_captions(page: Page, box: Box, captions: Mapping[int, str]) -> Box:
    """By picture. The band is as high as the longest needs, in every picture. Returns the room above it."""
    if not captions:
        return box
    style = _style(page.theme, page.box.width)
    lines = {picture: _lines(text, style, box.width, page.dpi) for picture, text in captions.items()}
    page.width([line for some in lines.values() for line in some], style)  # so that missing letters are noticed
    box, band = box.split_bottom(_height(max(map(len, lines.values())), style), _GAP)

    def paint(pen: Pen, k: int) -> None:
        if k in lines:
            pen.fill(band.corners, page.theme.ink)
            for i, line in enumerate(lines[k]):
                pen.text(
                    band.center,
                    band.middle + round(1.4 * style.size) * (i - (len(lines[k]) - 1) / 2),
                    line,
                    style,
                    "center",
                )

    page.animate(paint)
    return box
