"""The linear model, over features or their polynomial terms."""

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.models import ByScores, Layer, Model, Scaling, curvatures


class Linear(Model):
    """Its parameters are a flat (outputs, terms + 1) matrix, with the biases in the last column."""

    is_linear = True

    def __init__(self, scaling: Scaling, outputs: int) -> None:
        super().__init__(scaling, outputs)
        self.sizes = (len(self.terms.monomials), outputs)
        self.shape = (outputs, self.sizes[0] + 1)
        self.is_weight = np.tile(np.arange(self.shape[1]) < self.shape[1] - 1, outputs)

    def forward(self, params: Array, X: Array) -> Array:
        return params.reshape(params.shape[:-1] + self.shape) @ X.T

    def gradient(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        return by_scores(params.reshape(self.shape).dot(X.T)).dot(X).ravel()  # `@` is slower on small arrays

    def hessian(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        return np.block([[X.T * one @ X for one in row] for row in curvatures(by_scores, self.forward(params, X))])

    def random_start(self, seed: int) -> Array:
        return np.random.RandomState(seed).standard_normal(self.is_weight.size)

    def layers(self, params: Array) -> list[Layer]:
        matrix = params.reshape(params.shape[:-1] + self.shape)
        return [(matrix[..., :-1], matrix[..., -1])]

    def raw(self, params: Array) -> Array:
        """(…, outputs, terms + 1) weights in the data's own units, with b last."""
        [(w, b)] = self.raw_layers(params)
        return np.concatenate([w, b[..., None]], axis=-1)

    def weights(self, params: Array) -> tuple[Array, Array | float]:
        """w and b in the data's own units: a vector and a number if there is one output."""
        [w], [b] = super().weights(params)
        return (w[0], float(b[0])) if self.outputs == 1 else (w, b)
