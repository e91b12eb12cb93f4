"""Users' own optimizers. Each may be changed in place, so no two of these wrappers are equal."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, described
from gdviz.solver.batches import BatchObjective
from gdviz.solver.optimizers import FirstOrder, State


@dataclass(frozen=True, eq=False)
class Own:
    own: Any

    def init(self, params: Array) -> State:
        return self.own.init(params)


class OwnUpdate(Own, FirstOrder):
    def update(self, gradient: Array, state: State, lr: float) -> tuple[Array, State]:
        return self.own.update(gradient, state, lr)


class OwnStep(Own):
    def step(self, objective: BatchObjective, params: Array, state: State, lr: float) -> tuple[Array, State]:
        answer = self.own.step(objective, params.copy(), state, lr)
        if not (isinstance(answer, tuple) and len(answer) == 2 and np.shape(answer[0]) == params.shape):
            raise InputError(
                f"{type(self.own).__name__}.step gives {described(answer)}. It must give the next parameters, in shape"
                f" {params.shape}, and the next state."
            )
        return np.array(answer[0], dtype=float), answer[1]
