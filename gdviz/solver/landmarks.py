"""The minima and saddle points of a function: the one that a start leads to, and all those in a view."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gdviz.arrays import Array, Range
from gdviz.solver.functions import Function, Point

_FIRST_REACH, _SEARCHED = 0.05, 1e4  # times the size of the start; a descent that gets so far has no bottom to find
_ANGLES = np.linspace(0.05, 0.05 + 2 * np.pi, 72, endpoint=False)
_DIRECTIONS = {1: np.array([[1.0], [-1.0], [0.7], [-0.7]]), 2: np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])}
_MOST_CANDIDATES = 60


def _is_coarse(function: Function, start: Array) -> bool:
    """Whether the function hides changes that double precision would show."""
    ways = _DIRECTIONS[len(start)][:4]
    points = start * (1 + 1e-3 * ways) + 1e-5 * ways  # beside the start, which may be a special number
    return bool((function.losses(points * (1 + 1e-10)) == function.losses(points)).sum() > 2)


def _bottom(function: Function, start: Array, size: float) -> Array:
    """Where L-BFGS ends. It stays in a box that moves along and grows, or it could leap into another basin."""
    from scipy.optimize import minimize

    def value_and_gradient(point: Array) -> tuple[float, Array]:
        value = np.nan_to_num(function.losses(point[None])[0], nan=1e100).clip(-1e100, 1e100)
        return float(value), np.nan_to_num(function.gradient(point)).clip(-1e50, 1e50)

    bottom, reach = start, _FIRST_REACH * size
    while reach < _SEARCHED * max(size, 1.0):
        bounds = np.column_stack([bottom - reach, bottom + reach])
        bottom = minimize(value_and_gradient, bottom, jac=True, bounds=bounds, tol=1e-14, options={"maxiter": 100}).x
        if np.abs(bottom[:, None] - bounds).min() > 0.01 * reach:
            break
        reach *= 1.5
    return bottom


def _level_point(function: Function, point: Array, size: float) -> tuple[Array, Array] | None:
    """A point with no slope, by Newton's method, and the curvatures there. None if it finds none that is clear-cut."""
    for _ in range(20):
        slope, hessian = function.gradient(point), function.hessian(point)
        if not np.isfinite(hessian).all():
            return None
        curvatures = np.linalg.eigvalsh(hessian)
        if np.abs(curvatures).min() <= 1e-5 * np.abs(curvatures).max():
            return None
        point = point - (step := np.linalg.solve(hessian, slope))
        if np.linalg.norm(step) < (1e-3 if function.coarse else 1e-7) * size:
            return point, curvatures
    return None


def _is_bottom(function: Function, point: Array, distance: float) -> bool:
    """Whether the function is higher all around. A level point need not be, as in x³."""
    return bool((function.losses(point + distance * _DIRECTIONS[len(point)]) > function.losses(point[None])).all())


def surveyed(function: Function, start: Point) -> Function:
    """A user's function with what can be learned of it from a start: its precision, and a minimum or a saddle."""
    first = np.array(start)
    function = replace(function, coarse=function.derivatives is None and _is_coarse(function, first))
    size = float(np.abs(first).max()) or 1.0
    bottom = _bottom(function, first, size)
    if _is_bottom(function, bottom, 0.02 * max(float(np.linalg.norm(bottom - first)), size)):
        return replace(function, minima=(tuple(bottom),))
    level = _level_point(function, first, size)
    return replace(function, saddles=(tuple(level[0]),)) if level and level[1][0] < 0 < level[1][-1] else function


def landmarks_in(function: Function, limits: Sequence[Range], heights: Array) -> tuple[Array, Array]:
    """The minima, lowest first, and the saddle points in a view whose `heights` are on an even grid."""
    low, high = np.transpose(limits)
    with np.errstate(all="ignore"):
        steepness = sum(np.gradient(heights, axis=axis) ** 2 for axis in range(heights.ndim))
    steepness = np.nan_to_num(steepness, nan=np.inf, posinf=np.inf)
    nearby = sliding_window_view(np.pad(steepness, 1), (3,) * heights.ndim)
    flattest = np.argwhere(np.isfinite(steepness) & (steepness <= nearby.min(axis=tuple(range(-heights.ndim, 0)))))
    size, minima = float((high - low).max()), list(map(np.array, function.minima))
    saddles: list[Array] = []
    for cell in flattest[:_MOST_CANDIDATES]:
        found = _level_point(function, low + (high - low) * cell[::-1] / (len(heights) - 1), size)
        if found is None or any(np.linalg.norm(found[0] - one) <= 0.01 * size for one in minima + saddles):
            continue
        point, curvatures = found
        if curvatures[0] < 0 < curvatures[-1]:
            saddles.append(point)
        elif _is_bottom(function, point, (0.02 if function.coarse else 0.002) * size):
            minima.append(point)
    lows, passes = (np.reshape(points, (-1, len(low))) for points in (minima, saddles))
    return lows[function.losses(lows).round(9).argsort(kind="stable")] if len(lows) else lows, passes
