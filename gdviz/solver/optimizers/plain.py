"""Optimizers with one learning rate for all parameters."""

from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.optimizers import FirstOrder, key


@dataclass(frozen=True)
class Plain(FirstOrder):
    """Steepest descent (Cauchy, 1847):  θ ← θ − ηg."""

    rule = (r"$\theta \leftarrow \theta - \eta\,g$",)

    def update(self, gradient: Array, state: Array, lr: float) -> tuple[Array, Array]:
        return -lr * gradient, state


@dataclass(frozen=True)
class Momentum(FirstOrder):
    """Heavy-ball descent (Polyak, 1964):  v ← μv + g,  θ ← θ − ηv."""

    momentum: float = key(0.9)
    rule = (r"$v \leftarrow \mu v + g$", r"$\theta \leftarrow \theta - \eta\,v$")

    def update(self, gradient: Array, velocity: Array, lr: float) -> tuple[Array, Array]:
        velocity = self.momentum * velocity + gradient
        return -lr * velocity, velocity


@dataclass(frozen=True)
class Nesterov(Momentum):
    """Momentum that looks ahead (Nesterov, 1983):  v ← μv + g,  θ ← θ − η(g + μv)."""

    rule = (Momentum.rule[0], r"$\theta \leftarrow \theta - \eta\,(g + \mu v)$")

    def update(self, gradient: Array, velocity: Array, lr: float) -> tuple[Array, Array]:
        velocity = self.momentum * velocity + gradient
        return -lr * (gradient + self.momentum * velocity), velocity


@dataclass(frozen=True)
class Lion(FirstOrder):
    """Steps of one length, by the sign of a momentum (Chen and others, 2023):  θ ← θ − η sign(β₁m + (1 − β₁)g)."""

    beta1: float = key(0.9)
    beta2: float = key(0.99)
    rule = (
        r"$c = \beta_1 m + (1 - \beta_1)\,g$",
        r"$\theta \leftarrow \theta - \eta\,\mathrm{sign}(c)$",
        r"$m \leftarrow \beta_2 m + (1 - \beta_2)\,g$",
    )

    def update(self, gradient: Array, mean: Array, lr: float) -> tuple[Array, Array]:
        change = -lr * np.sign(self.beta1 * mean + (1 - self.beta1) * gradient)
        return change, self.beta2 * mean + (1 - self.beta2) * gradient
