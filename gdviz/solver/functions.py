"""Functions of two variables to descend: the built-in test functions, and the user's own."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.errors import InputError, quoted
from gdviz.solver.objective import Minimum

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Function:
    """An objective with no rows: every batch is the whole function."""

    name: str
    value: Callable[[Any, Any], Any]  # takes arrays
    derivatives: Callable[[Any, Any], tuple[Any, Any]] | None = None
    formula: str = ""
    start: Point = (1.0, 1.0)
    window: Sequence[Range] | None = None
    minima: tuple[Point, ...] = ()
    rates: Mapping[str, float] = field(default_factory=dict)
    saddles: tuple[Point, ...] = ()
    coarse: bool = False  # whether it is computed in single precision, or otherwise hides very small changes
    rows: int = 1
    is_weight: Array = field(default_factory=lambda: np.ones(2, dtype=bool))

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A built-in function is pickled by its name, since lambdas cannot be."""
        names = [name for name, function in FUNCTIONS.items() if function is self]
        return (built_in_function, (names[0],)) if names else super().__reduce_ex__(protocol)

    def gradient(self, params: Array, batch: Array) -> Array:
        if self.derivatives:
            return np.array(self.derivatives(*params))
        # Central differences of the fourth order, which stay accurate at the wide step that a coarse function needs.
        step = 4e-3 * np.maximum(np.abs(params), 1) if self.coarse else 1e-5 * np.maximum(np.abs(params), 1e-2)
        points = params + np.concatenate([multiple * np.diag(step) for multiple in (1, -1, 2, -2)])
        ahead, behind, far_ahead, far_behind = self.losses(points).reshape(4, -1)
        return (8 * (ahead - behind) - (far_ahead - far_behind)) / (12 * step)

    def losses(self, params: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.value(*params.T), dtype=float)

    @property
    def minimum(self) -> Minimum | None:
        """The lowest point of all, which is known only for a built-in function."""
        if self.window is None:
            return None
        bottom = np.array(self.minima[:1])
        return Minimum(bottom[0], round(float(self.losses(bottom)[0]), 9))


class _OwnFunction:
    """A user's f(x, y), or f(point), over arrays. It is called with plain numbers, so it may use `math` and `if`."""

    def __init__(self, own: Callable[..., float]) -> None:
        self._own, self._takes_point = own, False
        try:
            inspect.signature(own).bind(0.0, 0.0)
        except TypeError:
            self._takes_point = True
        except ValueError:  # built-ins such as math.hypot have no signature
            pass

    def _at(self, *point: float) -> float:
        try:
            value = self._own(np.array(point)) if self._takes_point else self._own(*point)
        except (ArithmeticError, ValueError):  # outside its domain, or overflowing
            return np.nan
        return np.nan if isinstance(value, complex) else float(value)

    def __call__(self, *coordinates: Array) -> Array:
        return np.vectorize(self._at, otypes=[float])(*coordinates)


def function_of(own: Callable[..., float]) -> Function:
    name = getattr(own, "__name__", "")
    function = Function("" if name == "<lambda>" else name, _OwnFunction(own))
    try:
        function.losses(np.array([function.start]))
    except (TypeError, ValueError) as error:
        raise InputError(f"The function must take x and y and return one number ({quoted(error)}).") from None
    return function


def built_in_function(name: str) -> Function:
    return FUNCTIONS[name.lower()]


def _beale_terms(x: Any, y: Any) -> list[tuple[int, Any]]:
    return [(n, c - x + x * y**n) for n, c in enumerate((1.5, 2.25, 2.625), 1)]


def _rates(*rates: float) -> dict[str, float]:
    return dict(zip(("gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw"), rates, strict=True))


# Each rate covers good space in 60 steps and stays stable over thousands.
FUNCTIONS = {
    "rosenbrock": Function(
        "Rosenbrock’s function",
        lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2,
        lambda x, y: (-2 * (1 - x) - 400 * x * (y - x**2), 200 * (y - x**2)),
        "(1 − x)² + 100(y − x²)²",
        (-0.9, -0.5),
        ((-1.3, 1.5), (-0.7, 1.7)),
        ((1.0, 1.0),),
        _rates(0.0018, 0.0002, 0.0003, 1.0, 0.05, 0.3, 0.3),
    ),
    "beale": Function(
        "Beale’s function",
        lambda x, y: sum(term**2 for _, term in _beale_terms(x, y)),
        lambda x, y: (
            sum(2 * term * (y**n - 1) for n, term in _beale_terms(x, y)),
            sum(2 * term * n * x * y ** (n - 1) for n, term in _beale_terms(x, y)),
        ),
        "",
        (1.0, 1.4),
        ((-0.4, 4.0), (-1.7, 1.8)),
        ((3.0, 0.5),),
        _rates(0.015, 0.003, 0.004, 0.5, 0.03, 0.2, 0.2),
    ),
    "himmelblau": Function(
        "Himmelblau’s function",
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
        lambda x, y: (4 * x * (x**2 + y - 11) + 2 * (x + y**2 - 7), 2 * (x**2 + y - 11) + 4 * y * (x + y**2 - 7)),
        "(x² + y − 11)² + (x + y² − 7)²",
        (-0.2, -0.9),
        ((-5.0, 5.0), (-5.0, 5.0)),
        ((3.0, 2.0), (-2.805118087, 3.131312518), (-3.779310253, -3.283185991), (3.584428340, -1.848126527)),
        _rates(0.005, 0.002, 0.002, 0.4, 0.03, 0.15, 0.15),
    ),
    "saddle": Function(
        "a saddle",
        lambda x, y: x**2 - y**2 + y**4 / 8,
        lambda x, y: (2 * x, y**3 / 2 - 2 * y),
        "x² − y² + y⁴/8",
        (-1.8, 0.01),
        ((-2.1, 2.1), (-2.9, 2.9)),
        ((0.0, 2.0), (0.0, -2.0)),
        _rates(0.06, 0.02, 0.02, 0.3, 0.02, 0.1, 0.1),
        ((0.0, 0.0),),
    ),
}
