"""One pass over a run, keeping a few thousand of its steps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.report import progress
from gdviz.solver.descent import NO_ROWS, Descent, Objective

_LARGEST_KEPT_BATCH = 128  # rings on more rows than this would hide the picture
_SETTLED_SHARE = 0.95
_CHEAP = 20_000


@dataclass(frozen=True)
class Thinning:
    """Which steps to keep: all of the first `dense`, then one in every step // `density`."""

    dense: int
    density: int
    period: int = 1  # steps in an epoch; epoch ends are preferred

    @classmethod
    def suited(cls, cost: int, frames: int, period: int = 1) -> "Thinning":
        """For a model that takes about `cost` operations to judge: the dearer, the fewer steps are kept."""
        density = max(frames, 400 if cost <= _CHEAP else 100)
        return cls(max(density, 4000 if cost <= _CHEAP else 400), density, period)

    def after(self, step: int) -> int:
        """The next step to keep."""
        gap = 1 if step < self.dense else max(1, step // self.density)
        epoch_end = (step + gap) // self.period * self.period
        return epoch_end if epoch_end > step else step + gap


@dataclass(frozen=True, eq=False)
class Trace:
    """The kept steps of a run. It ends early, on its last finite step, if the run blew up."""

    steps: Array
    params: Array
    batches: list[Array]
    losses: Array
    blew_up_at: int | None = None
    descent: Descent | None = None  # None for training done elsewhere

    @classmethod
    def of(cls, kept: list[tuple[int, Array, Array]], losses: Array, descent: Descent | None = None) -> "Trace":
        broken = np.flatnonzero(~np.isfinite(losses))
        if len(broken) and broken[0] == 0:
            raise InputError("The loss at the start is not finite. Start somewhere else.")
        steps, params, batches = zip(*kept[: broken[0] if len(broken) else None])
        blew_up_at = kept[broken[0]][0] if len(broken) else None
        return cls(np.array(steps), np.array(params), list(batches), losses[: len(steps)], blew_up_at, descent)

    @cached_property
    def epochs(self) -> Array:
        return self.descent.epoch_at(self.steps) if self.descent else np.full(len(self.steps), np.nan)


def trace(descent: Descent, judge: Objective, thinning: Thinning) -> Trace:
    """`judge` gives the losses: the objective itself, or the same on a sample of its rows."""
    kept = []
    wanted = 0
    for step, params, batch in progress(descent, descent.recipe.caption, descent.steps + 1, "steps"):
        if step == wanted:
            # A copy, or the batch would keep its whole epoch's permutation alive.
            kept.append((step, params, batch.copy() if len(batch) <= _LARGEST_KEPT_BATCH else NO_ROWS))
            if not np.isfinite(params).all():
                break
            wanted = min(thinning.after(step), descent.steps)
    return Trace.of(kept, judge.losses(np.array([params for _, params, _ in kept])), descent)


def lasting_from(holds: Array) -> int | None:
    """The index from which `holds` is true to the end, or None if it ends false."""
    return int(np.flatnonzero(~holds).max(initial=-1)) + 1 if holds[-1] else None


def settled_from(losses: Array, lowest: float) -> int | None:
    """Where a run had covered 95% of the way from its start to `lowest`, and stayed there."""
    if lowest >= losses[0]:
        return None
    return lasting_from(losses <= losses[0] - _SETTLED_SHARE * (losses[0] - lowest))
