"""Models turn parameters and rows into scores. They hold no data and know no loss."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.solver.terms import Terms, center_and_spread

Layer = tuple[Array, Array]  # (…, outputs, inputs) weights and (…, outputs) biases

ByScores = Callable[[Array], Array]  # the gradient of each row's loss by some (outputs, rows) scores
_IMAGINARY = 1e-100


def derivative(function: Callable[[Array], Array], point: Array, direction: Array) -> Array:
    """By a complex step, which subtracts nothing and so is exact to the last digit."""
    return function(point + 1j * _IMAGINARY * direction).imag / _IMAGINARY


def curvatures(by_scores: ByScores, scores: Array) -> Array:
    """The (outputs, outputs, rows) second derivatives of each row's loss by its scores."""
    return np.array([derivative(by_scores, scores, unit[:, None]) for unit in np.eye(len(scores))])


class Scaling(NamedTuple):
    """What lies between the data and a model. The label is `label_center` + `label_unit` × the score."""

    terms: Terms
    label_center: float = 0.0
    label_unit: float = 1.0

    @classmethod
    def suited(cls, X: Array, y: Array, classes: int, degree: int, standardize: bool) -> "Scaling":
        """With no `classes`, `y` holds numbers, which are standardised with the features."""
        terms = Terms(X, degree, standardize)
        if classes or not standardize:
            return cls(terms)
        [center], [spread] = center_and_spread(y[:, None])
        return cls(terms, center, spread)


class Model(ABC):
    """Parameters are one flat vector, and rows have been through `terms`.

    Scores have a row for each output: one for two classes or a number, and else one a class.
    """

    is_weight: Array  # which parameters are weights, and not biases
    sizes: tuple[int, ...] = ()  # of its inputs and of each layer, if it is a chain of dense layers
    is_linear = is_users = False
    activation = ""  # what follows each hidden layer, if that is known

    def __init__(self, scaling: Scaling, outputs: int) -> None:
        self.terms, self.label_center, self.label_unit = scaling
        self.outputs = outputs

    @abstractmethod
    def forward(self, params: Array, X: Array) -> Array:
        """The (…, outputs, rows) scores of (…, parameters)."""

    @abstractmethod
    def gradient(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        """The gradient by the parameters, summed over the rows."""

    def hessian(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        """Likewise the second derivatives."""
        gradient = partial(self.gradient, X=X, by_scores=by_scores)
        return np.array([derivative(gradient, params, unit) for unit in np.eye(len(params))])

    def training_scores(self, params: Array, X: Array) -> Array:
        """The scores that `gradient` works from."""
        return self.forward(params, X)

    @property
    def parts(self) -> list[Array]:
        """The positions of each matrix or vector that is trained, in its own shape."""
        return [part for layer in self.layers(np.arange(self.is_weight.size)) for part in layer]

    @abstractmethod
    def random_start(self, seed: int) -> Array: ...

    @abstractmethod
    def layers(self, params: Array) -> list[Layer]:
        """Its dense layers as they are trained, as views of `params`."""

    def outputs_by_layer(self, params: Array, X: Array) -> list[Array]:
        """The (neurons, rows) output of each hidden layer, and then the scores."""
        return [self.forward(params, X)]

    def usual_start(self, seed: int) -> Array:
        return self.random_start(seed)

    def after_step(self, before: Array, after: Array, X: Callable[[], Array]) -> Array:
        """`after`, with what a step on some rows changes besides the trained parameters."""
        return after

    @property
    def is_trained(self) -> Array:
        """Which entries of the vector an optimizer changes."""
        return np.ones(self.is_weight.size, dtype=bool)

    @np.errstate(all="ignore")
    def raw_layers(self, params: Array) -> list[Layer]:
        """The layers with the first taking the data's own units, and the last giving them."""
        layers = self.layers(params)
        if layers:
            w, b = layers[0]
            first = np.concatenate([w, b[..., None]], axis=-1) @ self.terms.to_raw
            layers[0] = first[..., :-1], first[..., -1]
            w, b = layers[-1]
            layers[-1] = w * self.label_unit, b * self.label_unit + self.label_center
        return layers

    def weights(self, params: Array) -> tuple[Any, Any]:
        """w and b in the data's own units, as lists with an entry for each layer; None if it is no chain of them."""
        layers = self.raw_layers(params)
        for part in (part for layer in layers for part in layer):
            part.flags.writeable = False
        return ([w for w, _ in layers], [b for _, b in layers]) if layers else (None, None)

    def numbers(self, params: Array) -> Array:
        """Every w and then every b, as `from_numbers` takes them."""
        return np.concatenate([part.ravel() for parts in zip(*self.raw_layers(params)) for part in parts])

    def from_numbers(self, numbers: tuple[float, ...]) -> Array:
        """The parameters for every w and then every b, in the data's own units."""
        params = np.array(self.usual_start(0))
        layers = self.layers(params)
        if not layers:
            raise InputError("--start cannot be numbers for this module. Set its own parameters instead.")
        parts = [part for parts in zip(*layers) for part in parts]
        ends, weights = np.cumsum([part.size for part in parts]), sum(w.size for w, _ in layers)
        if len(numbers) != ends[-1]:
            raise InputError(
                f"--start needs {ends[-1]} numbers here ({weights} for w, then {ends[-1] - weights} for b),"
                f" not {len(numbers)}."
            )
        for part, values in zip(parts, np.split(np.array(numbers, dtype=float), ends[:-1])):
            part[...] = values.reshape(part.shape)
        w, b = layers[-1]
        w[...], b[...] = w / self.label_unit, (b - self.label_center) / self.label_unit
        w, b = layers[0]
        first = np.linalg.solve(self.terms.to_raw.T, np.column_stack([w, b]).T).T
        w[...], b[...] = first[:, :-1], first[:, -1]
        return params
