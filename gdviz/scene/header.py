"""The title, the subtitle, the clock and the progress bar."""

from collections.abc import Sequence

from gdviz.scene.box import Box
from gdviz.scene.brush import Brush
from gdviz.scene.page import LINE, Page
from gdviz.scene.script import Clock


def flowed(page: Page, phrases: Sequence[str], room: float, most: int) -> list[str]:
    """Phrases on up to `most` lines. Those that find no room are left out."""
    lines: list[str] = []
    for phrase in filter(None, phrases):
        if lines and page.width(longer := f"{lines[-1]} · {phrase}", page.body) <= room:
            lines[-1] = longer
        elif len(lines) < most:
            lines.append(page.fit(phrase, page.body, room))
    return lines


def draw_header(page: Page, title: str, subtitle: Sequence[str], clock: Clock) -> Box:
    """Returns the room that is left for panels."""
    margin, largest = (16, 20) if page.compact else (28, 26)
    box = page.box.inset(margin, 0, margin, 12 if page.compact else 22)
    y = top = 23 if page.compact else 37
    digits = page.digits._replace(size=15 if page.compact else 18, bold=True)
    word = page.heading._replace(size=digits.size - 1 + page.compact)
    title_style = page.heading._replace(size=largest)
    clock_left = box.right - page.width(clock.readings, digits)
    named = page.width(title, title_style._replace(size=17)) + page.width(clock.word, word) + 30 < clock_left - margin
    if named or not page.compact:
        page.text(clock_left - 9, y + 1, clock.word, word, "right")
        clock_left -= page.width(clock.word, word) + 9
    room = clock_left - 18 - box.left
    while title_style.size > (16 if page.compact else 19) and page.width(title, title_style) > room:
        title_style = title_style._replace(size=title_style.size - 1)
    page.text(box.left, y, page.fit(title, title_style, room), title_style)
    y += 2 if page.compact else 8
    for line in flowed(page, subtitle, box.width, 1 if page.box.height < 450 else 2 if box.width > 600 else 3):
        y += LINE
        page.text(box.left, y, line, page.body)
    bar = box._replace(top=y + (15 if page.compact else 21), bottom=y + (18 if page.compact else 24))
    page.fill(bar.corners, page.theme.grid)

    def paint(brush: Brush, k: int) -> None:
        brush.text(box.right, top + 1, clock.readings[k], digits, "right")
        brush.fill(bar._replace(right=bar.left + bar.width * clock.progress[k]).corners, page.theme.ink)

    page.animate(paint)
    return box._replace(top=bar.bottom + (12 if page.compact else 21))
