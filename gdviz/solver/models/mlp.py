"""A small neural network: dense layers with an activation between them."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.models import ByScores, Layer, Model, Scaling


def _relu(sums: Array) -> Array:
    return np.maximum(sums, 0)


def _sigmoid(sums: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)  # a form that cannot overflow


def _relu_slope(output: Array) -> Array:
    return output.real > 0


def _tanh_slope(output: Array) -> Array:
    return 1 - output * output


def _sigmoid_slope(output: Array) -> Array:
    return output * (1 - output)


# Each activation, and its slope as a function of its own output.
ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "tanh": (np.tanh, _tanh_slope),
    "relu": (_relu, _relu_slope),
    "sigmoid": (_sigmoid, _sigmoid_slope),
}


class MLP(Model):
    """Its parameters are in PyTorch's order: each layer's weights, row by row, and then its biases."""

    def __init__(self, scaling: Scaling, outputs: int, hidden: tuple[int, ...], activation: str) -> None:
        super().__init__(scaling, outputs)
        self.sizes, self.activation = (len(self.terms.monomials), *hidden, outputs), activation.replace("relu", "ReLU")
        self._activate, self._slope = ACTIVATIONS[activation]
        self._places, start = [], 0
        for inputs, neurons in pairwise(self.sizes):
            middle = start + neurons * inputs
            self._places.append((slice(start, middle), (neurons, inputs), slice(middle, middle + neurons)))
            start = middle + neurons
        self.is_weight = np.zeros(start, dtype=bool)
        for w, _, _ in self._places:
            self.is_weight[w] = True

    def layers(self, params: Array) -> list[Layer]:
        models = params.shape[:-1]
        return [(params[..., w].reshape(models + shape), params[..., b]) for w, shape, b in self._places]

    def _outputs(self, layers: list[Layer], X: Array) -> list[Array]:
        """The inputs, each hidden layer's output, and the scores."""
        outputs = [X[:, :-1].T]
        for w, b in layers:
            sums = w @ outputs[-1]
            sums += b[..., None]
            outputs.append(self._activate(sums) if len(outputs) < len(layers) else sums)
        return outputs

    def forward(self, params: Array, X: Array) -> Array:
        return self._outputs(self.layers(params), X)[-1]

    def outputs_by_layer(self, params: Array, X: Array) -> list[Array]:
        return self._outputs(self.layers(params), X)[1:]

    def gradient(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        layers, parts = self.layers(params), []
        *inputs, scores = self._outputs(layers, X)
        by_sums = by_scores(scores)
        for depth in reversed(range(len(layers))):
            parts += [np.add.reduce(by_sums, axis=1), (by_sums @ inputs[depth].T).ravel()]
            if depth:
                by_sums = np.dot(layers[depth][0].T, by_sums)
                by_sums *= self._slope(inputs[depth])
        return np.concatenate(parts[::-1])

    def random_start(self, seed: int) -> Array:
        """As `torch.nn.Linear` starts: uniform within ±1/√inputs."""
        bounds = [np.full(neurons * (inputs + 1), inputs**-0.5) for inputs, neurons in pairwise(self.sizes)]
        return np.random.RandomState(seed).uniform(-1, 1, self.is_weight.size) * np.concatenate(bounds)
