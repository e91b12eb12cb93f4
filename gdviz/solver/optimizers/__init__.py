"""Optimizers take one step on an objective. Where `torch.optim` has one, its rule and defaults are the same here."""

from abc import ABC, abstractmethod
from dataclasses import field
from typing import Any, Protocol

import numpy as np

from gdviz.arrays import Array
from gdviz.options import checks
from gdviz.solver.batches import BatchObjective

State = Any  # whatever an optimizer carries from one step to the next


class Optimizer(Protocol):
    """Two pure functions over a flat vector of parameters."""

    def init(self, params: Array) -> State:
        """The state before the first step."""

    def step(self, objective: BatchObjective, params: Array, state: State, lr: float) -> tuple[Array, State]:
        """The next parameters and the next state."""


class FirstOrder(ABC):
    """An Optimizer that needs one gradient a step. Its state starts as zeros unless it says otherwise."""

    def init(self, params: Array) -> State:
        return np.zeros_like(params)

    @abstractmethod
    def update(self, gradient: Array, state: State, lr: float) -> tuple[Array, State]:
        """The change to add to the parameters, and the next state."""

    def step(self, objective: BatchObjective, params: Array, state: State, lr: float) -> tuple[Array, State]:
        change, state = self.update(objective.gradient(params), state, lr)
        return params + change, state


def key(default: float, check: checks.Check = checks.below_one) -> Any:
    """Declare a setting that `name:key=value` can give. Most are decay rates."""
    return field(default=default, metadata={"check": check})
