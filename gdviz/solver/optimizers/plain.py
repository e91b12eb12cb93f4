"""Optimizers with one learning rate for all parameters."""

from dataclasses import dataclass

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
