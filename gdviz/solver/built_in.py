"""The built-in test functions, each with its own start, view and learning rates."""

from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.functions import Function


class _BuiltIn(Function):
    def __reduce__(self) -> tuple[Callable[[str], Function], tuple[str, ...]]:
        """It is pickled by its name, since lambdas cannot be."""
        return built_in_function, tuple(name for name, function in FUNCTIONS.items() if function is self)


def built_in_function(name: str) -> Function:
    return FUNCTIONS[name.lower()]


def _beale_terms(x: Array, y: Array) -> list[tuple[int, Array]]:
    return [(n, c - x + x * y**n) for n, c in enumerate((1.5, 2.25, 2.625), 1)]


def _rates(*rates: float) -> dict[str, float]:
    return dict(zip(("gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw"), rates, strict=True))


# Each rate covers good space in 60 steps and stays stable over thousands.
FUNCTIONS = {
    "parabola": _BuiltIn(
        "a parabola",
        ("x",),
        lambda x: x**2,
        lambda x: (2 * x,),
        "x²",
        "",
        (-2.0,),
        ((-3.3, 3.3),),
        ((0.0,),),
        _rates(0.1, 0.03, 0.04, 0.6, 0.05, 0.2, 0.2),
    ),
    "double-well": _BuiltIn(
        "a double well",
        ("x",),
        lambda x: x**4 / 4 - x**2 - x / 2,
        lambda x: (x**3 - 2 * x - 0.5,),
        "x⁴/4 − x² − x/2",
        "",
        (-2.4,),
        ((-2.65, 2.85),),
        ((1.525687121,), (-1.267035098,)),
        _rates(0.04, 0.03, 0.03, 0.4, 0.04, 0.15, 0.15),
    ),
    "ravine": _BuiltIn(
        "a ravine",
        ("x", "y"),
        lambda x, y: x**2 / 20 + y**2,
        lambda x, y: (x / 10, 2 * y),
        "x²/20 + y²",
        "",
        (-8.0, 2.5),
        ((-9.5, 3.5), (-4.0, 4.0)),
        ((0.0, 0.0),),
        _rates(0.9, 0.1, 0.15, 1.2, 0.15, 0.3, 0.3),
    ),
    "rosenbrock": _BuiltIn(
        "Rosenbrock’s function",
        ("x", "y"),
        lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
        lambda x, y: (-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)),
        "(1 − x)² + 100(y − x²)²",
        "",
        (-0.9, -0.5),
        ((-1.3, 1.5), (-0.7, 1.7)),
        ((1.0, 1.0),),
        _rates(0.0018, 0.0002, 0.0003, 1.0, 0.05, 0.3, 0.3),
    ),
    "beale": _BuiltIn(
        "Beale’s function",
        ("x", "y"),
        lambda x, y: np.sum([term**2 for _, term in _beale_terms(x, y)], axis=0),
        lambda x, y: (
            sum(2 * term * (y**n - 1) for n, term in _beale_terms(x, y)),
            sum(2 * term * n * x * y ** (n - 1) for n, term in _beale_terms(x, y)),
        ),
        "",
        "",
        (1.0, 1.4),
        ((-0.4, 4.0), (-1.7, 1.8)),
        ((3.0, 0.5),),
        _rates(0.015, 0.003, 0.004, 0.5, 0.03, 0.2, 0.2),
    ),
    "himmelblau": _BuiltIn(
        "Himmelblau’s function",
        ("x", "y"),
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        lambda x, y: (4 * x * (x**2 + y - 11) + 2 * (x + y**2 - 7), 2 * (x**2 + y - 11) + 4 * y * (x + y**2 - 7)),
        "(x² + y − 11)² + (x + y² − 7)²",
        "",
        (-0.2, -0.9),
        ((-5.0, 5.0), (-5.0, 5.0)),
        ((3.0, 2.0), (-2.805118087, 3.131312518), (-3.779310253, -3.283185991), (3.584428340, -1.848126527)),
        _rates(0.005, 0.002, 0.002, 0.4, 0.03, 0.15, 0.15),
    ),
    "saddle": _BuiltIn(
        "a saddle",
        ("x", "y"),
        lambda x, y: x**2 - y**2 + y**4 / 8,
        lambda x, y: (2 * x, y**3 / 2 - 2 * y),
        "x² − y² + y⁴/8",
        "",
        (-1.8, 0.01),
        ((-2.1, 2.1), (-2.9, 2.9)),
        ((0.0, 2.0), (0.0, -2.0)),
        _rates(0.06, 0.02, 0.02, 0.3, 0.02, 0.1, 0.1),
        ((0.0, 0.0),),
    ),
}
