"""What a format's writer is told, and what it must do."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gdviz.draw.layer import Pixels
from gdviz.scene.film import Film

Sheet = tuple[Sequence[str], Iterable[Sequence[Any]]]  # a header, and rows


@dataclass(frozen=True)
class Reel:
    """Something to save."""

    film: Callable[[float], Film]  # at a share of its full width
    title: str = "Animation"
    alt: Callable[[], str] = lambda: "Animation"
    lang: str = "en"
    colours: Sequence[str] = ()  # to be kept exact
    sheet: Callable[[], Sheet] | None = None
    inputs: Sequence[Path | None] = ()  # never to be written over
    style: Callable[[], AbstractContextManager[Any]] = nullcontext
    repeat_delay: float = 0.0  # seconds for which the last frame stays on before the next play
    is_ours: bool = False  # other people's animations keep their own timing, even if they strobe


@dataclass(frozen=True)
class Job:
    reel: Reel
    film: Film
    fps: float
    loop: int  # plays; 0 is for ever
    coarseness: int = 0  # 0, 1 or 2: how much colour a size budget has given up

    @property
    def pause(self) -> float:
        """The seconds added to the last frame."""
        return 0.0 if self.loop == 1 else self.reel.repeat_delay


class Writer(ExitStack):
    """Streams frames into one file. Closing it frees what it holds, finished or not."""

    animated = True  # a still is given no frames, and takes the last when it finishes
    fastest_fps = math.inf

    def __init__(self, path: Path, job: Job) -> None:
        super().__init__()
        self.path, self.job = path, job
        self.frames = 0

    def add(self, pixels: Pixels, hold: int) -> None:
        """Show `pixels` for `hold` ticks of the frame rate."""

    @abstractmethod
    def finish(self) -> None:
        """Complete the file."""
