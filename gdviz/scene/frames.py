"""All that writers and the player see of a picture."""

from collections.abc import Sequence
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

    def pixels(self, index: int) -> Pixels:
        """The array may be reused by the next call."""

    def save_last_as_vectors(self, path: Path) -> None: ...
