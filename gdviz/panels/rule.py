"""An optimizer's update rule."""

from collections.abc import Sequence

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.errors import InputError, quoted

_LINE = 31


def rule_height(lines: Sequence[str]) -> int:
    return 24 + _LINE * len(lines)


def draw_rule(page: Page, box: Box, lines: Sequence[str], *details: str) -> None:
    box = page.caption(box, page.say("Update rule"), *details)
    style = page.body._replace(colour=page.theme.ink, size=19)
    try:
        widest = max(page.width(line, style, math=line.count("$") > 1) for line in lines)
    except ValueError:
        raise InputError(f"The optimizer's rule is not valid mathtext: {quoted(lines)}.") from None
    style = style._replace(size=min(style.size, int(style.size * (box.width - 4) / widest)))
    for i, line in enumerate(lines):
        page.text(box.left, box.top + _LINE * i + 10, line, style, parse_math=True)
