"""Where the action is on a function, and learning rates that keep a run there."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.errors import InputError
from gdviz.solver.descent import Descent
from gdviz.solver.functions import Function, Point
from gdviz.solver.optimizers.plain import Plain
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.rates import ROUND_RATES, at_rate

_SWEPT_STEPS = 300
_SWEPT_RATES = 4  # the highest ones that keep to the region; lower ones only crawl
_LONGEST_STEP = 0.4  # of the region's radius
_FEWEST_SWEPT_STEPS = 20
_OTHER_STARTS = [(-1.5, 1.0), (2.0, 1.5), (3.0, -1.0), (0.5, 0.3), (-0.5, 0.4), (6.0, 5.0), (-6.0, -5.0), (0.1, 0.05)]


def region(function: Function, start: Array) -> tuple[Array, float]:
    """The centre and radius of the disc in which a route is worth watching.

    It is centred on the nearest minimum, or else saddle point, and reaches the start.
    """
    landmarks = np.reshape(function.minima or function.saddles, (-1, len(start)))
    distances = np.linalg.norm(landmarks - start, axis=1)
    if len(landmarks) and distances.min() > 1e-6 * np.linalg.norm(start):
        return landmarks[distances.argmin()], float(distances.min())
    return start, 2 * max(1.0, float(np.linalg.norm(start)))


def _within(limit: Range | None, at: float, share: float) -> float:
    """`at` if it is within the limits, and else a round number that share of the way through them."""
    if limit is None or limit[0] < at < limit[1]:
        return at
    width = limit[1] - limit[0]
    return round(limit[0] + share * width, 1 - math.floor(math.log10(width)))


def start_on_a_slope(function: Function, limits: Sequence[Range | None]) -> Point:
    """The function's usual start or, if that is level, undefined or out of view, a round one that is not."""
    usual = [function.start, *(tuple(point)[: len(function.start)] for point in _OTHER_STARTS)]
    for tried, share in zip(usual, cycle((0.15, 0.85, 0.3, 0.7, 0.45))):
        point = np.array([_within(limit, at, share) for at, limit in zip(tried, limits)])
        slope = function.gradient(point)
        if np.isfinite([*slope, *function.losses(point[None])]).all() and np.abs(slope).max() > 1e-9:
            return tuple(point.tolist())
    raise InputError("No usual place is on a slope of this function. Choose one with --start.")


def _final_loss(descent: Descent, center: Array, radius: float) -> float | None:
    """The highest of the last few losses, so that no lucky bounce wins; None if the run leaps or strays."""
    path = [np.array(descent.start)]
    for _, params, *_ in descent:
        if not (math.dist(params, path[-1]) <= _LONGEST_STEP * radius and math.dist(params, center) <= 1.5 * radius):
            return None
        path.append(params)
    worst = float(descent.objective.losses(np.array(path[-5:])).max())
    return worst if np.isfinite(worst) else None


def rated(spec: OptimizerSpec, function: Function, start: Array, steps: int) -> OptimizerSpec:
    """With a default learning rate that suits the function: a built-in one's own, or the best of a short sweep."""
    family = "gd" if isinstance(spec.optimizer, Plain) else spec.name
    if spec.has_natural_rate:
        return spec
    if "lr" in spec.keys or (spec.built_in and family in function.rates):
        return replace(spec, usual_lr=function.rates.get(family, spec.usual_lr))
    descent, disc = (
        Descent(function, spec, tuple(start), min(max(steps, _FEWEST_SWEPT_STEPS), _SWEPT_STEPS)),
        region(function, start),
    )
    losses = ((_final_loss(at_rate(descent, rate), *disc), rate) for rate in ROUND_RATES)
    watchable = list(islice(((loss, rate) for loss, rate in losses if loss is not None), _SWEPT_RATES))
    return replace(spec, usual_lr=min(watchable)[1]) if watchable else spec
