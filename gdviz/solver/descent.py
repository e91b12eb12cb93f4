"""The training loop, and the frames that it emits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.solver.batches import NO_ROWS, BatchObjective, batches
from gdviz.solver.objective import DataObjective, Objective
from gdviz.solver.optimizers.spec import SCHEDULES, OptimizerSpec

DEFAULT_STEPS, NETWORK_STEPS = 300, 600
S = TypeVar("S", bound=Training)


@dataclass(frozen=True, eq=False, init=False)
class Frame:
    """The model after `step` updates. Its metrics cost a pass over the rows, so they wait to be asked for."""

    step: int
    epoch: float
    batch: Array = field(repr=False)  # the rows that this step learned from
    params: Array = field(repr=False)  # as trained
    _objective: DataObjective = field(repr=False)
    _on_test: DataObjective | None = field(repr=False)

    def __init__(
        self,
        step: int,
        epoch: float,
        batch: Array,
        params: Array,
        objective: DataObjective,
        on_test: DataObjective | None = None,
    ) -> None:
        """A frozen dataclass's own would take a tenth of a small model's step."""
        vars(self).update(step=step, epoch=epoch, batch=batch, params=params, _objective=objective, _on_test=on_test)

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


# A step's number, its parameters, the rows that it learned from, and the evaluations and the epochs so far.
Step = tuple[int, Array, Array, int, float]


@dataclass(frozen=True)
class Descent:
    """A run, yet to be made. Iterating it gives its Steps, the same every time."""

    objective: Objective
    spec: OptimizerSpec
    start: tuple[float, ...]
    steps: int
    shuffle: bool = True
    seed: int = 0
    epochs: float | None = None  # a budget that can end it before `steps`, where the cost of a step is not known
    fewest: int = 1  # steps that are taken even past that budget

    @property
    def may_share(self) -> bool:
        """Whether another process may make it: the user's own objects, and all functions, stay in this one."""
        objective = self.objective
        return self.spec.built_in and isinstance(objective, DataObjective) and not objective.model.is_users

    def __iter__(self) -> Iterator[Step]:
        objective, optimizer, params = self.objective, self.spec.optimizer, np.array(self.start)
        rate, schedule, rows = self.spec.lr, SCHEDULES[self.spec.schedule], objective.rows
        state, on_batch = optimizer.init(params.copy()), BatchObjective(objective)
        step = np.errstate(all="ignore")(optimizer.step)  # a diverging run is a result, not a fault
        evaluations = rows_read = 0
        allowed = self.epochs * rows + 1e-6 if self.epochs else math.inf
        params.flags.writeable = False
        yield 0, params, NO_ROWS, 0, 0.0
        for done, batch in zip(range(self.steps), batches(rows, self.spec.batch(rows), self.shuffle, self.seed)):
            lr = rate * schedule(rows_read / allowed if self.epochs else done / self.steps)
            on_batch.begin(batch)
            stepped, state = step(on_batch, params, state, lr)
            cost = on_batch.evaluations or 1
            evaluations, rows_read = evaluations + cost, rows_read + cost * len(batch)
            if rows_read > allowed and done >= self.fewest:
                return
            params = objective.after_step(params, stepped, batch)
            params.setflags(write=False)
            yield done + 1, params, batch, evaluations, rows_read / rows


def budgeted(settings: S, steps: int) -> S:
    """With so many steps, unless the settings have a budget of their own."""
    return settings if settings.steps or settings.epochs else replace(settings, steps=steps)


def descent_of(objective: Objective, spec: OptimizerSpec, start: Array, settings: Training, fewest: int = 1) -> Descent:
    """With the steps that `--steps` or `--epochs` allows."""
    rows, steps, epochs = objective.rows, settings.steps or DEFAULT_STEPS, None
    if settings.steps and settings.epochs:
        raise InputError("Give --steps or --epochs, not both.")
    if settings.epochs:
        limits.within(settings.epochs * spec.steps_per_epoch(rows), limits.STEPS, "steps", "Lower --epochs.")
        steps = max(fewest, spec.steps_within(settings.epochs, rows))
        epochs = None if spec.is_first_order else settings.epochs
    seed = settings.seed if settings.shuffle and spec.batch(rows) < rows else 0  # so that runs that are alike are equal
    return Descent(objective, spec, tuple(start.tolist()), steps, settings.shuffle, seed, epochs, fewest)
