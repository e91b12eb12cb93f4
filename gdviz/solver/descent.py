"""The training loop, and the frames that it emits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.solver.objective import DataObjective, Objective
from gdviz.solver.optimizers.spec import SCHEDULES, OptimizerSpec

DEFAULT_STEPS, NETWORK_STEPS = 300, 600
S = TypeVar("S", bound=Training)
NO_ROWS = np.empty(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Frame:
    """The model after `step` updates. Its metrics cost a pass over the rows, so they wait to be asked for."""

    step: int
    epoch: float
    batch: Array = field(repr=False)  # the rows that this step learned from
    params: Array = field(repr=False)  # as trained
    _objective: DataObjective = field(repr=False)
    _on_test: DataObjective | None = field(default=None, repr=False)

    @property
    def w(self) -> Any:
        """An array or, for a network, a list with one for each layer."""
        return self._objective.model.weights(self.params)[0]

    @property
    def b(self) -> Any:
        """A number, an array for more than two classes, or for a network a list with an array for each layer."""
        return self._objective.model.weights(self.params)[1]

    @cached_property
    def metrics(self) -> dict[str, float]:
        return {name: float(values[0]) for name, values in self._objective.metrics(self.params[None]).items()}

    @property
    def loss(self) -> float:
        return self.metrics["loss"]

    @cached_property
    def test_loss(self) -> float:
        """On the held-out rows; NaN if there are none."""
        return float(self._on_test.losses(self.params[None])[0]) if self._on_test else math.nan

    @property
    def error(self) -> float:
        return self.metrics.get("error", math.nan)

    @property
    def accuracy(self) -> float:
        return self.metrics.get("accuracy", math.nan)

    @property
    def r2(self) -> float:
        return self.metrics.get("r2", math.nan)


def _batches(rows: int, size: int, shuffle: bool, seed: int) -> Iterator[Array]:
    order = np.arange(rows)
    order.flags.writeable = False
    if size == rows:
        yield from repeat(order)
    random = np.random.RandomState(seed)
    while True:
        if shuffle:
            order = random.permutation(rows)
            order.flags.writeable = False
        for first in range(0, rows, size):
            yield order[first : first + size]


@dataclass(frozen=True)
class Descent:
    """A run, yet to be made. Iterating it gives (step, parameters, batch), the same every time."""

    objective: Objective
    spec: OptimizerSpec
    start: tuple[float, ...]
    steps: int
    shuffle: bool = True
    seed: int = 0

    def epoch_at(self, step: Any) -> Any:
        return self.spec.epoch_at(step, self.objective.rows)

    def __iter__(self) -> Iterator[tuple[int, Array, Array]]:
        objective, optimizer, params = self.objective, self.spec.optimizer, np.array(self.start)
        rate, schedule = self.spec.lr, SCHEDULES[self.spec.schedule]
        batches = _batches(objective.rows, self.spec.batch(objective.rows), self.shuffle, self.seed)
        state = optimizer.init(params.copy())
        params.flags.writeable = False
        yield 0, params, NO_ROWS
        for done, batch in zip(range(self.steps), batches):
            lr = rate * schedule(done / self.steps)
            with np.errstate(all="ignore"):  # a diverging run is a result, not a fault
                stepped, state = optimizer.step(objective, batch, params, state, lr)
            params = objective.after_step(params, stepped, batch)
            params.setflags(write=False)
            yield done + 1, params, batch


def budgeted(settings: S, steps: int) -> S:
    """With so many steps, unless the settings have a budget of their own."""
    return settings if settings.steps or settings.epochs else replace(settings, steps=steps)


def budget(settings: Training, spec: OptimizerSpec, rows: int, fewest: int = 1) -> int:
    """How many steps `--steps` or `--epochs` allows a spec."""
    if settings.steps and settings.epochs:
        raise InputError("Give --steps or --epochs, not both.")
    if not settings.epochs:
        return settings.steps or DEFAULT_STEPS
    limits.within(settings.epochs * spec.steps_per_epoch(rows), limits.STEPS, "steps", "Lower --epochs.")
    return max(fewest, spec.steps_within(settings.epochs, rows))
