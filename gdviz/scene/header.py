"""The title, the subtitle, the clock and the progress bar."""

from collections.abc import Sequence

from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.page import LINE, Page
from gdviz.draw.wrapping import wrapped
from gdviz.scene.timeline import Timeline


def _broken(page: Page, phrase: str, rooms: Sequence[float]) -> list[str]:
    """A phrase on as many of these lines as it needs. The last is cut if they are too few."""
    first = wrapped(phrase[:400], lambda line: page.width(line, page.body) <= rooms[0])[:1] if rooms[1:] else []
    if not first or not (rest := " ".join(phrase.split()).removeprefix(first[0]).strip()):
        return [page.fit(phrase, page.body, rooms[0])]
    return [*first, *_broken(page, rest, rooms[1:])]


def _flowed(page: Page, phrases: Sequence[str], rooms: Sequence[float]) -> list[str]:
    """Phrases on lines of these widths. Those that find no room are left out."""
    lines: list[str] = []
    for phrase in filter(None, phrases):
        if lines and page.width(longer := f"{lines[-1]} · {phrase}", page.body) <= rooms[len(lines) - 1]:
            lines[-1] = longer
        elif len(lines) < len(rooms):
            if not lines and page.width(phrase, page.body) > rooms[0] < rooms[-1] / 2:  # a formula has the first
                lines.append("")
            lines += _broken(page, phrase, rooms[len(lines) :])
    return lines


def within_margins(page: Page) -> Box:
    side, end = (16, 12) if page.compact else (28, 22)
    return page.box.inset(side, end, side, end)


def draw_header(page: Page, title: str, subtitle: Sequence[str], clock: Timeline | None, typeset: str = "") -> Box:
    """`typeset` takes the place of the first phrase if it fits. Returns the room that is left for panels."""
    box, largest = within_margins(page), 20 if page.compact else 26
    readings, unit = (clock.readings, clock.unit) if clock else ([""], "")
    y = top = 23 if page.compact else 37
    digits = page.digits._replace(size=15 if page.compact else 18, bold=True)
    word = page.heading._replace(size=15 if page.compact else 17)
    if not all(map(str.isascii, readings)):  # the monospace font has no Japanese
        digits = word
    title_style = page.heading._replace(size=largest)
    digits_left = box.right - page.width(readings, digits) - 9
    beside_clock = digits_left - page.width(unit, word) - 18 - box.left
    # Where the title needs the whole line, the clock moves down beside the subtitle.
    lowered = clock and page.compact and page.width(title, title_style._replace(size=18)) > beside_clock
    room = box.width if lowered else beside_clock
    while title_style.size > (16 if page.compact else 19) and page.width(title, title_style) > room:
        title_style = title_style._replace(size=title_style.size - 1)
    page.text(box.left, y, page.fit(title, title_style, room), title_style)
    y += 2 if page.compact else 8
    clock_y = y + LINE if lowered else top + 1
    page.text(digits_left, clock_y, unit, word, "right")
    rooms = [box.width] * (1 if page.box.height < 450 else 2 if box.width > 600 else 3)
    rooms, left, formula = [beside_clock, *rooms[1:]] if lowered else rooms, box.left, page.body._replace(size=19)
    if typeset and (width := page.width(typeset, formula, math=True)) <= rooms[0]:
        y += 6 if page.compact else 3  # exponents and roots stand tall
        page.text(left, y + LINE, typeset, formula._replace(colour=page.theme.ink), parse_math=True)
        left, rooms[0], subtitle = left + width + 16, rooms[0] - width - 16, subtitle[1:]
    for line in _flowed(page, subtitle, rooms) or ([""] if lowered or left > box.left else []):
        y += LINE
        page.text(left, y, line, page.body)
        left = box.left
    if clock is None:
        return box._replace(top=y + 20)
    bar = box._replace(top=y + (15 if page.compact else 21), bottom=y + (18 if page.compact else 24))
    page.fill(bar.corners, page.theme.grid)

    def paint(brush: Brush, k: int) -> None:
        brush.text(box.right, clock_y, clock.readings[k], digits, "right")
        brush.fill(bar._replace(right=bar.left + bar.width * clock.progress(k)).corners, page.theme.ink)

    page.animate(paint)
    return box._replace(top=bar.bottom + (12 if page.compact else 21))
