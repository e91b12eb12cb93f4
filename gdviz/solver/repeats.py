"""A run made again with other seeds, and what can be concluded from such repeats."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.descent import Descent
from gdviz.solver.history import History, Thinning
from gdviz.solver.objective import Objective
from gdviz.solver.rates import sound_history
from gdviz.solver.workers import mapped

BAND = (0.1, 0.9)  # the quantiles of the seeds that it reaches
_CHANCE = 0.05  # a split of the wins that is likelier than this between equals is noise
FEWEST_TELLING_SEEDS = 6  # with fewer, even winning them all is that likely


def seeds_from(first: int, count: int) -> list[int]:
    return [(first + more) % 2**32 for more in range(count)]


class Repeat(NamedTuple):
    """What is kept of a run on one seed."""

    lr: float
    steps: Array
    epochs: Array
    losses: Array
    held_out_losses: Array | None
    last: Array | None  # the parameters, unless it blew up
    diverged_at: int | None

    @classmethod
    def of(cls, history: History, on_test: Objective | None) -> "Repeat":
        assert history.descent is not None
        held_out = on_test.losses(history.params) if on_test else None
        last = history.params[-1].copy() if history.blew_up_at is None else None
        steps, rate = history.steps, history.descent.spec.lr
        return cls(rate, steps, history.epoch_at(steps), history.losses, held_out, last, history.diverged_at)


def _repeat(on_sample: Objective, on_test: Objective | None, thinning: Thinning, descent: Descent) -> Repeat:
    return Repeat.of(sound_history(descent, on_sample, thinning), on_test)


def repeats_of(
    descents: Sequence[Descent], on_sample: Objective, on_test: Objective | None, thinning: Thinning
) -> list[Repeat]:
    label, may_share = f"{descents[0].spec.caption} on other seeds", descents[0].may_share
    found = mapped(partial(_repeat, on_sample, on_test, thinning), descents, label, may_share)
    return [found[descent] for descent in descents]


def spread_at(repeats: Sequence[Repeat], times: Array, by_epoch: bool, held_out: bool) -> Array:
    """Rows of the band's low edge, the median and the high edge. A run that has blown up counts as very high."""
    curves = []
    for one in repeats:
        clock, losses = one.epochs if by_epoch else one.steps, one.held_out_losses if held_out else one.losses
        assert losses is not None
        found = np.nan_to_num(losses, nan=1e300).clip(max=1e300)[clock.searchsorted(times + 1e-9, side="right") - 1]
        curves.append(np.where((times > clock[-1] + 1e-9) & (one.last is None), 1e300, found))
    return np.quantile(curves, [BAND[0], 0.5, BAND[1]], axis=0)


def wins(losses: Array) -> list[int]:
    """For each row of (runs, seeds), on how many seeds no run's loss was lower."""
    return ((losses == losses.min(axis=0)) & np.isfinite(losses)).sum(axis=1).tolist()


def lead_over(leader: Array, other: Array) -> dict[str, object]:
    """On how many seeds each had the lower loss, and whether a two-sided sign test puts that down to chance."""
    ahead, behind = int((leader < other).sum()), int((leader > other).sum())
    chance = 2 * sum(math.comb(ahead + behind, n) for n in range(min(ahead, behind) + 1)) / 2 ** (ahead + behind)
    is_exact = len(set(leader)) == len(set(other)) == 1 and ahead + behind > 0  # no seed changes either
    return {"ahead": ahead, "behind": behind, "exact": is_exact, "within_noise": chance > _CHANCE and not is_exact}
