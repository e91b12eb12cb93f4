"""Frames as patches of the pixels that changed, which is how GIF and WebP stay small."""

from abc import abstractmethod
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from gdviz.draw.layer import Pixels
from gdviz.export.palette import Packed, Palette, channels, packed
from gdviz.export.writer import Encoding, Writer
from gdviz.interrupts import uninterrupted
from gdviz.scene.frames import Frames

_DECIBELS = (44.5, 39.0, 33.0)  # by coarseness
_SAMPLED = (0, 0.01, 0.04, 0.15, 0.4, 0.7, 1)  # most change comes early
_TOLERANCE = 2.2  # times the palette's own error, which keeps the finest above 40 dB
_PROBE_STRIDE = 61
_UNCHECKED_SHARE = 0.15  # of the picture may change before the palette's fit is checked again
_IN_FLIGHT = 4


class Patch(NamedTuple):
    changed: Packed  # pixel numbers, rising
    entries: Packed  # their new palette entries
    palette: Palette

    def placed(self, width: int) -> tuple[int, int, Image.Image]:
        """Left, top, and an image in which entry 0 leaves a pixel as it was."""
        rows = self.changed // width
        columns = self.changed - rows * width
        left, top = int(columns.min()) & ~1, int(rows[0]) & ~1  # WebP places patches on even pixels
        canvas = np.zeros((rows[-1] - top + 1, columns.max() - left + 1), np.uint8)
        canvas[rows - top, columns - left] = self.entries
        return left, top, Image.fromarray(canvas)


class PatchWriter(Writer):
    """Subclasses encode each patch, on other threads. A frame that changes nothing only lengthens the one before."""

    threads = 1
    fastest_fps = 50  # browsers play shorter delays as a tenth of a second

    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        super().__init__(path, frames, encoding)
        samples = sorted({round(share * (len(frames.holds) - 1)) for share in _SAMPLED})
        self.palette = Palette(map(frames.pixels, samples), encoding.colours, _DECIBELS[encoding.coarseness])
        self.file = self.enter_context(path.open("wb"))
        self._pool = self.enter_context(ThreadPoolExecutor(self.threads))
        self._encoding: deque[Future[bytes]] = deque()
        self._drawn = np.zeros(frames.size[0] * frames.size[1], np.uint32)  # no opaque pixel equals this
        self._shown = np.full_like(self._drawn, self.palette.colours[0])
        self._waiting: Patch | None = None
        self._since = self._now = self._unchecked = 0

    @abstractmethod
    def encode(self, patch: Patch, start: float, end: float) -> bytes:
        """A patch that is on show from `start` to `end` seconds, as bytes to add to the file."""

    def add(self, pixels: Pixels, hold: int) -> None:
        patch = self._patch(pixels)
        if len(patch.changed):
            self._flush(_IN_FLIGHT)
            self._waiting = patch
        self._now += hold

    def finish(self) -> None:
        self._flush(0, self.encoding.pause)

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

    def _outgrown(self, flat: Packed, changed: int) -> bool:
        """Whether the picture has colours that the sample frames did not foresee."""
        self._unchecked += changed
        if self._unchecked < _UNCHECKED_SHARE * len(flat):
            return False
        self._unchecked = 0
        probes = flat[::_PROBE_STRIDE] & 0xFFFFFF
        misfit = channels(probes) - channels(self.palette.colours[self.palette.index(probes)])
        return (misfit**2).mean() > _TOLERANCE * self.palette.error

    def _patch(self, pixels: Pixels) -> Patch:
        flat = packed(pixels)
        changed = np.flatnonzero(flat != self._drawn)
        if self._outgrown(flat, len(changed)):
            self.palette = Palette([pixels], self.encoding.colours, _DECIBELS[self.encoding.coarseness])
            # Still areas keep their colours, so that they do not flicker, unless they are badly off.
            off = ((channels(flat) - channels(self._shown)) ** 2).mean(axis=1) > 20 * self.palette.error
            off[changed] = True
            changed = np.flatnonzero(off)
        colours = self._drawn[changed] = flat.take(changed)
        entries = self.palette.index(colours & 0xFFFFFF)
        shown = self.palette.colours.take(entries)
        differs = shown != self._shown.take(changed)
        self._shown[changed] = shown
        return Patch(changed[differs], entries[differs], self.palette)
