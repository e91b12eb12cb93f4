"""Frames that can be drawn only once, kept in a temporary file as the pixels that changed."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from gdviz.draw.layer import Pixels
from gdviz.export.palette import packed
from gdviz.scene.film import save_vectors

_DENSE = 0.4  # of the pixels; past it, their places would take more room than the whole frame


class Spool(ExitStack):
    pauses, is_timed = (), False

    def __init__(self, figure: Figure, size: tuple[int, int], fps: float) -> None:
        super().__init__()
        self._figure, self.size, self.fps = figure, size, fps
        self.holds: list[int] = []
        self._file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._records: list[tuple[int, int | None]] = []  # each frame's place in the file, and how many pixels changed
        self._pixels = np.zeros((size[1], size[0], 4), np.uint8)
        self._index = -1  # of the frame that those are

    def add(self, pixels: Pixels) -> None:
        flat, kept = packed(pixels), packed(self._pixels)
        changed = np.flatnonzero(flat != kept)
        is_dense = not self._records or len(changed) > _DENSE * len(flat)
        self._records.append((self._file.tell(), None if is_dense else len(changed)))
        colours = kept[changed] = flat.take(changed)
        for part in [flat] if is_dense else [changed.astype(np.uint32), colours]:
            self._file.write(part.data)
        self.holds.append(1)
        self._index += 1

    def pixels(self, index: int) -> Pixels:
        index %= len(self.holds)
        first = index + (index == self._index)  # the first record to apply: a whole frame, or the one after ours
        while first != self._index + 1 and self._records[first][1] is not None:
            first -= 1
        for place, count in self._records[first : index + 1]:
            self._file.seek(place)
            if count is None:
                self._file.readinto(packed(self._pixels).data)
            else:
                changed, colours = np.frombuffer(self._file.read(8 * count), np.uint32).reshape(2, count)
                packed(self._pixels)[changed] = colours
        self._index = index
        return self._pixels

    def save_last_as_vectors(self, path: Path) -> None:
        save_vectors(self._figure, path)


class Shrunk:
    """A Spool's frames at a share of their width."""

    pauses, is_timed = (), False

    def __init__(self, spool: Spool, scale: float) -> None:
        self._spool, self.fps, self.holds = spool, spool.fps, spool.holds
        self.size = round(scale * spool.size[0]), max(1, round(scale * spool.size[1]))

    def pixels(self, index: int) -> Pixels:
        return np.array(Image.fromarray(self._spool.pixels(index)).resize(self.size, Image.Resampling.HAMMING))

    def save_last_as_vectors(self, path: Path) -> None:
        self._spool.save_last_as_vectors(path)
