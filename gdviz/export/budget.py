"""What to give up, in order, to bring a file under a size: colours, then frames, then pixels."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gdviz.arrays import evenly
from gdviz.scene.frames import Frames

_COARSEST = 2
_FEWEST_FRAMES = 16
_NARROWEST = 320
# How bytes follow each sacrifice. Fewer frames differ more from one another, and edges grow with the width.
_PER_COARSENESS, _FRAMES_POWER, _SCALE_POWER = 0.88, 0.7, 1.2


@dataclass(frozen=True)
class Cut:
    """How much of the animation a file holds."""

    frames: int
    coarseness: int = 0
    scale: float = 1.0

    def next(self, size: int, budget: int, width: int, tries: int) -> "Cut | None":
        """The cut to try after this one gave `size` bytes; None when there is nothing left to give up.

        Each try aims further under the budget than the last, so that a few are enough.
        """
        need = budget / size * (1 - 0.04 * min(tries, 8))
        if self.coarseness < _COARSEST:
            one_is_enough = self.coarseness == 0 and (need > _PER_COARSENESS or self.frames == 1)
            cut = replace(self, coarseness=1 if one_is_enough else _COARSEST)
            if need > _PER_COARSENESS**4:  # colours alone may do it
                return cut
            need /= _PER_COARSENESS**2
        else:
            cut = self
        frames = max(min(self.frames, _FEWEST_FRAMES), math.floor(self.frames * need ** (1 / _FRAMES_POWER)))
        cut = replace(cut, frames=frames)
        if self.frames <= _FEWEST_FRAMES and self.coarseness == _COARSEST:
            cut = replace(cut, scale=max(min(1.0, _NARROWEST / width), self.scale * need ** (1 / _SCALE_POWER)))
        return None if cut == self else cut

    def sacrifices(self, frames: int, width: int, final_width: int) -> list[str]:
        given_up = {
            "colours": self.coarseness > 0,
            f"frames ({frames:,} to {self.frames:,})": self.frames < frames,
            f"pixels ({width:,} to {final_width:,} wide)": final_width < width,
        }
        return [what for what, is_given_up in given_up.items() if is_given_up]


def thinned(frames: Frames, count: int) -> list[tuple[int, int]]:
    """About `count` (frame, hold) pairs with the first frame, the last frame, the pauses and the running time.

    A pause keeps its own length, so the frame after it stays too.
    """
    holds = frames.holds
    paused = [index + after for index in frames.pauses for after in (0, 1) if index + after < len(holds)]
    kept = np.union1d(evenly(len(holds), count), paused).astype(int)
    return list(zip(kept.tolist(), np.add.reduceat(holds, kept).tolist()))
