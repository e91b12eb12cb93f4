"""Which panels a scene's picture has, how they are arranged, and how large it is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gdviz.draw.page import DESIGNED, SMALLEST, Page
from gdviz.errors import listing
from gdviz.options import limits
from gdviz.report import note
from gdviz.scene.captions import room_for_captions
from gdviz.scene.slots import Slot, Span, best_filling, column, largest_first, tiles
from gdviz.scene.values import Values

if TYPE_CHECKING:
    from gdviz.scene.scene import Scene

_OWN_ROW, _OWN_ACROSS = 230, 3  # the height of a row of the user's own panels, and the most in one
_SQUARE, _PAIR_HEIGHT = ("data", "surface", "network", "hidden"), 580  # two such plots need less height
_CARDS, _CARDS_HEIGHT = ("readout", "rule", "scorecard"), 340  # they cannot grow
_HEADER_HEIGHT = 80


def _named_layout(scene: "Scene", page: Page, slots: Sequence[Slot]) -> Slot:
    """As many of the panels as fit; the last go first."""
    chosen = scene.settings.panels
    for count in range(len(slots), 0, -1):
        slot = scene.with_key(page, largest_first(*slots[:count]), chosen[:count])
        if fitting := best_filling(slot, page.content):
            break
    if left_out := [one if isinstance(one, str) else type(one).__name__ for one in chosen[count:]]:
        note(f"There is no room for {listing(left_out)} at this size; --size gives more.")
    return fitting or slot


def layout_of(scene: "Scene", page: Page) -> Slot:
    """The panels that the settings name, or else the usual ones with the user's own below them."""
    slots, room = [scene.panel(page, panel) for panel in scene.settings.panels], page.content
    if scene.names_panels:
        return _named_layout(scene, page, slots)
    columns = min(_OWN_ACROSS, max(1, int(room.width // 280)))
    own, height = tiles(slots, columns), math.ceil(len(slots) / columns) * _OWN_ROW - 20
    usual = scene.usual_layout(page)
    return own if usual is None else column(usual, replace(own, height=Span(min(height, 0.42 * room.height))))


def height_of_panels(scene: "Scene") -> int:
    """At a width of 960, with no header and no captions."""
    panels = scene.settings.panels
    added = 0 if scene.names_panels or isinstance(scene.result, Values) else len(panels)
    usual = _PAIR_HEIGHT if len(panels) == 2 and all(one in _SQUARE for one in panels) else scene.usual_height
    if scene.names_panels and all(one in _CARDS for one in panels):
        usual = _CARDS_HEIGHT
    return usual - _HEADER_HEIGHT + _OWN_ROW * math.ceil(added / _OWN_ACROSS)


def size_of(scene: "Scene") -> tuple[int, int]:
    width, *given = scene.settings.size
    height = (height_of_panels(scene) + (_HEADER_HEIGHT if scene.settings.header else 0)) * width / DESIGNED[0]
    laid_out = min(max(width, SMALLEST[0]), DESIGNED[0])
    height += room_for_captions(scene.timeline.captions.values(), scene.theme, laid_out) * width / laid_out
    return width, given[0] if given else min(limits.PIXELS, 2 * round(height / 2))
