"""What is minimised: a function of the parameters, taken over rows."""

from functools import cached_property, partial
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from gdviz.arrays import Array
from gdviz.options import limits
from gdviz.report import progress
from gdviz.solver.losses import Loss, Metrics, predicted
from gdviz.solver.models import Model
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

    @property
    def may_rise(self) -> bool:
        """Whether a sound run can end far above its start, so that it diverges only by not being finite."""

    @property
    def parts(self) -> list[Array]:
        """The positions of each matrix or vector that is trained, in its own shape."""

    def value(self, params: Array, batch: Array) -> float:
        """What `gradient` is the gradient of."""

    def gradient(self, params: Array, batch: Array) -> Array: ...

    def hessian(self, params: Array, batch: Array) -> Array: ...

    def after_step(self, before: Array, after: Array, batch: Array) -> Array:
        """`after`, with what a step changes besides the trained parameters."""

    def losses(self, params: Array) -> Array:
        """The loss on all rows, for each row of `params`."""

    @property
    def minimum(self) -> Minimum | None: ...


class DataObjective:
    """A model's mean loss on some rows, plus `l2` / 2 times its squared weights.

    Gradients are those of the model as it is trained, and losses and metrics are in the data's own units.
    """

    def __init__(self, model: Model, loss: Loss, X: Array, y: Array, l2: float = 0.0) -> None:
        self.model, self.loss, self.l2 = model, loss, l2
        self.y = (y - model.label_center) / model.label_unit if loss.for_numbers else y
        self.X, self.rows, self.is_weight = model.terms(X), len(y), model.is_weight
        self.may_rise = loss.margin is not None

    @property
    def parts(self) -> list[Array]:
        return self.model.parts

    def _rows_of(self, batch: Array) -> tuple[Array, Array]:
        return (self.X, self.y) if len(batch) == self.rows else (self.X.take(batch, axis=0), self.y.take(batch))

    def value(self, params: Array, batch: Array) -> float:
        X, y = self._rows_of(batch)
        penalty = self.l2 / 2 * (params[self.is_weight] ** 2).sum() if self.l2 else 0
        return float(self.loss(self.model.training_scores(params, X), y).mean() + penalty)

    def hessian(self, params: Array, batch: Array) -> Array:
        limits.within(len(params), limits.HESSIAN, "parameters for a Hessian", "Use lbfgs, or a smaller model.")
        X, y = self._rows_of(batch)
        summed = self.model.hessian(params, X, lambda scores: self.loss.gradient(scores, y))
        return (summed + summed.T) / (2 * len(y)) + np.diag(self.l2 * self.is_weight)

    def gradient(self, params: Array, batch: Array) -> Array:
        X, y = self._rows_of(batch)
        gradient = self.model.gradient(params, X, lambda scores: self.loss.gradient(scores, y)) / len(y)
        return gradient + self.l2 * self.is_weight * params if self.l2 else gradient

    def after_step(self, before: Array, after: Array, batch: Array) -> Array:
        return self.model.after_step(before, after, lambda: self.X[batch])

    @np.errstate(all="ignore")
    def scores(self, params: Array, rows: Array | slice = slice(None)) -> Array:
        return self.model.forward(params, self.X[rows])

    @np.errstate(all="ignore")
    def metrics(self, params: Array, loss_only: bool = False) -> Metrics:
        """The mean of each metric, for each row of `params`."""
        widest = max(2, self.model.outputs, *self.model.sizes[1:])
        rows = min(self.rows, max(1, _SCORES_AT_ONCE // widest))
        models = max(1, _SCORES_AT_ONCE // (rows * widest))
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
        """Found by a formula or by L-BFGS, for a linear model and a smooth loss.

        There is none where separable classes let the loss fall to 0.
        """
        if not self.model.is_linear or self.loss.margin is not None:
            return None
        if (exact := self.loss.exact_minimum(self.X, self.y, self.l2)) is not None:
            return Minimum(exact, float(self.losses(exact[None])[0]))
        from scipy.optimize import minimize

        basis, outputs, everyone = self._uncorrelated_basis(), self.model.outputs, np.arange(self.rows)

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
