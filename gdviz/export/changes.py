"""Each frame as the palette entries of the pixels that must change, which is how GIF and WebP stay small."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from gdviz.arrays import Array
from gdviz.draw.layer import Pixels
from gdviz.export.palette import Packed, Palette, packed, squared_errors
from gdviz.scene.frames import Frames

_SAMPLED = (0.01, 0.04, 0.15, 0.4, 0.7, 1)  # most change comes early
_SLACK_UP_TO, _TOLERANCE = 1.3, 2.2  # times the palette's own error, which keeps the finest above 40 dB
_PROBE_STRIDE = 61
_UNCHECKED_SHARE = 0.15  # of the picture may change before the palette's fit is checked again
_PICTURE_SHARE = 0.05  # of the frame: more soft pixels than this are a moving picture, and not the edges of shapes
_EDGE = 24  # of 255, between neighbours
_HIDDEN_ON_EDGE = 320  # a squared error, for each unit of the palette's own; about 22 of 255 at the finest
_SEEN_IN_AREA = 4**2
_AREA = 150  # pixels of one colour


class Patch(NamedTuple):
    changed: Array  # pixel numbers, rising
    entries: Array  # their new palette entries
    palette: Palette

    def placed(self, width: int) -> tuple[int, int, Image.Image]:
        """Left, top, and an image in which entry 0 leaves a pixel as it was. WebP needs an even left and top."""
        top, bottom = int(self.changed[0] // width) & ~1, int(self.changed[-1] // width) + 1
        rows = np.zeros((bottom - top, width), np.uint8)
        rows.ravel()[self.changed - top * width] = self.entries
        columns = np.flatnonzero(rows.max(axis=0))
        columns = columns if len(columns) else np.zeros(1, int)
        left = int(columns[0]) & ~1
        return left, top, Image.fromarray(np.ascontiguousarray(rows[:, left : columns[-1] + 1]))


def _moving_pixels(frames: Frames, first: Packed) -> Iterator[Packed]:
    moved = np.zeros(len(first), dtype=bool)
    for index in sorted({round(share * (len(frames.holds) - 1)) for share in _SAMPLED} - {0}):
        frame = packed(frames.pixels(index))
        moved |= frame != first
        if moved.any():
            yield frame[moved]


class Changes:
    """Remembers what was drawn and what the file shows."""

    def __init__(self, frames: Frames, exact: Sequence[str], decibels: float) -> None:
        self._first, self._exact, self._decibels = packed(frames.pixels(0)).copy(), exact, decibels
        self.palette = Palette(self._first, list(_moving_pixels(frames, self._first)), exact, decibels)
        self._neighbours = (-1, 1, -frames.size[0], frames.size[0])
        self._drawn = np.zeros_like(self._first)  # no opaque pixel equals this
        self._shown = np.zeros(len(self._first), np.uint8)  # each pixel's entry, or 0 where that is not known
        self._most_slack = self._slack = _HIDDEN_ON_EDGE * self.palette.error**0.5
        self._unchecked, self._is_blank = 0, True

    def resume_after(self, pixels: Pixels) -> None:
        """Go on from a picture that another writer has shown, in colours that are not known here."""
        self._drawn[:], self._is_blank = packed(pixels), False

    def _is_on_edge(self, frame: Packed, places: Array) -> Array:
        channels, greens = frame.view(np.uint8), 4 * places + 1
        own = channels.take(greens).astype(np.int16)
        steps = [np.abs(own - channels.take(greens + 4 * offset, mode="clip")) for offset in self._neighbours]
        return np.maximum.reduce(steps) > _EDGE

    def _entries(self, frame: Packed, changed: Array, colours: Packed, before: Array) -> Array:
        """The entry for each changed pixel.

        An edge hides errors, so it takes the few colours that compress well, and keeps one that is nearly right.
        What is as it was at first gets its first entry back, so that nothing leaves a trail.
        """
        palette = self.palette
        entries = palette.coarse_index(colours)
        soft = np.flatnonzero(palette.colours.take(entries) != colours)
        places = changed.take(soft)
        is_fine = self._first.take(places) & 0xFFFFFF == colours.take(soft)
        if len(soft) - np.count_nonzero(is_fine) < _PICTURE_SHARE * len(frame):
            is_fine |= ~self._is_on_edge(frame, places)
            edge = soft[~is_fine]
            wanted, old, new = colours.take(edge), before.take(edge), entries.take(edge)
            old_error, new_error = (squared_errors(wanted, palette.colours.take(one)) for one in (old, new))
            entries[edge] = np.where((old_error - new_error < self._slack) & (old > 0), old, new)
            self._add_areas(colours.take(soft[is_fine]))
        fine = soft[is_fine]
        entries[fine] = palette.index(colours.take(fine))
        return entries

    def _add_areas(self, smooth: Packed) -> None:
        """A flat area in a colour that no sample frame had gets that colour."""
        if len(smooth) >= _AREA:
            misfits = smooth[
                squared_errors(smooth, self.palette.colours.take(self.palette.index(smooth))) > _SEEN_IN_AREA
            ]
            if len(misfits) >= _AREA:
                colours, counts = np.unique(misfits, return_counts=True)
                for colour in colours[counts >= _AREA]:
                    self.palette.add(colour)

    def _shown_anew(self, frame: Packed, changed: Array) -> Patch:
        colours, before = frame.take(changed), self._shown.take(changed)
        self._drawn[changed] = colours
        colours &= 0xFFFFFF
        entries = self.palette.index(colours) if self._is_blank else self._entries(frame, changed, colours, before)
        self._shown[changed], differs = entries, entries != before
        return Patch(changed[differs], entries[differs], self.palette)

    def _errors(self, frame: Packed, stride: int = 1) -> Array:
        """Of what is on show. Where that is not known, it is taken to be the nearest entry."""
        colours, shown = frame[::stride] & 0xFFFFFF, self._shown[::stride]
        return squared_errors(colours, self.palette.colours.take(np.where(shown, shown, self.palette.index(colours))))

    def _is_outgrown(self, frame: Packed, changed: int) -> bool:
        """Whether the picture has colours that the sample frames did not foresee.

        Where it has so many edges that their errors add up, they lose their slack first.
        """
        self._unchecked += changed
        if self._unchecked < _UNCHECKED_SHARE * len(frame):
            return False
        self._unchecked, excess = 0, self._errors(frame, _PROBE_STRIDE).mean() / self.palette.error
        self._slack = self._most_slack if excess < _SLACK_UP_TO else 0
        return excess > _TOLERANCE

    def patch(self, pixels: Pixels, even_if_empty: bool) -> Patch | None:
        frame = packed(pixels)
        changed = np.flatnonzero(frame != self._drawn)
        patch = self._shown_anew(frame, changed)
        if self._is_outgrown(frame, len(changed)):
            errors, self.palette = self._errors(frame), Palette(frame, [], self._exact, self._decibels)
            # Still areas keep their colours, so that they do not flicker, unless they are badly off.
            is_off = errors > 20 * self.palette.error
            is_off[changed], self._shown[:] = True, 0
            patch = self._shown_anew(frame, np.flatnonzero(is_off))
        self._is_blank = False
        if len(patch.changed):
            return patch
        return Patch(np.zeros(1, int), np.zeros(1, np.uint8), self.palette) if even_if_empty else None
