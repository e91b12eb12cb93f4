"""The optimizers that have names."""

from typing import Any, NamedTuple

from gdviz.solver.optimizers.adaptive import Adadelta, Adagrad, Adam, AdamW, RMSprop
from gdviz.solver.optimizers.plain import Lion, Momentum, Nesterov, Plain
from gdviz.solver.optimizers.second_order import LBFGS, Newton


class Preset(NamedTuple):
    caption: str
    kind: Any  # a frozen dataclass that is an Optimizer
    lr: float  # for standardised classes
    lr_for_numbers: float  # lower, so that a line is seen to travel
    lr_for_networks: float  # for a small one; see `OptimizerSpec.suited`
    look: int  # its place among a theme's colours and markers, unless another run has taken that
    batch: int | None = None  # None is all rows


PRESETS = {
    "gd": Preset("GD", Plain, 0.5, 0.04, 0.5, 0),
    "sgd": Preset("SGD", Plain, 0.3, 0.02, 0.03, 1, batch=1),
    "minibatch": Preset("Minibatch", Plain, 0.5, 0.03, 0.2, 2, batch=10),
    "momentum": Preset("Momentum", Momentum, 0.1, 0.005, 0.2, 8),
    "nesterov": Preset("Nesterov", Nesterov, 0.1, 0.005, 0.2, 4),
    "adagrad": Preset("Adagrad", Adagrad, 0.5, 0.3, 0.2, 7),
    "rmsprop": Preset("RMSprop", RMSprop, 0.03, 0.02, 0.01, 6),
    "adam": Preset("Adam", Adam, 0.1, 0.05, 0.02, 3),
    "adamw": Preset("AdamW", AdamW, 0.1, 0.05, 0.02, 5),
    "adadelta": Preset("Adadelta", Adadelta, 10, 7, 3, 4),
    "lion": Preset("Lion", Lion, 0.03, 0.02, 0.01, 5),
    "newton": Preset("Newton", Newton, 1, 1, 1, 1),
    "lbfgs": Preset("L-BFGS", LBFGS, 1, 1, 1, 2),
}
