"""Functions of one or two variables to descend, and the making of one from a user's Python function."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.errors import InputError, quoted
from gdviz.solver.objective import Minimum

Point = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Function:
    """An objective with no rows: every batch is the whole function."""

    name: str
    variables: tuple[str, ...]
    evaluate: Callable[..., Array]  # takes an array for each variable
    derivatives: Callable[..., Sequence[float]] | None = None
    formula: str = ""  # as plain text
    typeset: str = ""  # as mathtext, where plain text would not do
    start: Point = (1.0, 1.0)
    window: Sequence[Range] | None = None  # only a built-in function has one, and only its minimum is the lowest of all
    minima: tuple[Point, ...] = ()
    rates: Mapping[str, float] = field(default_factory=dict)
    saddles: tuple[Point, ...] = ()
    coarse: bool = False  # whether it is computed in single precision, or otherwise hides very small changes
    second_derivatives: Callable[..., Sequence[Sequence[float]]] | None = None
    rows: int = 1
    may_rise: bool = False

    @property
    def is_weight(self) -> Array:
        return np.ones(len(self.variables), dtype=bool)

    @property
    def parts(self) -> list[Array]:
        return [np.arange(len(self.variables))[None]]

    def value(self, params: Array, batch: Array | None = None) -> float:
        return float(self.losses(params[None])[0])

    def _differences(self, function: Callable[[Array], Array], params: Array, share: float) -> Array:
        """The derivatives of a function of many points, by central differences of the fourth order.

        They stay accurate at the wide step that a coarse function needs.
        """
        step = 4e-3 * np.maximum(np.abs(params), 1) if self.coarse else share * np.maximum(np.abs(params), 1e-2)
        found = function(params + np.concatenate([multiple * np.diag(step) for multiple in (1, -1, 2, -2)]))
        ahead, behind, far_ahead, far_behind = np.split(found, 4)
        return (8 * (ahead - behind) - (far_ahead - far_behind)).T / (12 * step)

    @np.errstate(all="ignore")
    def gradient(self, params: Array, batch: Array | None = None) -> Array:
        if self.derivatives:
            return np.array(self.derivatives(*params), dtype=float)
        return self._differences(self.losses, params, 1e-5)

    @np.errstate(all="ignore")
    def hessian(self, params: Array, batch: Array | None = None) -> Array:
        if self.second_derivatives:
            return np.array(self.second_derivatives(*params), dtype=float)
        found = self._differences(lambda points: np.array(list(map(self.gradient, points))), params, 2e-3)
        return (found + found.T) / 2

    def after_step(self, before: Array, after: Array, batch: Array) -> Array:
        return after

    @np.errstate(all="ignore")
    def losses(self, params: Array) -> Array:
        return self.evaluate(*params.T) + np.zeros(len(params))

    @property
    def minimum(self) -> Minimum | None:
        if self.window is None:
            return None
        bottom = np.array(self.minima[:1])
        return Minimum(bottom[0], round(float(self.losses(bottom)[0]), 9))


@dataclass(frozen=True)
class _OwnFunction:
    """A user's function, over arrays. It is called with plain numbers, so it may use `math` and `if`."""

    own: Callable[..., float]
    takes_point: bool = False

    def _at(self, *point: float) -> float:
        try:
            value = self.own(np.array(point)) if self.takes_point else self.own(*point)
        except (ArithmeticError, ValueError):  # outside its domain, or overflowing
            return np.nan
        return np.nan if isinstance(value, complex) else float(value)

    def __call__(self, *coordinates: Array) -> Array:
        return np.vectorize(self._at, otypes=[float])(*coordinates)


def _argument_names(own: Callable[..., float], with_optional: bool) -> list[str]:
    """Of the first two. Built-ins such as math.hypot and NumPy's functions tell no useful names."""
    if isinstance(own, np.ufunc):
        return ["x", "y"][: own.nin]
    try:
        arguments = inspect.signature(own).parameters.values()
    except ValueError:
        return ["x", "y"]
    positional = [one for one in arguments if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
    required = [one for one in positional if one.default is one.empty]
    return [one.name for one in (positional if with_optional else required or positional)[:2]] or ["x", "y"]


def function_of(own: Callable[..., float], start: object) -> Function:
    """A user's f(x), f(x, y) or f(point). Where it could be either, a `start` of numbers says which."""
    name, names = (
        getattr(own, "__name__", "").replace("<lambda>", ""),
        _argument_names(own, isinstance(start, tuple) and len(start) == 2),
    )
    readings = [(tuple(names), False), (tuple(names[:1]), False), (("x", "y"), True)]
    readings.sort(key=lambda reading: isinstance(start, tuple) and len(reading[0]) != len(start))
    faults = []
    for variables, takes_point in readings:
        usual = (1.0, 1.0) if len(variables) == 2 else (-2.0,)
        function = Function(name, variables, _OwnFunction(own, takes_point), start=usual)
        try:
            function.losses(np.array([usual]))
        except (TypeError, IndexError, AttributeError) as fault:  # it does not take these arguments
            faults.append(fault)
        else:
            return function
    raise InputError(f"The function must take x, or x and y, and return one number ({quoted(faults[0])}).")
