"""From raw features to the terms that training sees, and from trained weights back to raw units."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.options import limits


def center_and_spread(columns: Array) -> tuple[Array, Array]:
    """Each column's mean and standard deviation; a constant column is only centred."""
    # A column at a time: a whole table's deviations would double its memory.
    spread = [column.std() if column.min() < column.max() else 1.0 for column in columns.T]
    return np.array([column.mean() for column in columns.T]), np.array(spread)


class Terms:
    """Standardise, expand to monomials, standardise again, and append a 1 for the bias."""

    def __init__(self, X: Array, degree: int, standardize: bool) -> None:
        rows, width = X.shape
        count = math.comb(width + degree, degree) - 1
        advice = "Lower --degree or take fewer --features."
        limits.within(count, limits.TERMS, "terms", advice)
        limits.within(8 * rows * count, limits.TABLE_BYTES, "bytes of terms", advice)
        self.monomials = [
            monomial
            for order in range(1, degree + 1)
            for monomial in combinations_with_replacement(range(width), order)
        ]
        self._position = {monomial: i for i, monomial in enumerate(self.monomials)} | {(): count}
        self.width, self.degree, self.standardize = width, degree, standardize
        self._inner = center_and_spread(X) if standardize else (np.zeros(width), np.ones(width))
        self._outer = np.zeros(count), np.ones(count)
        if standardize and degree > 1:
            self._outer = center_and_spread(self(X)[:, :-1])
        if not all(np.isfinite(part).all() for part in (*self._inner, *self._outer)):
            raise InputError("The features are too large to square. Divide them by a power of ten first.")

    def __call__(self, X: Array) -> Array:
        width = X.shape[1]
        out = np.ones((len(X), len(self.monomials) + 1))
        out[:, :width] = X
        out[:, :width] -= self._inner[0]
        out[:, :width] /= self._inner[1]
        if self.degree > 1:
            for i, monomial in enumerate(self.monomials[width:], width):
                out[:, i] = out[:, self._position[monomial[:-1]]] * out[:, monomial[-1]]
            out[:, :-1] -= self._outer[0]
            out[:, :-1] /= self._outer[1]
        return out

    @cached_property
    def to_raw(self) -> Array:
        """`trained @ to_raw` weighs the monomials of the raw features, with the bias last."""
        size = len(self.monomials) + 1
        center, spread = self._inner
        lower = [m for m in self._position if len(m) < self.degree]
        source = [self._position[m] for m in lower]
        raised = [[self._position[tuple(sorted((*m, j)))] for m in lower] for j in range(len(center))]
        matrix = np.zeros((size, size))
        matrix[-1, -1] = 1
        for i, monomial in enumerate(self.monomials):
            # Each term is an earlier term times (x − center) / spread.
            earlier, j = matrix[self._position[monomial[:-1]]], monomial[-1]
            matrix[i] = earlier * (-center[j] / spread[j])
            matrix[i, raised[j]] += earlier[source] / spread[j]
        matrix[:-1, -1] -= self._outer[0]
        matrix[:-1] /= self._outer[1][:, None]
        return matrix

    def names(self, features: Sequence[str]) -> list[str]:
        """Such as `x1^2 x2`."""
        return [
            " ".join(features[j] + (f"^{power}" if power > 1 else "") for j, power in Counter(m).items())
            for m in self.monomials
        ]
