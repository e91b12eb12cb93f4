"""A GIF or WebP in parts, one for each core. Forks draw and encode all but the first, and the files are joined."""

import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from multiprocessing.connection import Connection
from typing import IO

from gdviz.export.forks import FAILURES, Fork, usable_cores
from gdviz.export.patches import PatchWriter
from gdviz.interrupts import stop_if_interrupted
from gdviz.scene.flashes import FlashLimit
from gdviz.scene.frames import Frames

_FEWEST_PICTURES = 16  # in a part, for it to be worth a fork
_MOST_PARTS = 8
_SECONDS_BETWEEN_WORDS = 1.0  # none is read until the first part is done, and a full line would stop the fork
Shots = Sequence[tuple[int, int]]  # pictures, each with its ticks


def _write_part(
    writer: PatchWriter, frames: Frames, before: Shots, shots: Shots, file: IO[bytes], line: Connection
) -> None:
    """In a fork. It sends None now and then to show that it is working, and at last how many frames it wrote.

    It gives up at a flash, whose timing depends on all that came before.
    """
    pixels, flashes, last_word = frames.pixels(before[-1][0]), FlashLimit(), time.monotonic()
    flashes.is_flash(pixels)
    writer.begin_part(file, pixels, sum(hold for _, hold in before))
    for index, hold in shots:
        pixels = frames.pixels(index)
        if flashes.is_flash(pixels):
            raise RuntimeError("a flash")
        writer.add(pixels, hold)
        if time.monotonic() - last_word > _SECONDS_BETWEEN_WORDS:
            line.send(None)
            last_word = time.monotonic()
    line.send(writer.end_part())


class Parts(ExitStack):
    """Closing it ends the forks."""

    def __init__(self, writer: PatchWriter, frames: Frames, shots: Shots) -> None:
        super().__init__()
        self._writer, self._frames, self._shots = writer, frames, shots
        self._later: list[tuple[Fork, IO[bytes], int]] = []
        self.last_of_first: int | None = None  # the picture after which the other parts follow

    def __enter__(self) -> "Parts":
        shots, count = self._shots, min(usable_cores(), _MOST_PARTS, len(self._shots) // _FEWEST_PICTURES)
        try:
            for part in range(1, count):
                start, end = (len(shots) * edge // count for edge in (part, part + 1))
                file = self.enter_context(tempfile.TemporaryFile())
                fork = Fork(
                    partial(_write_part, self._writer, self._frames, shots[:start], shots[start:end], file), self
                )
                self._later.append((fork, file, sum(hold for _, hold in shots[start:end])))
        except FAILURES:
            self.close()
        else:
            self.last_of_first = shots[len(shots) // count - 1][0] if count > 1 else None
        return self

    def joined(self) -> int | None:
        """Add the other parts to the file, and return their ticks. If any has failed, add none and return None."""
        self.last_of_first, counts = None, []
        try:
            for fork, _, _ in self._later:
                while not isinstance(count := fork.receive(), int):
                    stop_if_interrupted()
                counts.append(count)
        except FAILURES:
            self.close()
            return None
        for (_, file, _), count in zip(self._later, counts):
            self._writer.add_part(file, count)
        return sum(ticks for _, _, ticks in self._later)
