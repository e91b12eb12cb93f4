"""Optimizers that use the curvature of the loss, as well as its slope."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.options import checks
from gdviz.solver.batches import BatchObjective
from gdviz.solver.optimizers import key

_FLAT = 1e-13  # of the largest curvature; a direction with less has none
_ENOUGH_FALL, _ENOUGH_FLATTENING = 1e-4, 0.9  # the constants of the Wolfe conditions
_MOST_TRIES = 40
_WIDEST_UNITS = 1e8  # the ratio between two parameters' sizes


def least_norm_solution(hessian: Array, gradient: Array, sizes: Array) -> Array:
    """H⁺g. Flatness is judged in units of each parameter's `sizes`, or the units of raw features would pass for it."""
    if not np.isfinite(hessian).all():
        return gradient * np.nan
    sizes = np.where(sizes > 0, sizes, sizes.max() or 1)
    curvatures, axes = np.linalg.eigh(hessian / sizes / sizes[:, None])
    axes, is_curved = axes / sizes[:, None], np.abs(curvatures) > _FLAT * max(1, np.abs(curvatures).max())
    # Over wider units, rounding would swamp the norm in those units, and the step is least in the scaled ones.
    is_flat = ~is_curved & (sizes.max() < _WIDEST_UNITS * sizes.min())
    curved, flat = axes[:, is_curved], np.linalg.qr(axes[:, is_flat])[0]
    solution = curved @ (curved.T @ (gradient - flat @ (flat.T @ gradient)) / curvatures[is_curved])
    return solution - flat @ (flat.T @ solution)


@dataclass(frozen=True)
class Newton:
    """The step to where a fitted parabola is level (Newton, 1669; Simpson, 1740):  θ ← θ − ηH⁻¹g."""

    rule = (r"$H = \partial g\,/\,\partial \theta$", r"$\theta \leftarrow \theta - \eta\,H^{-1} g$")

    def init(self, params: Array) -> Array:
        return np.zeros_like(params)

    def step(self, objective: BatchObjective, params: Array, sizes: Array, lr: float) -> tuple[Array, Array]:
        hessian = objective.hessian(params)
        latest = np.sqrt(np.abs(hessian.diagonal()))
        # On data the curvature fades as a model grows sure, until rounding is all that is left of the gradient.
        sizes = np.maximum(sizes, latest) if objective.whole.rows > 1 else latest
        return params - lr * least_norm_solution(hessian, objective.gradient(params), sizes), sizes


class _Point(NamedTuple):
    params: Array
    value: float
    gradient: Array

    @classmethod
    def at(cls, objective: BatchObjective, params: Array) -> "_Point":
        return cls(params, objective.value(params), objective.gradient(params))


def _wolfe_point(objective: BatchObjective, here: _Point, direction: Array, length: float) -> _Point:
    """A point along the direction that has fallen and flattened enough, found by doubling and then bisecting."""
    slope, short, long, best = here.gradient @ direction, 0.0, math.inf, here
    for _ in range(_MOST_TRIES):
        if not length * slope < -1e-16 * abs(here.value):  # no fall could be seen
            break
        there = _Point.at(objective, here.params + length * direction)
        if not there.value <= here.value + _ENOUGH_FALL * length * slope:
            long = length
        elif there.gradient @ direction < _ENOUGH_FLATTENING * slope:
            short, best = length, there
        else:
            return there
        length = 2 * length if long == math.inf else (short + long) / 2 if short else long / 4
    return best


Pairs = tuple[tuple[Array, Array], ...]  # changes in the parameters and in the gradient, oldest first
Memory = tuple[Pairs, _Point | None]


def _direction(gradient: Array, pairs: Pairs) -> Array:
    """Minus the gradient times the estimate of the inverse Hessian, by the two-loop recursion."""
    direction, shares = -gradient, []
    for s, y in reversed(pairs):
        shares.append(s @ direction / (s @ y))
        direction = direction - shares[-1] * y
    for s, y in pairs[-1:]:
        direction = direction * (s @ y) / (y @ y)
    for (s, y), share in zip(pairs, reversed(shares)):
        direction = direction + (share - y @ direction / (s @ y)) * s
    return direction


@dataclass(frozen=True)
class LBFGS:
    """Newton's step with the curvature guessed from the last few steps, and a line search (Liu and Nocedal, 1989)."""

    history: int = key(10, checks.whole(1, 100))
    rule = (
        r"$H \approx \Delta g\,/\,\Delta \theta$",
        r"$\theta \leftarrow \theta - t\,H^{-1} g$",
        r"$t:\ \mathrm{line\ search\ from}\ \eta$",
    )

    def init(self, params: Array) -> Memory:
        return (), None

    def step(self, objective: BatchObjective, params: Array, state: Memory, lr: float) -> tuple[Array, Memory]:
        pairs, known = state
        is_known = known is not None and objective.has_all_rows and np.array_equal(known.params, params)
        here = known if known and is_known else _Point.at(objective, params)
        length = lr if pairs else lr / max(1.0, float(np.abs(here.gradient).sum()))
        there = _wolfe_point(objective, here, _direction(here.gradient, pairs), length)
        s, y = there.params - params, there.gradient - here.gradient
        if s @ y > 1e-300 < y @ y:
            pairs = (*pairs, (s, y))[-self.history :]
        return there.params, (pairs, there)
