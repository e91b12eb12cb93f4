"""What a format's writer is told, and what it must do."""

import math
from abc import abstractmethod
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from gdviz.draw.layer import Pixels
from gdviz.scene.frames import Frames


class Encoding(NamedTuple):
    """What a writer is told beside the frames."""

    fps: float
    loop: int  # plays; 0 is for ever
    pause: float = 0.0  # seconds added to the last frame
    coarseness: int = 0  # 0, 1 or 2: how much colour a size budget has given up
    colours: tuple[str, ...] = ()  # to be kept exact
    title: str = "Animation"
    alt: str = "Animation"
    lang: str = "en"
    is_embedded: bool = False  # whether a video goes into a page or a notebook, where its size counts for more


class Writer(ExitStack):
    """Streams frames into one file. Closing it frees what it holds, finished or not."""

    animated = True  # a still is given no frames, and takes the last when it finishes
    fastest_fps = math.inf

    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        super().__init__()
        self.path, self.frames, self.encoding = path, frames, encoding
        self.count = 0  # of the frames in the file

    def add(self, pixels: Pixels, hold: int) -> None:
        """Show `pixels` for `hold` ticks of the frame rate."""

    @abstractmethod
    def finish(self) -> None:
        """Complete the file."""
