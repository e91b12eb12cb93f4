"""Optimizers that scale each parameter's step by the size of its past gradients."""

from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array
from gdviz.options import checks
from gdviz.solver.batches import BatchObjective
from gdviz.solver.optimizers import FirstOrder, State, key


@dataclass(frozen=True)
class Adagrad(FirstOrder):
    """A rate for each parameter (Duchi, Hazan and Singer, 2011):  s ← s + g²,  θ ← θ − ηg/(√s + ε)."""

    eps: float = key(1e-10, checks.positive)
    rule = (r"$s \leftarrow s + g^2$", r"$\theta \leftarrow \theta - \eta\,g\,/\,(\sqrt{s} + \varepsilon)$")

    def remember(self, squares: Array, gradient: Array) -> Array:
        return squares + gradient * gradient

    def update(self, gradient: Array, squares: Array, lr: float) -> tuple[Array, Array]:
        squares = self.remember(squares, gradient)
        return -lr * gradient / (np.sqrt(squares) + self.eps), squares


@dataclass(frozen=True)
class RMSprop(Adagrad):
    """Adagrad that forgets (Tieleman and Hinton, 2012):  s ← αs + (1 − α)g²."""

    eps: float = key(1e-8, checks.positive)
    alpha: float = key(0.99)
    rule = (r"$s \leftarrow \alpha s + (1 - \alpha)\,g^2$", Adagrad.rule[1])

    def remember(self, squares: Array, gradient: Array) -> Array:
        return self.alpha * squares + (1 - self.alpha) * gradient * gradient


Pair = tuple[Array, Array]


@dataclass(frozen=True)
class Adadelta(FirstOrder):
    """RMSprop scaled by the size of its own past steps (Zeiler, 2012):  θ ← θ − ηg√(u + ε)/√(s + ε)."""

    rho: float = key(0.9)
    eps: float = key(1e-6, checks.positive)
    rule = (
        r"$s \leftarrow \rho s + (1 - \rho)\,g^2$",
        r"$d = g\,\sqrt{(u + \varepsilon)/(s + \varepsilon)}$",
        r"$u \leftarrow \rho u + (1 - \rho)\,d^2$",
        r"$\theta \leftarrow \theta - \eta\,d$",
    )

    def init(self, params: Array) -> Pair:
        return np.zeros_like(params), np.zeros_like(params)

    def update(self, gradient: Array, state: Pair, lr: float) -> tuple[Array, Pair]:
        squares, steps = state
        squares = self.rho * squares + (1 - self.rho) * gradient * gradient
        change = gradient * np.sqrt((steps + self.eps) / (squares + self.eps))
        return -lr * change, (squares, self.rho * steps + (1 - self.rho) * change * change)


Moments = tuple[int, Array, Array]


@dataclass(frozen=True)
class Adam(FirstOrder):
    """Running moments, corrected for their zero start (Kingma and Ba, 2015):  θ ← θ − ηm̂/(√v̂ + ε)."""

    beta1: float = key(0.9)
    beta2: float = key(0.999)
    eps: float = key(1e-8, checks.positive)
    rule = (
        r"$m \leftarrow \beta_1 m + (1 - \beta_1)\,g$",
        r"$v \leftarrow \beta_2 v + (1 - \beta_2)\,g^2$",
        r"$\theta \leftarrow \theta - \eta\,\hat{m}\,/\,(\sqrt{\hat{v}} + \varepsilon)$",
    )

    def init(self, params: Array) -> Moments:
        return 0, np.zeros_like(params), np.zeros_like(params)

    def update(self, gradient: Array, state: Moments, lr: float) -> tuple[Array, Moments]:
        step, mean, squares = state
        step += 1
        mean = self.beta1 * mean + (1 - self.beta1) * gradient
        squares = self.beta2 * squares + (1 - self.beta2) * gradient * gradient
        spread = np.sqrt(squares / (1 - self.beta2**step)) + self.eps
        return -lr / (1 - self.beta1**step) * mean / spread, (step, mean, squares)


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam with weight decay apart from the gradient (Loshchilov and Hutter, 2019):  w ← w − ηλw."""

    weight_decay: float = key(0.01, checks.not_negative)
    rule = (*Adam.rule[:2], r"$\theta \leftarrow \theta - \eta\,(\hat{m}/(\sqrt{\hat{v}} + \varepsilon) + \lambda w)$")

    def step(self, objective: BatchObjective, params: Array, state: State, lr: float) -> tuple[Array, State]:
        change, state = self.update(objective.gradient(params), state, lr)
        return params * (1 - lr * self.weight_decay * objective.is_weight) + change, state
