"""Optimizers turn an objective's gradient into the next parameters. Rules and defaults are those of `torch.optim`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np

from gdviz.arrays import Array
from gdviz.options import checks
from gdviz.solver.objective import Objective

State = Any  # whatever an optimizer carries from one step to the next


class Optimizer(Protocol):
    """Two pure functions over a flat vector of parameters."""

    def init(self, params: Array) -> State:
        """The state before the first step."""

    def step(self, objective: Objective, batch: Array, params: Array, state: State, lr: float) -> tuple[Array, State]:
        """The next parameters and the next state."""


@runtime_checkable
class UpdateRule(Protocol):
    """The short way to write an optimizer, for one that needs only the gradient."""

    def init(self, params: Array) -> State: ...

    def update(self, gradient: Array, state: State, lr: float) -> tuple[Array, State]:
        """The change to add to the parameters, and the next state."""


class FirstOrder(ABC):
    """An Optimizer that is written as an UpdateRule. Its state starts as zeros unless it says otherwise."""

    def init(self, params: Array) -> State:
        return np.zeros_like(params)

    @abstractmethod
    def update(self, gradient: Array, state: State, lr: float) -> tuple[Array, State]: ...

    def step(self, objective: Objective, batch: Array, params: Array, state: State, lr: float) -> tuple[Array, State]:
        change, state = self.update(objective.gradient(params, batch), state, lr)
        return params + change, state


@dataclass(frozen=True, eq=False)
class OwnOptimizer(FirstOrder):
    """A user's UpdateRule. It may be changed in place, so no two of these wrappers are equal."""

    own: UpdateRule

    def init(self, params: Array) -> State:
        return self.own.init(params)

    def update(self, gradient: Array, state: State, lr: float) -> tuple[Array, State]:
        return self.own.update(gradient, state, lr)


def key(default: float, check: checks.Check = checks.below_one) -> Any:
    """Declare a setting that `name:key=value` can give. Most are decay rates."""
    return field(default=default, metadata={"check": check})
