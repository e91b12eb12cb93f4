"""Keeping a scene from strobing: at most three times a second may a fifth of the picture change sharply."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.layer import Pixels
from gdviz.scene.frames import Frames

# A flash changes a fifth of the pixels by over 40 of 255. These leave room for sampling and for a file's palette.
_SHARE, _CHANGE = 0.17, 36
_SECONDS_APART = 0.35
_SAMPLES_ACROSS = 80
_MOST_ADDED_SECONDS = 2.0


def _sample(pixels: Pixels) -> Array:
    stride = max(1, min(pixels.shape[:2]) // _SAMPLES_ACROSS) | 1
    return pixels.view(np.uint32)[stride // 2 :: stride, stride // 2 :: stride].copy().view(np.uint8).astype(np.int16)


class FlashLimit:
    """Remembers the picture on show, and when the last flash was."""

    def __init__(self) -> None:
        self._shown: Array | None = None
        self._flashed_at = -math.inf

    def _differs(self, sample: Array) -> bool:
        if self._shown is None or self._shown.shape != sample.shape:
            return False
        changed = (np.abs(sample - self._shown) > _CHANGE).view(np.uint32)  # the four channels as one number
        return np.count_nonzero(changed) > _SHARE * changed.size

    def is_flash(self, pixels: Pixels) -> bool:
        """The picture then counts as shown."""
        is_flash, self._shown = self._differs(sample := _sample(pixels)), sample
        return is_flash

    def wait_for(self, pixels: Pixels, now: float) -> float:
        """The seconds until this picture may follow the one on show. If there are none, it counts as shown."""
        if self._differs(sample := _sample(pixels)):
            if (wait := self._flashed_at + _SECONDS_APART - now) > 1e-9:
                return wait
            self._flashed_at = now
        self._shown = sample
        return 0.0


def without_strobing(frames: Frames, shots: Iterable[tuple[int, int]], fps: float) -> Iterator[tuple[int, Pixels, int]]:
    """Each picture to show, its pixels and its ticks, given (picture, ticks) pairs.

    A flash that comes too soon waits for its turn. It is left out instead once that has added two seconds, or if the
    running time is fixed.
    """
    limit, unit = FlashLimit(), math.gcd(*frames.holds)
    now = added = overdue = shown = 0  # in ticks; `overdue` are those that the picture on show has yet to be given
    for index, hold in shots:
        pixels = frames.pixels(index)
        if seconds := limit.wait_for(pixels, now / fps):
            is_late = frames.is_timed or added > _MOST_ADDED_SECONDS * fps
            left_out = is_late and index < len(frames.holds) - 1 and index not in frames.pauses
            wait = hold if left_out else unit * math.ceil(seconds * fps / unit)
            now, overdue = now + wait, overdue + wait
            if left_out:
                continue
            added += wait
            limit.wait_for(pixels, now / fps)
        if overdue:
            yield shown, frames.pixels(shown), overdue
            pixels = frames.pixels(index)
        yield index, pixels, hold
        now, overdue, shown = now + hold, 0, index
