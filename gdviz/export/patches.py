"""Frames as patches of the pixels that changed, which is how GIF and WebP stay small."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gdviz.export.job import Job, Writer
from gdviz.export.layer import Pixels, bounds
from gdviz.export.palette import Palette, channels, packed

_DECIBELS = (45.0, 39.0, 33.0)  # by coarseness
_SAMPLED = (0, 0.01, 0.04, 0.15, 0.4, 0.7, 1)  # most change comes early
_TOLERANCE = 2.5  # times the palette's own error, so 4 dB
_PROBE_STRIDE = 61


class Patch(NamedTuple):
    left: int
    top: int
    image: Image.Image  # in palette mode; entry 0 leaves a pixel as it was
    palette: Palette


class PatchWriter(Writer):
    """Subclasses encode each patch. A frame that changes nothing only lengthens the one before."""

    def __init__(self, path: Path, job: Job) -> None:
        super().__init__(path, job)
        film = job.film
        samples = sorted({round(share * (len(film.holds) - 1)) for share in _SAMPLED})
        self.palette = Palette(map(film.pixels, samples), job.reel.colours, _DECIBELS[job.coarseness])
        self.file = self.enter_context(path.open("wb"))
        self._width, height = film.size
        self._drawn = np.zeros(self._width * height, np.uint32)  # no opaque pixel equals this
        self._shown = np.full_like(self._drawn, self.palette.colours[0])
        self._waiting: Patch | None = None
        self._since = self._now = 0

    @abstractmethod
    def emit(self, patch: Patch, start: float, end: float) -> None:
        """Write a patch that is on show from `start` to `end` seconds."""

    def add(self, pixels: Pixels, hold: int) -> None:
        if patch := self._patch(pixels):
            self._flush()
            self._waiting = patch
        self._now += hold

    def finish(self) -> None:
        self._flush()

    def _flush(self) -> None:
        if self._waiting:
            self.emit(self._waiting, self._since / self.job.fps, self._now / self.job.fps)
            self.frames += 1
        self._since = self._now

    def _patch(self, pixels: Pixels) -> Patch | None:
        flat = packed(pixels)
        changed = np.flatnonzero(flat != self._drawn)
        colours = self._drawn[changed] = flat[changed]
        probes = flat[::_PROBE_STRIDE] & 0xFFFFFF
        misfit = channels(probes) - channels(self.palette.colours[self.palette.index(probes)])
        if (misfit**2).mean() > _TOLERANCE * self.palette.error:
            # The samples did not foresee these colours. Still areas keep theirs unless they are badly off.
            self.palette = Palette([pixels], self.job.reel.colours, _DECIBELS[self.job.coarseness])
            off = ((channels(flat) - channels(self._shown)) ** 2).mean(axis=1) > 20 * self.palette.error
            changed = np.union1d(changed, np.flatnonzero(off))
            colours = flat[changed]
        entries = self.palette.index(colours & 0xFFFFFF)
        shown = self.palette.colours.take(entries)
        differs = shown != self._shown[changed]
        self._shown[changed] = shown
        canvas = np.zeros(len(flat), np.uint8)
        canvas[changed] = entries * differs
        return self._cropped(canvas.reshape(-1, self._width))

    def _cropped(self, canvas: NDArray[np.uint8]) -> Patch | None:
        if not (found := bounds(canvas.view(bool))):
            return None
        rows, columns = found
        top, left = rows.start & ~1, columns.start & ~1  # WebP places patches on even pixels
        image = Image.fromarray(np.ascontiguousarray(canvas[top : rows.stop, left : columns.stop]))
        image.putpalette(self.palette.rgb)
        return Patch(left, top, image, self.palette)
