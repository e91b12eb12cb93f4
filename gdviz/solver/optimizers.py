"""The update rules. Updates and default settings are those of `torch.optim`."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from gdviz.arrays import Array


@runtime_checkable
class Optimizer(Protocol):
    """Two pure functions over a flat vector of parameters."""

    def init(self, params: Array) -> Any:
        """The state before the first step."""

    def update(self, gradient: Array, state: Any, lr: float) -> tuple[Array, Any]:
        """The change to add to the parameters, and the next state."""


@dataclass(frozen=True)
class Plain:
    """Steepest descent (Cauchy, 1847):  θ ← θ − ηg."""

    rule = (r"$\theta \leftarrow \theta - \eta\,g$",)

    def init(self, params: Array) -> None:
        return None

    def update(self, gradient: Array, state: None, lr: float) -> tuple[Array, None]:
        return -lr * gradient, None


@dataclass(frozen=True)
class Momentum:
    """Heavy-ball descent (Polyak, 1964):  v ← μv + g,  θ ← θ − ηv."""

    momentum: float = 0.9
    rule = (r"$v \leftarrow \mu v + g$", r"$\theta \leftarrow \theta - \eta\,v$")

    def init(self, params: Array) -> Array:
        return np.zeros_like(params)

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
class Adagrad:
    """A rate for each parameter (Duchi, Hazan and Singer, 2011):  s ← s + g²,  θ ← θ − ηg/(√s + ε)."""

    eps: float = 1e-10
    rule = (r"$s \leftarrow s + g^2$", r"$\theta \leftarrow \theta - \eta\,g\,/\,(\sqrt{s} + \varepsilon)$")

    def init(self, params: Array) -> Array:
        return np.zeros_like(params)

    def remember(self, squares: Array, gradient: Array) -> Array:
        return squares + gradient * gradient

    def update(self, gradient: Array, squares: Array, lr: float) -> tuple[Array, Array]:
        squares = self.remember(squares, gradient)
        return -lr * gradient / (np.sqrt(squares) + self.eps), squares


@dataclass(frozen=True)
class RMSprop(Adagrad):
    """Adagrad that forgets (Tieleman and Hinton, 2012):  s ← αs + (1 − α)g²."""

    eps: float = 1e-8
    alpha: float = 0.99
    rule = (r"$s \leftarrow \alpha s + (1 - \alpha)\,g^2$", Adagrad.rule[1])

    def remember(self, squares: Array, gradient: Array) -> Array:
        return self.alpha * squares + (1 - self.alpha) * gradient * gradient


Moments = tuple[int, Array, Array]


@dataclass(frozen=True)
class Adam:
    """Running moments, corrected for their zero start (Kingma and Ba, 2015):  θ ← θ − ηm̂/(√v̂ + ε)."""

    beta1: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8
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
    """Adam with weight decay apart from the gradient (Loshchilov and Hutter, 2019):  w ← w − ηλw.

    The descent applies the decay, since only it knows which parameters are weights and which biases.
    """

    weight_decay: float = 0.01
    rule = (*Adam.rule[:2], r"$\theta \leftarrow \theta - \eta\,(\hat{m}/(\sqrt{\hat{v}} + \varepsilon) + \lambda w)$")


class Preset(NamedTuple):
    caption: str
    kind: Any
    lr: float  # for standardised data
    batch: int | None = None  # None is all rows


PRESETS = {
    "gd": Preset("GD", Plain, 0.5),
    "sgd": Preset("SGD", Plain, 0.3, batch=1),
    "minibatch": Preset("Minibatch", Plain, 0.5, batch=10),
    "momentum": Preset("Momentum", Momentum, 0.1),
    "nesterov": Preset("Nesterov", Nesterov, 0.1),
    "adagrad": Preset("Adagrad", Adagrad, 0.5),
    "rmsprop": Preset("RMSprop", RMSprop, 0.03),
    "adam": Preset("Adam", Adam, 0.1),
    "adamw": Preset("AdamW", AdamW, 0.1),
}
