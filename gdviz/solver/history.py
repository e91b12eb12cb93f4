"""One pass over a run, keeping a few thousand of its steps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.report import progress
from gdviz.solver.batches import NO_ROWS
from gdviz.solver.descent import Descent
from gdviz.solver.objective import Objective

_LARGEST_KEPT_BATCH = 128  # rings on more rows than this would hide the picture
_SETTLED_SHARE = 0.95
_CHEAP = 20_000
_KEPT_NUMBERS, _FEWEST_KEPT = 25_000_000, 60
_LATE_BLOCK = 12  # consecutive steps, which hold whole swings of 2, 3, 4 or 6 steps


def cost_of(objective: Objective) -> int:
    """About how many operations it takes to find the loss of one model."""
    return objective.rows * math.ceil(objective.is_weight.size / 3)


def most_kept(size: int) -> int:
    """How many steps of a model with so many parameters are worth their memory."""
    return max(_FEWEST_KEPT, _KEPT_NUMBERS // size)


def late_steps(steps: int, objective: Objective) -> Array:
    """The steps that a run is judged by: its last quarter, two at least, or evenly spread blocks of a long one."""
    count = min(steps + 1, max(2, steps // 4))
    blocks = min(84 if cost_of(objective) <= _CHEAP else 10, most_kept(objective.is_weight.size) // (4 * _LATE_BLOCK))
    if count <= blocks * _LATE_BLOCK:
        return np.arange(steps - count + 1, steps + 1)
    firsts = np.linspace(steps - count + 1, steps - _LATE_BLOCK + 1, blocks).astype(int)
    return (firsts[:, None] + np.arange(_LATE_BLOCK)).ravel()


@dataclass(frozen=True)
class Thinning:
    """Which steps to keep: all of the first `dense`, then one in every step // `density`."""

    dense: int
    density: int
    period: int = 1  # steps in an epoch; epoch ends are preferred
    also: tuple[int, ...] = ()  # steps that are wanted whatever the rest

    @classmethod
    def suited(cls, cost: int, frames: int, period: int = 1) -> "Thinning":
        """For a model that takes about `cost` operations to judge: the dearer, the fewer steps are kept."""
        density = max(frames, 400 if cost <= _CHEAP else 100)
        return cls(max(density, 4000 if cost <= _CHEAP else 400), density, period)

    def halved(self) -> "Thinning":
        return replace(self, dense=max(1, self.dense // 2), density=max(1, self.density // 2))

    def within(self, most: int, last: int) -> "Thinning":
        """Thin enough to keep no more than `most` steps up to `last`."""
        return self if self.density == 1 or len(self.up_to(last)) <= most else self.halved().within(most, last)

    def after(self, step: int) -> int:
        """The next step to keep."""
        gap = 1 if step < self.dense else max(1, step // self.density)
        epoch_end = (step + gap) // self.period * self.period
        return epoch_end if epoch_end > step else step + gap

    def up_to(self, last: int) -> list[int]:
        """Every step to keep, from 0 to `last`."""
        steps = [0]
        while steps[-1] < last:
            steps.append(min(self.after(steps[-1]), last))
        return steps


@dataclass(frozen=True, eq=False)
class History:
    """The kept steps of a run. It ends early, on its last finite step, if the run blew up."""

    steps: Array
    params: Array
    batches: Sequence[Array]
    losses: Array
    blew_up_at: int | None = None
    descent: Descent | None = None  # None for training done elsewhere
    late: Array = field(default_factory=lambda: NO_ROWS)  # the steps that it is judged by
    epochs: Array | None = None  # for each step, and for the one at which it blew up
    evaluations: int | None = None  # in all

    @classmethod
    def of(cls, steps: Sequence[int], params: Array, losses: Array) -> "History":
        """Up to the first loss that is not finite."""
        end = int(np.append(np.isfinite(losses), False).argmin())
        if end == 0:
            raise InputError("The loss at the start is not finite. Start somewhere else.")
        blew_up_at = steps[end] if end < len(steps) else None
        return cls(np.array(steps[:end]), params[:end], [NO_ROWS] * end, losses[:end], blew_up_at)

    def epoch_at(self, step: Any) -> Any:
        """For one step or an array of them; NaN for training done elsewhere."""
        if self.epochs is None:
            return step * math.nan
        return np.interp(step, self.steps if self.blew_up_at is None else [*self.steps, self.blew_up_at], self.epochs)

    @property
    def late_loss(self) -> float:
        """The mean loss over the last quarter of the run; infinite if the run blew up."""
        if self.blew_up_at is not None:
            return math.inf
        return float((self.losses[self.steps.searchsorted(self.late)] / len(self.late)).sum())

    def above_start(self, share: float) -> float:
        """The loss that is higher than the start's by this share of its size."""
        return float(self.losses[0] + share * abs(self.losses[0]))

    @cached_property
    def diverged_at(self) -> int | None:
        """The step from which the loss is, on average, above start + |start|; None if it does not end there.

        Training done elsewhere may be any series of models, and a loss with a margin can start at 0, so those diverge
        only by not being finite.
        """
        limit = self.above_start(1)
        if self.descent is None or self.descent.objective.may_rise or self.late_loss <= limit:
            return self.blew_up_at
        with np.errstate(over="ignore"):
            excess = np.concatenate([[0], np.cumsum(self.losses - limit)])
        first = len(excess) - 1 - int(excess[::-1].argmin())
        return int(self.steps[first]) if first < len(self.steps) else self.blew_up_at


def history_of(descent: Descent, on_sample: Objective, thinning: Thinning | None = None) -> History:
    """`on_sample` gives the losses: the objective itself, or the same on a sample of its rows.

    With no `thinning`, only the start and the steps that the run is judged by are kept.
    """
    late = late_steps(descent.steps, on_sample)
    thinning = thinning and thinning.within(most_kept(len(descent.start)), descent.steps)
    wanted = {0, *late.tolist(), *((*thinning.up_to(descent.steps), *thinning.also) if thinning else ())}
    kept, last = [], 0
    for last, params, batch, evaluations, epoch in progress(descent, descent.spec.caption, descent.steps + 1, "steps"):
        if last in wanted:
            # A copy, or the batch would keep its whole epoch's permutation alive.
            rows = batch.copy() if len(batch) <= _LARGEST_KEPT_BATCH else NO_ROWS
            kept.append((last, params, rows, evaluations, epoch))
            if not np.isfinite(params).all():
                break
    else:
        if last < descent.steps:  # it has used up its epochs, and only now is it known which steps to keep
            return history_of(replace(descent, steps=last), on_sample, thinning)
    steps, points, batches, counts, epochs = zip(*kept)
    params = np.array(points)
    history = History.of(steps, params, on_sample.losses(params))
    made = len(history.steps) + (history.blew_up_at is not None)
    return replace(
        history,
        batches=batches[: len(history.steps)],
        descent=descent,
        late=late,
        epochs=np.array(epochs[:made]),
        evaluations=counts[made - 1],
    )


def settled_from(losses: Array, lowest: float) -> int | None:
    """Where a run had covered 95% of the way from its start to `lowest`, and stayed there."""
    if lowest >= losses[0]:
        return None
    settled = losses <= losses[0] - _SETTLED_SHARE * (losses[0] - lowest)
    return int(np.flatnonzero(~settled).max(initial=-1)) + 1 if settled[-1] else None
