"""Which frame is due. It goes by the clock, so a slow machine drops frames and keeps time."""

import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class Transport:
    def __init__(self, plays: int = 0, now: Callable[[], float] = time.monotonic) -> None:
        """`plays` is how many times it runs through before it stops; 0 is for ever."""
        self._now, self._plays = now, plays
        self.speed, self.playing = 1.0, True
        self._starts = [0.0, 1.0]  # of each frame, in seconds, and then the end
        self._set(0.0)

    def _set(self, seconds: float) -> None:
        self._seconds, self._since = seconds, self._now()

    def _elapsed(self) -> float:
        return self._seconds + self.speed * (self._now() - self._since) if self.playing else self._seconds

    @property
    def count(self) -> int:
        return len(self._starts) - 1

    def load(self, holds: Sequence[int], fps: float) -> None:
        self._starts = [ticks / fps for ticks in accumulate(holds, initial=0)]

    def frame(self) -> int:
        elapsed, length = self._elapsed(), self._starts[-1]
        if self._plays and elapsed >= self._plays * length:
            self.go_to(self.count - 1)
            return self.count - 1
        return bisect_right(self._starts, elapsed % length) - 1

    def go_to(self, frame: int) -> None:
        """Pause on a frame."""
        self.playing = False
        self._set(self._starts[min(max(frame, 0), self.count - 1)])

    def restart(self) -> None:
        self.playing = True
        self._set(0.0)

    def toggle(self) -> None:
        if self.frame() == self.count - 1 and not self.playing:
            self.restart()
        else:
            self._set(self._elapsed())
            self.playing = not self.playing

    def shift_speed(self, direction: int) -> None:
        self._set(self._elapsed())
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + direction, 0), len(SPEEDS) - 1)]
