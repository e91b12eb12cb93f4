"""The learning rate that does best within a run's budget."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from gdviz.solver.descent import Descent
from gdviz.solver.history import history_of
from gdviz.solver.objective import Objective
from gdviz.solver.rates import at_rate, sound_history
from gdviz.solver.workers import mapped

TUNING_SEEDS = 3
_FURTHEST = 1e8  # times the default
_JUDGED_SHARE = 0.05


def _around(rate: float, factors: Iterable[float], digits: int) -> list[float]:
    return [float(f"{rate * factor:.{digits}g}") for factor in factors]


def _final_loss(on_sample: Objective, descent: Descent) -> float:
    """The mean over the last twentieth of the run, so that no lucky step wins."""
    history = history_of(descent, on_sample)
    if history.diverged_at is not None:
        return math.inf
    return float(history.losses[history.steps >= (1 - _JUDGED_SHARE) * history.steps[-1]].mean())


def best_rate(descents: Sequence[Descent], on_sample: Objective) -> float:
    """By the median training loss of one run on several seeds: in half decades, and then finely around the best."""
    sound = sound_history(descents[0], on_sample).descent
    assert sound is not None
    usual = sound.spec.lr
    losses: dict[float, float] = {}

    def best_with(rates: Iterable[float]) -> float:
        """Of equals, the one nearest the default."""
        tried = {rate: [at_rate(one, rate) for one in descents] for rate in rates if rate not in losses}
        jobs = [one for some in tried.values() for one in some]
        found = mapped(partial(_final_loss, on_sample), jobs, f"Tuning {sound.spec.caption}", sound.may_share)
        losses.update({rate: float(f"{np.median([found[one] for one in some]):.12g}") for rate, some in tried.items()})
        return min(losses, key=lambda rate: (losses[rate], abs(math.log(rate / usual))))

    best = best_with([usual, *_around(usual, (0.1, 0.3, 3, 10, 30), 1)])
    while best in (min(losses), max(losses)) and 1 / _FURTHEST < best / usual < _FURTHEST:
        best = best_with(_around(best, (3,) if best == max(losses) else (0.3,), 1))
    best = best_with(_around(best, (0.5, 0.7, 1.5, 2), 1))
    # With no noise, the best rate can lie just under one that diverges.
    return best_with(_around(best, (0.8, 0.9, 1.1, 1.2, 1.3), 2)) if len(set(descents)) == 1 else best
