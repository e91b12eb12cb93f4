"""The one owner of time: what the clock says in each picture, and how long the picture stays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.wrapping import WIDE
from gdviz.errors import InputError

FPS = 25
_FIRST_SECONDS, _LAST_SECONDS, _SHORTEST_SECONDS = 0.6, 1.5, 4.0
_LOG_SECONDS = 8.0  # of movement, at least, where the pictures have shares
_LETTERS_A_SECOND, _WIDE_LETTERS_A_SECOND = 15, 7


def reading_seconds(text: str) -> float:
    wide = len(WIDE.findall(text))
    return max(_LAST_SECONDS, 0.8 + (len(text) - wide) / _LETTERS_A_SECOND + wide / _WIDE_LETTERS_A_SECOND)


def end_seconds(seconds: float | None) -> tuple[float, float]:
    """How long the first and the last picture stay. In a very short running time they stay less."""
    share = min(1.0, (seconds or math.inf) / 6)
    return share * _FIRST_SECONDS, share * _LAST_SECONDS


@dataclass(frozen=True, eq=False)
class Timeline:
    unit: str  # the clock's word, in the picture's language
    readings: Sequence[str]  # the clock in each picture, as it is written
    times: Array  # and as a number
    end: float  # where the progress bar is full
    heads: Sequence[Array]  # for each run or search, the index of the step or trial that each picture shows
    start: float = 0.0  # where the progress bar is empty
    is_log: bool = False  # whether it fills as the logarithm of the clock grows
    glide: int = 1  # pictures for each step: one on it, and the rest on the way to the next
    is_live: bool = False  # whether the run is still going, so that `end` is only as far as the axes reach for now
    shares: Array | None = None  # of the running time, for each picture, if they are not alike
    captions: Mapping[int, str] = field(default_factory=dict)  # by picture
    stills: Sequence[int] = ()  # the pictures that were asked for
    seconds: float | None = None  # the running time, if that was asked for

    def gliding(self, glide: int) -> "Timeline":
        """With pictures between the steps. They keep the numbers of the step that they are leaving."""
        count = (len(self) - 1) * glide + 1
        step = np.arange(count) // glide
        times = np.interp(np.arange(count) / glide, np.arange(len(self)), self.times)
        heads = [at[step] for at in self.heads]
        readings, shares = [self.readings[i] for i in step.tolist()], None if self.shares is None else self.shares[step]
        return replace(self, readings=readings, times=times, heads=heads, glide=glide, shares=shares)

    def picture_at(self, time: float) -> int:
        """The last that shows a real step at that time or before, or else the first."""
        return self.glide * max(0, int(self.times[:: self.glide].searchsorted(time + 1e-9, side="right")) - 1)

    @cached_property
    def positions(self) -> Sequence[Array]:
        """Where markers and lines are drawn: `heads`, with the fraction of the way to the next, eased."""
        share = np.arange(len(self)) % self.glide / self.glide
        following = np.minimum(np.arange(len(self)) + self.glide, len(self) - 1)
        return [at + share**2 * (3 - 2 * share) * (at[following] - at) for at in self.heads]

    def __len__(self) -> int:
        return len(self.times)

    def progress(self, picture: int) -> float:
        if self.is_live:
            return 0.0
        ends = [self.start, self.times[picture], self.end]
        start, now, end = np.log(np.maximum(ends, 1e-300)) if self.is_log else ends
        return min(1.0, float((now - start) / (end - start))) if end > start else 1.0

    def holds(self, fps: float) -> list[int]:
        """For how many ticks each picture stays."""
        each = 1 if self.glide > 1 or self.seconds else max(1, round(_SHORTEST_SECONDS * fps / len(self)))
        first, last = end_seconds(self.seconds)
        # Whole multiples let an MP4 repeat frames cheaply.
        held = {0: each * max(1, round(first * fps / each)), len(self) - 1: max(each, math.ceil(last * fps))}
        held |= {k: each * math.ceil(reading_seconds(text) * fps / each) for k, text in self.captions.items()}
        ticks, moving = np.full(len(self), each), [k for k in range(len(self)) if k not in held]
        ticks[list(held)] = list(held.values())
        if self.seconds or self.shares is not None:
            added = max(0, round(_LOG_SECONDS * fps) - each * len(moving))
            total = round(self.seconds * fps) if self.seconds else ticks.sum() + added
            ticks[moving] = 1
            spare = total - ticks.sum()
            if spare < 0:
                reading = sum(map(reading_seconds, self.captions.values()))
                enough = math.ceil(reading + _FIRST_SECONDS + _LAST_SECONDS + _SHORTEST_SECONDS / 2)
                cause = f"the captions alone take {reading:.1f} s" if reading else "each picture needs a frame"
                raise InputError(f"--seconds is too few: {cause}. Give {enough} or more.")
            moving = moving or [len(self) - 1]
            ticks[moving] += self._shared_out(spare, moving)
        return ticks.tolist()

    def _shared_out(self, spare: int, pictures: list[int]) -> Array:
        """Ticks beyond the first, for the pictures that fall short of their share."""
        shares = np.ones(len(pictures)) if self.shares is None else self.shares[pictures]
        wanted = np.maximum(shares / shares.sum() * (spare + len(pictures)) - 1, 1e-9)
        return np.diff((np.cumsum(wanted) / wanted.sum() * spare).round(), prepend=0).astype(int)
