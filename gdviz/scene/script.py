"""What a layout hands to a Scene: plain values and callables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.export.job import Sheet
from gdviz.player.playable import Dials


class Clock(NamedTuple):
    word: str
    readings: Sequence[str]  # one for each picture
    progress: Sequence[float]  # from 0 to 1


@dataclass(frozen=True)
class Script:
    title: str
    subtitle: Sequence[str]  # phrases, most important first
    clock: Clock
    frames: Callable[[], Sequence[Any]]  # what each picture shows, for panels of the user's own
    arrange: Callable[[Page, Box], None] | None
    alt: Callable[[], str]
    height: int = 700  # at a width of 960
    summary: Callable[[], dict[str, Any]] = dict
    report: Callable[[], str] = str
    sheet: Callable[[], Sheet] | None = None
    inputs: Sequence[Path | None] = ()
    dials: Sequence[Dials] = ()
    hint: str = ""  # what the pointer can do in the window
