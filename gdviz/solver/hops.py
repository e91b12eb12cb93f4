"""The steps of a run on a curve: where each begins, the slope there, its move, and what comes of it."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.functions import Function
from gdviz.solver.runs import Run
from gdviz.solver.surface import LossSurface

_AT_REST, _NEAR = 0.001, 0.015  # of the view's width
_CREEPING = 0.08  # of the way to the nearest minimum


class Hop(NamedTuple):
    x: float
    slope: float
    move: float
    outcome: str  # in plain English; empty if no step follows


def _outcome(function: Function, x: float, move: float, curve: LossSurface) -> str:
    width = np.ptp(curve.limits[0])
    here, there = function.losses(np.array([[x], [x + move]]))
    slope, next_slope = (function.gradient(np.array([at]))[0] for at in (x, x + move))
    distances = np.abs(curve.minima[:, 0] - x)
    distance = distances.min(initial=np.inf)
    if not np.isfinite(here):
        return "diverged"
    if not np.isfinite(move):
        return ""
    if not np.isfinite(there):
        return "lands where there is no curve"
    if distance < _NEAR * width and abs(move) < 3 * _AT_REST * width:
        if not curve.are_lowest[distances.argmin()]:
            return "stuck in a local minimum"
        return "rests at the bottom" if distance < _AT_REST * width else "nearly at the bottom"
    if move == 0:
        return "stands on level ground"
    if slope * move < 0 < next_slope * move:
        if np.isclose(here, there, rtol=1e-9, atol=0):
            return "overshoots, lands no lower"
        return "overshoots, lands higher" if there > here else "overshoots, lands lower"
    if there >= here:
        return "coasts uphill" if there > here else "barely moves"
    return "creeps downhill" if abs(move) < _CREEPING * min(distance, width / 3) else "steps downhill"


@np.errstate(all="ignore")
def hops_of(function: Function, run: Run, indices: Array, curve: LossSurface) -> dict[int, Hop]:
    """By index, in words that suit the part of the curve that is shown."""
    indices = np.unique(indices)
    return {
        index: Hop(x, function.gradient(np.array([x]))[0], move, _outcome(function, x, move, curve))
        for index, [x], [move] in zip(indices.tolist(), run.params[indices], run.next_moves(indices))
    }
