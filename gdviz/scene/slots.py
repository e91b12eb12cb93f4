"""Laying panels out in rows and columns. A Slot is a panel with the room that it needs, or Slots side by side."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from gdviz.draw.box import Box

_ROW_GAP, _COLUMN_GAP = 28, 18
_WIDE = 1.15  # the ratio of width to height from which panels stand side by side
_WIDEST_PLOT, _WIDEST_CHART, _TALLEST = 2.0, 5.0, 1.5  # ratios of the sides
_CARD_WORTH = 1.5  # so that a card does not lose its rows only to make a plot larger
_ABOUT_AS_WELL, _LESS_IF_NOT_LARGEST = 0.07, 0.5  # shares of the room
_SQUEEZED = 0.68  # of its least size, which a plot that the user has named takes rather than be left out


class Span(NamedTuple):
    """The pixels that a Slot takes in one direction. Neighbours divide the room by `share`, within their limits."""

    least: float
    share: float = 0
    most: float = math.inf


_USUAL_WIDTH, _USUAL_HEIGHT = Span(240, 3), Span(130, 2)


@dataclass(frozen=True)
class Slot:
    """`Slot(draw)` is a panel of an ordinary size, and `Slot()` is nothing."""

    draw: Callable[[Box], None] | None = None
    width: Span = _USUAL_WIDTH
    height: Span = _USUAL_HEIGHT
    shows: str = ""  # something that other panels then need not repeat; see `Page.shown`
    parts: tuple["Slot", ...] = ()
    across: bool = False  # whether the parts make a row
    gap: float = 0
    least_aspect: float = 0
    can_squeeze: bool = True  # whether it keeps its labels when it is somewhat under its least size
    is_main: bool = False  # whether the user has asked for it to be the largest
    fallbacks: tuple["Slot", ...] = ()  # what to try, in order, where this does not fit

    @property
    def options(self) -> tuple["Slot", ...]:
        return (replace(self, fallbacks=()), *self.fallbacks)

    def with_each(self, change: Callable[["Slot"], "Slot"]) -> "Slot":
        """The Slot with a change made to it and to its fallbacks."""
        return first_that_fits(*map(change, self.options))

    def _part_boxes(self, box: Box) -> Iterator[tuple["Slot", Box]]:
        spans = [part.width if self.across else part.height for part in self.parts]
        room = (box.width if self.across else box.height) - self.gap * (len(spans) - 1)
        start = box.left if self.across else box.top
        for part, size in zip(self.parts, _sizes(spans, room)):
            end = start + size
            yield part, box._replace(left=start, right=end) if self.across else box._replace(top=start, bottom=end)
            start = end + self.gap

    def _fits(self, box: Box) -> bool:
        roomy = box.width + 1 >= max(self.width.least, self.least_aspect * box.height)
        return roomy and box.height + 1 >= self.height.least and all(p._fits(b) for p, b in self._part_boxes(box))

    def fitting(self, box: Box) -> "Slot | None":
        return next((option for option in self.options if option._fits(box)), None)

    def placed(self, box: Box) -> list[tuple["Slot", Box]]:
        """Each panel with its box, for the first option that fits, or else for the last."""
        chosen = self.fitting(box) or self.options[-1]
        inner = [leaf for part, part_box in chosen._part_boxes(box) for leaf in part.placed(part_box)]
        return [(chosen, box)] if chosen.draw else inner


def _sizes(spans: Sequence[Span], room: float) -> list[int]:
    """Whole pixels for each span. If even their least sizes are too much, those that could grow shrink instead."""
    if (needed := sum(span.least for span in spans)) > room:
        flexible = sum(span.least for span in spans if span.share)
        return [
            int(span.least - (needed - room) * span.least / flexible if span.share else span.least) for span in spans
        ]

    def at(level: float) -> list[float]:
        return [min(max(level * span.share, span.least), span.most) for span in spans]

    low, high = 0.0, room
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if sum(at(middle)) <= room else (low, middle)
    return [round(size) for size in at(low)]


def first_that_fits(*slots: Slot) -> Slot:
    first, *others = (option for slot in slots for option in slot.options)
    return replace(first, fallbacks=tuple(others))


def optional(slot: Slot) -> Slot:
    return first_that_fits(slot, Slot())


def if_wide(slot: Slot) -> Slot:
    """The Slot, fitting only in a box that is clearly wider than it is high."""
    return slot.with_each(lambda option: replace(option, least_aspect=_WIDE))


def _stack(slots: Sequence[Slot], across: bool, gap: float) -> Slot:
    parts = tuple(slot for slot in slots if slot.draw or slot.parts)
    if len(parts) < 2:
        return parts[0] if parts else Slot()
    widths, heights = [part.width for part in parts], [part.height for part in parts]
    (least, share, most), gaps = map(sum, zip(*(widths if across else heights))), gap * (len(parts) - 1)
    along, other = Span(least + gaps, share, most + gaps), Span(*map(max, zip(*(heights if across else widths))))
    return Slot(None, *((along, other) if across else (other, along)), parts=parts, across=across, gap=gap)


def row(*slots: Slot, gap: float = _ROW_GAP) -> Slot:
    """Slots from left to right. Where room is short, the last ones fall back first."""
    return first_that_fits(*(_stack(choice, True, gap) for choice in product(*(slot.options for slot in slots))))


def column(*slots: Slot, gap: float = _COLUMN_GAP) -> Slot:
    """Slots from top to bottom. Where room is short, the last ones fall back first."""
    return first_that_fits(*(_stack(choice, False, gap) for choice in product(*(slot.options for slot in slots))))


def tiles(slots: Sequence[Slot], columns: int) -> Slot:
    return column(*(row(*slots[first : first + columns]) for first in range(0, len(slots), columns)))


def _squeezed(slot: Slot) -> Slot:
    """A plot with lower least sizes. A card has no share of the height, and needs all that it asks for."""
    width, height = (span._replace(least=_SQUEEZED * span.least) for span in (slot.width, slot.height))
    return replace(slot, width=width, height=height) if slot.height.share and slot.can_squeeze else slot


def _arrangements(main: Slot, *others: Slot) -> Slot:
    beside = [column(row(main, column(*others[:count])), row(*others[count:])) for count in range(len(others), 0, -1)]
    below = (column(main, tiles(others, columns)) for columns in (3, 2, 1))
    return first_that_fits(*map(if_wide, beside), *below, *beside, row(main, *others))


def largest_first(*panels: Slot) -> Slot:
    """Any panels: the first plot has the largest share, with as many as fit beside it and the rest below."""

    def sharing(slot: Slot, width: float, height: float) -> Slot:
        def change(one: Slot) -> Slot:
            tall = Span(one.height.least, height) if one.height.share else one.height
            return replace(one, width=Span(one.width.least, width), height=tall)

        return slot.with_each(change)

    first = next((i for i, slot in enumerate(panels) if slot.height.share), 0)  # a card cannot use more room
    main, others = panels[first], panels[:first] + panels[first + 1 :]
    slots = [
        sharing(main, 5, 6).with_each(lambda one: replace(one, is_main=True)),
        *(sharing(slot, 4, 3) for slot in others),
    ]
    return first_that_fits(_arrangements(*slots), _arrangements(*(slot.with_each(_squeezed) for slot in slots)))


def _useful_area(slot: Slot, box: Box) -> float:
    """A card uses only its own height, and a plot gains little from being very wide or very tall."""
    if not slot.height.share:
        return _CARD_WORTH * box.width * min(box.height, slot.height.least)
    widest = _WIDEST_PLOT if slot.shows else _WIDEST_CHART
    return min(box.width, widest * box.height) * min(box.height, _TALLEST * box.width)


def best_filling(slot: Slot, box: Box) -> Slot | None:
    """The earliest option that fits, fills the box about as well as any, and has its main panel the largest."""
    scores = []
    for option in (option for option in slot.options if option.fitting(box)):
        placed = option.placed(box)
        areas = [place.width * place.height for _, place in placed]
        is_led = max(areas) == next((area for (one, _), area in zip(placed, areas) if one.is_main), max(areas))
        filled = sum(_useful_area(*one) for one in placed) / (box.width * box.height)
        scores.append((option, filled if is_led else filled - _LESS_IF_NOT_LARGEST))
    best = max((score for _, score in scores), default=0)
    return next((option for option, score in scores if score >= best - _ABOUT_AS_WELL), None)
