"""Which steps to show, and for how long."""

import math
from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array

FPS = 25
_FIRST_SECONDS, _LAST_SECONDS, _SHORTEST_SECONDS = 0.6, 1.5, 4.0
_BY_MOVEMENT = 0.7  # the rest of the frames are spread evenly
_KNOTS = 60


def holds(pictures: int, fps: float) -> list[int]:
    """For how many ticks each picture stays."""
    each = max(1, round(_SHORTEST_SECONDS * fps / pictures))
    ticks = [each] * pictures
    ticks[0] = each * max(1, round(_FIRST_SECONDS * fps / each))  # whole multiples let an MP4 repeat frames cheaply
    ticks[-1] = max(each, math.ceil(_LAST_SECONDS * fps))
    return ticks


def _spread(along: Array, count: int) -> Array:
    """`count` distinct indices, first and last included, as evenly placed on `along` as they can be."""
    if count >= len(along):
        return np.arange(len(along))
    order = np.arange(count)
    wanted = np.interp(np.linspace(along[0], along[-1], count), along, np.arange(len(along))).round().astype(int)
    wanted[0], wanted[-1] = 0, len(along) - 1
    return np.minimum(np.maximum.accumulate(wanted - order), len(along) - count) + order


def choose(times: Array, state: Callable[[int], Array], count: int, epoch: float = 0, cyclic: bool = False) -> Array:
    """Indices of at most `count` of the rising `times`, most of them where `state(index)` moves most.

    `epoch` is an epoch's length on the same clock. Frames further apart than that go on epoch ends, since a
    model swings within an epoch and frames that caught it at random points would strobe. Unshuffled
    (`cyclic`) rows swing it so far that a long run is shown only at epoch ends.
    """
    if len(times) <= count:
        return np.arange(len(times))
    on_end = np.abs(times / epoch - np.round(times / epoch)) < 1e-9 if epoch else np.ones(len(times), bool)
    on_end[-1] = True
    allowed = on_end.copy() if cyclic and times[-1] >= epoch * count / 4 else np.ones(len(times), bool)
    # Movement is measured between a few knots, or noise would count as progress.
    pool = np.flatnonzero(on_end | (allowed & (times < 3 * epoch)) if times[-1] > 12 * epoch else allowed)
    knots = pool[_spread(np.log(times[pool] + times[pool[1]]), _KNOTS)]
    moves = np.nan_to_num(np.abs(np.diff([state(int(i)) for i in knots], axis=0)).mean(axis=1))
    moved = np.concatenate([[0], np.cumsum(moves)]) / (moves.sum() or 1)
    along = _BY_MOVEMENT * np.interp(times, times[knots], moved) + (1 - _BY_MOVEMENT) * times / times[-1]
    while True:
        pool = np.flatnonzero(allowed)
        chosen = pool[_spread(along[pool], count)]
        astray = np.flatnonzero((np.diff(times[chosen]) > epoch * (1 + 1e-9)) & ~on_end[chosen[1:]])
        if not len(astray):
            return chosen
        allowed[chosen[astray[0]] + 1 :] &= on_end[chosen[astray[0]] + 1 :]
