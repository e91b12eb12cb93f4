"""The linear model, over features or their polynomial terms."""

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.solver.models import Model
from gdviz.solver.terms import Terms, center_and_spread


class Linear(Model):
    """Its parameters are a flat (outputs, terms + 1) matrix, and its rows have been through `terms`."""

    def __init__(self, terms: Terms, outputs: int, label_center: float = 0.0, label_unit: float = 1.0) -> None:
        """A standardised label is `label_center` + `label_unit` × the score, in the data's own units."""
        self.terms, self.shape = terms, (outputs, len(terms.monomials) + 1)
        self.label_center, self.label_unit = label_center, label_unit
        self.is_weight = np.tile(np.arange(self.shape[1]) < self.shape[1] - 1, outputs)

    @classmethod
    def suited(cls, X: Array, y: Array, classes: int, degree: int, standardize: bool) -> "Linear":
        """The model for some rows. With no `classes`, `y` holds numbers, which are standardised with the features."""
        terms = Terms(X, degree, standardize)
        if classes or not standardize:
            return cls(terms, classes if classes > 2 else 1)
        [center], [spread] = center_and_spread(y[:, None])
        return cls(terms, 1, center, spread)

    def forward(self, params: Array, X: Array) -> Array:
        return params.reshape(params.shape[:-1] + self.shape) @ X.T

    def backward(self, params: Array, X: Array, score_gradient: Array) -> Array:
        return (score_gradient @ X).ravel()

    @np.errstate(all="ignore")
    def raw(self, params: Array) -> Array:
        """(…, outputs, terms + 1) weights in the data's own units, with b last."""
        raw = params.reshape(params.shape[:-1] + self.shape) @ self.terms.to_raw * self.label_unit
        raw[..., -1] += self.label_center
        return raw

    def weights(self, params: Array) -> tuple[Array, Array | float]:
        """w and b in the data's own units: a vector and a number if there is one output."""
        raw = self.raw(params)
        raw.flags.writeable = False
        return (raw[0, :-1], float(raw[0, -1])) if len(raw) == 1 else (raw[:, :-1], raw[:, -1])

    def from_weights(self, numbers: tuple[float, ...]) -> Array:
        """The parameters for w and then b in the data's own units."""
        size, outputs = self.is_weight.size, self.shape[0]
        if len(numbers) != size:
            raise InputError(
                f"--start needs {size} numbers here ({size - outputs} for w, then {outputs} for b), not {len(numbers)}."
            )
        w, b = np.split(np.array(numbers, dtype=float), [size - outputs])
        raw = np.column_stack([w.reshape(outputs, -1), b - self.label_center]) / self.label_unit
        return np.linalg.solve(self.terms.to_raw.T, raw.T).T.ravel()
