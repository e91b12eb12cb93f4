"""The rows that each step learns from, and the objective as an optimizer sees it on them."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Array
from gdviz.solver.objective import Objective

NO_ROWS = np.empty(0, dtype=int)


def batches(rows: int, size: int, shuffle: bool, seed: int) -> Iterator[Array]:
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


class BatchObjective:
    """The loss on one step's batch, over the parameters as they are trained. It counts what it is asked.

    A value and a gradient at one point are one evaluation. A Hessian is one for each parameter, which is what it costs
    to build from gradients.
    """

    def __init__(self, objective: Objective) -> None:
        self.whole, self.is_weight = objective, objective.is_weight
        self.begin(NO_ROWS)

    def begin(self, batch: Array) -> None:
        self._batch, self._point, self.evaluations = batch, b"", 0

    @property
    def has_all_rows(self) -> bool:
        """Whether it is the same function at every step."""
        return len(self._batch) == self.whole.rows

    def _counted(self, params: ArrayLike) -> Array:
        point = np.asarray(params, dtype=float)
        if (key := point.tobytes()) != self._point:
            self._point, self.evaluations = key, self.evaluations + 1
        return point

    def value(self, params: ArrayLike) -> float:
        return self.whole.value(self._counted(params), self._batch)

    def gradient(self, params: ArrayLike) -> Array:
        return self.whole.gradient(self._counted(params), self._batch)

    def hessian(self, params: ArrayLike) -> Array:
        self.evaluations += self.is_weight.size
        return self.whole.hessian(np.asarray(params, dtype=float), self._batch)
