"""All that writers and the player see of a picture."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Protocol

from gdviz.draw.layer import Pixels


class Frames(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def fps(self) -> float: ...

    @property
    def holds(self) -> Sequence[int]:
        """For how many ticks of the frame rate each frame stays."""

    @property
    def pauses(self) -> Collection[int]:
        """The frames that must never be left out."""

    @property
    def is_timed(self) -> bool:
        """Whether its running time was asked for, and so must not grow."""

    def pixels(self, index: int) -> Pixels:
        """The array may be reused by the next call."""

    def save_last_as_vectors(self, path: Path) -> None: ...
