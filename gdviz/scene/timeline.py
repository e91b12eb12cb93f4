"""The one owner of time: what the clock says in each picture, and how long the picture stays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Array

FPS = 25
_FIRST_SECONDS, _LAST_SECONDS, _SHORTEST_SECONDS = 0.6, 1.5, 4.0


@dataclass(frozen=True, eq=False)
class Timeline:
    unit: str  # the clock's word, in the picture's language
    readings: Sequence[str]  # the clock in each picture, as it is written
    times: Array  # and as a number
    end: float  # where the progress bar is full
    heads: Sequence[Array]  # for each run or search, the index of the step or trial that each picture shows
    glide: int = 1  # pictures for each step: one on it, and the rest on the way to the next
    is_live: bool = False  # whether the run is still going, so that `end` is only as far as the axes reach for now

    def gliding(self, glide: int) -> "Timeline":
        """With pictures between the steps. They keep the numbers of the step that they are leaving."""
        count = (len(self) - 1) * glide + 1
        step = np.arange(count) // glide
        times = np.interp(np.arange(count) / glide, np.arange(len(self)), self.times)
        heads = [at[step] for at in self.heads]
        return Timeline(self.unit, [self.readings[i] for i in step.tolist()], times, self.end, heads, glide)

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
        return float(self.times[picture] / self.end) if self.end else 1.0

    def holds(self, fps: float) -> list[int]:
        """For how many ticks each picture stays."""
        each = 1 if self.glide > 1 else max(1, round(_SHORTEST_SECONDS * fps / len(self)))
        ticks = [each] * len(self)
        ticks[0] = each * max(1, round(_FIRST_SECONDS * fps / each))  # whole multiples let an MP4 repeat frames cheaply
        ticks[-1] = max(each, math.ceil(_LAST_SECONDS * fps))
        return ticks
