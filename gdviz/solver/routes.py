"""Where the action is on a function, and learning rates that keep a run there."""

from dataclasses import replace
from itertools import islice

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.descent import Descent
from gdviz.solver.functions import Function
from gdviz.solver.optimizers.plain import Plain
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.rates import ROUND_RATES, at_rate

_SWEPT_STEPS = 300
_SWEPT_RATES = 4  # the highest ones that keep to the region; lower ones only crawl
_LONGEST_STEP = 0.4  # of the region's radius


def region(function: Function, start: Array) -> tuple[Array, float]:
    """The centre and radius of the disc in which a route is worth watching.

    It is centred on the nearest minimum, or else saddle point, and reaches the start.
    """
    landmarks = np.reshape(function.minima or function.saddles, (-1, 2))
    distances = np.hypot(*(landmarks - start).T)
    if len(landmarks) and distances.min() > 1e-6 * np.hypot(*start):
        return landmarks[distances.argmin()], float(distances.min())
    return start, 2 * max(1.0, float(np.hypot(*start)))


def _final_loss(descent: Descent, center: Array, radius: float) -> float | None:
    """The highest of the last few losses, so that no lucky bounce wins; None if the run leaps or strays."""
    path = [np.array(descent.start)]
    for _, params, _ in descent:
        if not (
            np.hypot(*(params - path[-1])) <= _LONGEST_STEP * radius and np.hypot(*(params - center)) <= 1.5 * radius
        ):
            return None
        path.append(params)
    worst = float(descent.objective.losses(np.array(path[-5:])).max())
    return worst if np.isfinite(worst) else None


def rated(spec: OptimizerSpec, function: Function, start: Array, steps: int) -> OptimizerSpec:
    """With a default learning rate that suits the function: a built-in one's own, or the best of a short sweep."""
    family = "gd" if isinstance(spec.optimizer, Plain) else spec.name
    if "lr" in spec.keys or (spec.built_in and family in function.rates):
        return replace(spec, usual_lr=function.rates.get(family, spec.usual_lr))
    descent, disc = Descent(function, spec, tuple(start), min(steps, _SWEPT_STEPS)), region(function, start)
    losses = ((_final_loss(at_rate(descent, rate), *disc), rate) for rate in ROUND_RATES)
    watchable = list(islice(((loss, rate) for loss, rate in losses if loss is not None), _SWEPT_RATES))
    return replace(spec, usual_lr=min(watchable)[1]) if watchable else spec
