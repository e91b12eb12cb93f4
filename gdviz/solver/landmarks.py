"""The minimum or saddle point that a start on a user's function leads to."""

from dataclasses import replace

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.descent import NO_ROWS
from gdviz.solver.functions import Function

_FIRST_REACH, _BRIEF = 0.05, {"maxiter": 100}
_SEARCHED = 1e4  # times the size of the start; a descent that gets this far has no bottom to find
_RING = np.column_stack([np.cos(angles := np.linspace(0.05, 0.05 + 2 * np.pi, 72, endpoint=False)), np.sin(angles)])


def _is_coarse(function: Function, start: Array) -> bool:
    """Whether the function hides changes that double precision would show."""
    points = start * (1 + 1e-3 * _RING[:4]) + 1e-5 * _RING[:4]  # beside the start, which may be a special number
    return bool((function.losses(points * (1 + 1e-10)) == function.losses(points)).sum() > 2)


def _rises_around(function: Function, point: Array, radius: float) -> Array:
    """In which directions the function is higher a little way from the point."""
    return function.losses(point + radius * _RING) > function.losses(point[None])


def surveyed(function: Function, start: Array) -> Function:
    """A user's function with what can be learned of it from a start: its precision, and a minimum or a saddle."""
    from scipy.optimize import least_squares, minimize

    function = replace(function, coarse=_is_coarse(function, start))
    size = float(np.abs(start).max()) or 1.0

    def value(point: Array) -> float:
        return float(np.nan_to_num(function.losses(point[None])[0], nan=1e100).clip(-1e100, 1e100))

    def gradient(point: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.nan_to_num(function.gradient(point, NO_ROWS)).clip(-1e50, 1e50)

    # The search stays in a box that moves along and grows, or its first leap could land in another basin.
    bottom, reach = start, _FIRST_REACH * size
    while reach < _SEARCHED * max(size, 1.0):
        bounds = np.column_stack([bottom - reach, bottom + reach])
        bottom = minimize(value, bottom, jac=gradient, method="L-BFGS-B", bounds=bounds, tol=1e-14, options=_BRIEF).x
        if np.abs(bottom[:, None] - bounds).min() > 0.01 * reach:
            break
        reach *= 1.5
    if _rises_around(function, bottom, 0.02 * max(np.hypot(*(bottom - start)), size)).all():
        return replace(function, minima=(tuple(bottom),))
    level = least_squares(gradient, start, max_nfev=100).x
    rises = _rises_around(function, level, 0.02 * size)
    return replace(function, saddles=(tuple(level),)) if (rises != np.roll(rises, 1)).sum() >= 4 else function
