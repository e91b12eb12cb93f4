"""Models turn parameters and rows into scores. They hold no data and know no loss."""

from typing import Protocol

from gdviz.arrays import Array


class Model(Protocol):
    """Parameters are one flat vector. Scores have a row for each output: one for two classes, else one a class."""

    is_weight: Array  # which parameters are weights, and not biases

    def forward(self, params: Array, X: Array) -> Array:
        """The (…, outputs, rows) scores of (…, parameters)."""

    def backward(self, params: Array, X: Array, score_gradient: Array) -> Array:
        """The gradient by the parameters, summed over the rows, given the gradient by the scores."""
