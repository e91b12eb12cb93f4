"""What is minimised: a function of the parameters, taken over rows."""

from functools import cached_property, partial
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from gdviz.arrays import Array
from gdviz.report import progress
from gdviz.solver.losses import Loss, Metrics, predicted
from gdviz.solver.models.linear import Linear
from gdviz.solver.terms import center_and_spread

_SCORES_AT_ONCE = 100_000  # stays in the processor's cache


class Minimum(NamedTuple):
    params: Array
    loss: float


class Objective(Protocol):
    """A loss on data, or a plain function, which counts as having one row."""

    @property
    def rows(self) -> int: ...

    @property
    def is_weight(self) -> Array:
        """Which parameters are weights, and not biases."""

    def gradient(self, params: Array, batch: Array) -> Array: ...

    def losses(self, params: Array) -> Array:
        """The loss on all rows, for each row of `params`."""

    @property
    def minimum(self) -> Minimum | None: ...


class DataObjective:
    """A model's mean loss on some rows, plus `l2` / 2 times its squared weights.

    Gradients are those of the model as it is trained, and losses and metrics are in the data's own units.
    """

    def __init__(self, model: Linear, loss: Loss, X: Array, y: Array, l2: float = 0.0) -> None:
        self.model, self.loss, self.l2 = model, loss, l2
        self.y = (y - model.label_center) / model.label_unit if loss.for_numbers else y
        self.X, self.rows, self.is_weight = model.terms(X), len(y), model.is_weight

    def gradient(self, params: Array, batch: Array) -> Array:
        X, y = (self.X, self.y) if len(batch) == self.rows else (self.X.take(batch, axis=0), self.y.take(batch))
        gradient = self.model.backward(params, X, self.loss.gradient(self.model.forward(params, X), y)) / len(y)
        return gradient + self.l2 * self.is_weight * params if self.l2 else gradient

    @np.errstate(all="ignore")
    def scores(self, params: Array, rows: Array | slice = slice(None)) -> Array:
        return self.model.forward(params, self.X[rows])

    @np.errstate(all="ignore")
    def metrics(self, params: Array, loss_only: bool = False) -> Metrics:
        """The mean of each metric, for each row of `params`."""
        outputs = max(2, self.model.shape[0])
        rows = min(self.rows, _SCORES_AT_ONCE // outputs)
        models = _SCORES_AT_ONCE // (rows * outputs)
        means: Metrics = {}
        for part in (slice(first, first + rows) for first in range(0, self.rows, rows)):
            for some in (slice(first, first + models) for first in range(0, len(params), models)):
                scores, y = self.scores(params[some], part), self.y[part]
                found = {"loss": self.loss(scores, y)} if loss_only else self.loss.metrics(scores, y)
                for name, values in found.items():
                    if values.shape != (len(scores), len(y)):
                        raise TypeError(f"A loss must give {name} for each model and row, not in shape {values.shape}.")
                    means.setdefault(name, np.zeros(len(params)))[some] += values.mean(axis=-1) * (len(y) / self.rows)
        if self.l2:
            means["loss"] += self.l2 / 2 * (params[:, self.is_weight] ** 2).sum(axis=1)
        return self.loss.as_reported(means, self.y, self.model.label_unit)

    def losses(self, params: Array) -> Array:
        return self.metrics(params, loss_only=True)["loss"]

    @cached_property
    def minimum(self) -> Minimum | None:
        """Found by a formula or by L-BFGS. There is none where separable classes let the loss fall to 0."""
        if (exact := self.loss.exact_minimum(self.X, self.y, self.l2)) is not None:
            return Minimum(exact, float(self.losses(exact[None])[0]))
        from scipy.optimize import minimize

        basis, outputs, everyone = self._uncorrelated_basis(), self.model.shape[0], np.arange(self.rows)

        def params_at(point: Array) -> Array:
            return (point.reshape(outputs, -1) @ basis).ravel()

        def loss_and_gradient(point: Array) -> tuple[float, Array]:
            gradient = self.gradient(params := params_at(point), everyone).reshape(outputs, -1) @ basis.T
            return float(self.losses(params[None])[0]), gradient.ravel()

        rounds = progress(count(), "Finding the minimum", None, "rounds")
        options = {"maxiter": 2000, "ftol": 1e-13, "gtol": 1e-9, "maxcor": 30}
        search = partial(minimize, jac=True, method="L-BFGS-B", options=options, callback=lambda _: next(rounds))
        found = search(loss_and_gradient, np.zeros(outputs * len(basis)))
        params = params_at(found.x)
        separable = not self.l2 and (predicted(self.scores(params)) == self.y).all()
        return None if separable or np.abs(found.jac).max() > 1e-4 else Minimum(params, float(found.fun))

    def _uncorrelated_basis(self) -> Array:
        """Directions among one output's parameters along which the terms are uncorrelated: raw units stall a search."""
        center, spread = center_and_spread(self.X)
        center[-1] = 0  # the bias's column of ones stays as it is, and takes up the others' centres
        standard = np.diag(1 / spread)
        standard[:, -1] -= center / spread
        scaled, penalty = (self.X - center) / spread, self.l2 * self.is_weight[: len(spread)] / spread**2
        variance, axes = np.linalg.eigh(scaled.T @ scaled / self.rows + np.diag(penalty))
        useful = variance > 1e-13 * variance[-1]
        return (axes[:, useful] / np.sqrt(variance[useful])).T @ standard
