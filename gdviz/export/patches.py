"""A writer of patches, which it encodes on other threads."""

import shutil
from abc import abstractmethod
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO

from gdviz.draw.layer import Pixels
from gdviz.export.changes import Changes, Patch
from gdviz.export.writer import Encoding, Writer
from gdviz.interrupts import uninterrupted
from gdviz.scene.frames import Frames

_DECIBELS = (44.5, 39.0, 33.0)  # by coarseness
_IN_FLIGHT = 4


class PatchWriter(Writer):
    """Subclasses encode each patch, on other threads. A frame that changes nothing only lengthens the one before."""

    threads = 1
    fastest_fps = 50  # browsers play shorter delays as a tenth of a second

    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        super().__init__(path, frames, encoding)
        self.changes = Changes(frames, encoding.colours, _DECIBELS[encoding.coarseness])
        self.file: IO[bytes] = self.enter_context(path.open("wb"))
        self._pool = self.enter_context(ThreadPoolExecutor(self.threads))
        self._encoding: deque[Future[bytes]] = deque()
        self._waiting: Patch | None = None
        self._since = self._now = 0

    @abstractmethod
    def encode(self, patch: Patch, start: float, end: float) -> bytes:
        """A patch that is on show from `start` to `end` seconds, as bytes to add to the file."""

    def add(self, pixels: Pixels, hold: int) -> None:
        if patch := self.changes.patch(pixels, even_if_empty=not self._waiting):
            self._flush(_IN_FLIGHT)
            self._waiting = patch
        self._now += hold

    def finish(self) -> None:
        self._flush(0, self.encoding.pause)

    def begin_part(self, file: IO[bytes], before: Pixels, ticks: int) -> None:
        """In a fork, before any frame: write to `file` what follows the picture `before`, from that time on."""
        self._unwritten = self.file  # kept, or closing it would write its buffer a second time
        self.file, self._since, self._now = file, ticks, ticks
        self.changes.resume_after(before)

    def end_part(self) -> int:
        """Returns how many frames it has."""
        self._flush(0)
        self.file.flush()
        return self.count

    def add_part(self, file: IO[bytes], frames: int) -> None:
        self._flush(0)
        self._waiting = None
        file.seek(0)
        shutil.copyfileobj(file, self.file)
        self.count += frames

    @uninterrupted()
    def _flush(self, in_flight: int, pause: float = 0.0) -> None:
        if self._waiting:
            span = self._since / self.encoding.fps, self._now / self.encoding.fps + pause
            self._encoding.append(self._pool.submit(self.encode, self._waiting, *span))
            self.count += 1
        self._since = self._now
        while len(self._encoding) > in_flight:
            if encoded := self._encoding.popleft().result():
                self.file.write(encoded)
