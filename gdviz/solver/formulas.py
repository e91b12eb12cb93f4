"""A typed formula, such as `x^4/20 + x^2/2`, as a Function with exact derivatives.

The text is never run as Python. It is parsed here, and SymPy is handed only numbers, symbols and its own functions.
"""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, listing, quoted, suggestion
from gdviz.options import limits
from gdviz.solver.functions import Function

_GREEK = {unicodedata.name(letter).split()[-1].lower(): letter for letter in "αβγδεζηθικμνξορστυφχψω"} | {"lambda": "λ"}
_MOST_TYPESET = 100  # characters; a longer formula would not fit, and deep mathtext is slow
_VARIABLE = re.compile(rf"(?!e$)({'|'.join(_GREEK)}|[^\W\d_π])_?(\d*)")
_CALLS = ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log", "sqrt", "abs")
_SYNONYMS = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_FUNCTIONS = (*_CALLS, *_SYNONYMS, "log2", "log10", "sigmoid", "relu")
_CONSTANTS = ("pi", "π", "e")
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[A-Za-zα-ω][A-Za-z_\d]*|\*\*|\S", re.ASCII)
_NAMING = re.compile(r"^\w+\s*(\([\w\s,]*\))?\s*=\s*")  # such as "f(x) = "
_INSTEAD = {"|": "Write abs(x) for |x|.", "max": "Write relu(x) for max(0, x)."}
_LOOKALIKES = str.maketrans("−–×·÷", "--**/")
_SUPERSCRIPTS = re.compile("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _plain(text: str) -> str:
    """With the signs that people paste, such as x² and −, spelled as they are typed."""
    return unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r"^\g<0>", text)).translate(_LOOKALIKES).strip()


def looks_like_formula(text: str) -> bool:
    """Whether DATA that is no file was meant as a formula, so that a fault in it should be pointed at."""
    text = _plain(text)
    if re.search(r"\.[A-Za-z][A-Za-z\d]*$", text):
        return False
    tokens = _TOKEN.findall(text[: limits.FORMULA_LENGTH])
    known = all(t in _FUNCTIONS or t in _CONSTANTS or _VARIABLE.fullmatch(t) for t in tokens if t[0].isalpha())
    return bool(set(text) & set("^*+(=|")) or (known and len(tokens) > 1)


class _Term(NamedTuple):
    value: Any  # SymPy's expression
    typeset: str


class _Parser:
    """Recursive descent. Each method reads one kind of thing, and leaves `_at` on the token after it."""

    def __init__(self, text: str) -> None:
        import sympy

        self._sympy, self._text, self._at, self._depth = sympy, text, 0, 0
        self._tokens = [(found[0], found.start()) for found in _TOKEN.finditer(text)] + [("", len(text))]
        self.symbols: dict[str, Any] = {}
        # SymPy's own Abs allows for complex numbers, which makes its derivatives slow and strange.
        self._sign = type("sign", (sympy.Function,), {"fdiff": lambda *_: sympy.S.Zero, "_imp_": staticmethod(np.sign)})
        derivative = {"fdiff": lambda call, argindex=1: self._sign(call.args[0]), "_imp_": staticmethod(np.abs)}
        self._abs = type("absolute", (sympy.Function,), derivative)

    def _fail(self, fault: str, at: int | None = None) -> NoReturn:
        place = self._tokens[self._at if at is None else at][1]
        marked = f"{self._text[max(0, place - 40) : place]}▸{self._text[place : place + 30]}"
        raise InputError(f"The formula has a fault at character {place + 1}, {quoted(marked)}: {fault}")

    def _take(self, *choices: str) -> str:
        """The next token if it is one of these, and else nothing."""
        token = self._tokens[self._at][0]
        if token not in choices:
            return ""
        self._at += 1
        return token

    def _checked(self, value: Any, at: int) -> Any:
        """Every number stays one that a float can hold, so that no step can take long."""
        for part in [value] if value.is_number else value.atoms(self._sympy.Number, type(self._sympy.zoo)):
            long = part.is_Rational and max(abs(part.p), part.q).bit_length() > 1000
            if long or not (number := part.evalf()).is_Number or not math.isfinite(number):
                self._fail("this gives a number that is too large, or no real number.", at)
        return value

    def whole(self) -> _Term:
        term = self._sum()
        if token := self._tokens[self._at][0]:
            joined = token[0].isalnum() or token == "("
            self._fail("put * between things that are multiplied." if joined else f"{quoted(token)} does not belong.")
        return term

    def _sum(self) -> _Term:
        value, typeset = self._product()
        while sign := self._take("+", "-"):
            other = self._product()
            value, typeset = (
                value + other.value if sign == "+" else value - other.value,
                f"{typeset}{sign}{other.typeset}",
            )
        return _Term(value, typeset)

    def _product(self) -> _Term:
        value, typeset = self._signed()
        while sign := self._take("*", "/"):
            at, other = self._at - 1, self._signed()
            value = self._checked(value * other.value if sign == "*" else value / other.value, at)
            needs_dot = other.typeset[0] in "0123456789.+-" or "/" in typeset
            typeset += ("/" if sign == "/" else r"\cdot " if needs_dot else r"\,") + other.typeset
        return _Term(value, typeset)

    def _signed(self) -> _Term:
        self._depth += 1
        if self._depth > limits.FORMULA_DEPTH:
            self._fail(f"it nests deeper than the limit of {limits.FORMULA_DEPTH}.")
        if sign := self._take("+", "-"):
            value, typeset = self._signed()
            term = _Term(value if sign == "+" else -value, f"{{{sign}}}{typeset}")
        else:
            term = self._power()
        self._depth -= 1
        return term

    def _power(self) -> _Term:
        base, at = self._atom(), self._at
        if not self._take("^", "**"):
            return base
        exponent = self._signed()
        if exponent.value.is_number and abs(exponent.value) > limits.FORMULA_EXPONENT:
            self._fail(f"the exponent is past the limit of {limits.FORMULA_EXPONENT:,}.", at + 1)
        bare = re.sub(r"^\(([^()]*)\)$", r"\1", exponent.typeset)
        return _Term(self._checked(base.value**exponent.value, at), f"{base.typeset}^{{{bare}}}")

    def _bracketed(self) -> _Term:
        opened = self._at - 1
        value, typeset = self._sum()
        if not self._take(")"):
            if self._tokens[self._at][0]:
                self._fail("a sign such as * or a closing bracket should come here.")
            self._fail("this bracket is never closed.", opened)
        return _Term(value, f"({typeset})")

    def _call(self, name: str) -> _Term:
        sympy, at = self._sympy, self._at - 1
        if not self._take("("):
            self._fail(f"{name} takes brackets, as in {name}(x).")
        value, typeset = self._bracketed()
        absolute = abs if value.is_number else self._abs
        composed: dict[str, Callable[[Any], Any]] = {
            "abs": absolute,
            "log2": lambda x: sympy.log(x, 2),
            "log10": lambda x: sympy.log(x, 10),
            "sigmoid": lambda x: (1 + sympy.tanh(x / 2)) / 2,
            "relu": lambda x: (x + absolute(x)) / 2,
        }
        written = {"sqrt": rf"\sqrt{{{typeset[1:-1]}}}", "abs": f"|{typeset[1:-1]}|"}
        called = composed.get(name) or getattr(sympy, _SYNONYMS.get(name, name))
        return _Term(self._checked(called(value), at), written.get(name, rf"\mathrm{{{name}}}{typeset}"))

    def _atom(self) -> _Term:
        sympy, token = self._sympy, self._tokens[self._at][0]
        variable, is_number = _VARIABLE.fullmatch(token), re.match(r"\.?\d", token)
        if not (variable or is_number or token in ("(", *_FUNCTIONS, *_CONSTANTS)):
            if token in _INSTEAD:
                self._fail(f"{quoted(token)} is not known. {_INSTEAD[token]}")
            if token[:1].isalpha():
                close = suggestion(token, _FUNCTIONS)
                way_out = close if close.endswith("?") else "A variable is one letter or a Greek letter's name."
                self._fail(f"{quoted(token)} is no function or variable. {way_out}")
            self._fail("a number, a variable or a bracket should come here.")
        self._at += 1
        if variable:
            name = _GREEK.get(variable[1], variable[1]) + variable[2].translate(_SUBSCRIPTS)
            symbol = self.symbols.setdefault(name, sympy.Symbol(f"v{len(self.symbols)}"))
            if len(self.symbols) > 2:
                self._fail(f"it has the variables {listing(self.symbols)}, but two are the most.", self._at - 1)
            return _Term(symbol, f"{{{name[0]}_{{{variable[2]}}}}}" if variable[2] else name)
        if is_number:
            if not math.isfinite(number := float(token)):
                self._fail("this number is too large.", self._at - 1)
            exact = number.is_integer() and number < 2**53
            typeset = re.sub("(.*)[eE](.*)", r"(\1\\cdot 10^{\2})", token)
            return _Term(sympy.Integer(number) if exact else sympy.Float(number, 17), typeset)
        if token in _CONSTANTS:
            return _Term(sympy.E, "e") if token == "e" else _Term(sympy.pi, "π")
        return self._bracketed() if token == "(" else self._call(token)


class _Formula:
    """The formula and its derivatives, as functions of arrays. It is pickled as its text."""

    def __init__(self, text: str) -> None:
        parser = _Parser(text)
        self.text, (expression, self.typeset) = text, parser.whole()
        if not parser.symbols:
            raise InputError(f"The formula {quoted(text)} has no variable. Write one such as x^2.")
        is_weight_and_bias = {name[0] for name in parser.symbols} == {"w", "b"}
        self.variables = tuple(sorted(parser.symbols, key=str.casefold, reverse=is_weight_and_bias))
        self._symbols = [parser.symbols[name] for name in self.variables]
        self._slopes = [expression.diff(symbol) for symbol in self._symbols]
        self._value, self._derivatives = self._compiled(expression), self._compiled(self._slopes)

    def _compiled(self, expressions: Any) -> Callable[..., Any]:
        import sympy

        return sympy.lambdify(self._symbols, expressions, "numpy", cse=True, docstring_limit=0)

    @cached_property
    def _second_derivatives(self) -> Callable[..., Any]:
        return self._compiled([[slope.diff(symbol) for symbol in self._symbols] for slope in self._slopes])

    def value(self, *coordinates: Array) -> Array:
        return self._value(*coordinates)

    def derivatives(self, *point: float) -> list[float]:
        return self._derivatives(*point)

    def second_derivatives(self, *point: float) -> list[list[float]]:
        return self._second_derivatives(*point)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return _Formula, (self.text,)


def formula_function(text: str) -> Function:
    """Its variables are in alphabetical order, but w comes before b."""
    limits.within(len(text), limits.FORMULA_LENGTH, "characters in a formula")
    formula = _Formula(_NAMING.sub("", _plain(text)))
    start = (-2.0, 1.5)[: len(formula.variables)]
    has_glyphs = all(name[0].isascii() or name[0] in _GREEK.values() for name in formula.variables)
    is_simple = len(formula.text) <= _MOST_TYPESET and formula.typeset.count("^") + formula.typeset.count("sqrt") <= 8
    typeset = f"$f({','.join(formula.variables)}) = {formula.typeset}$" if has_glyphs and is_simple else ""
    function = Function("", formula.variables, formula.value, formula.derivatives, formula.text, typeset, start)
    return replace(function, second_derivatives=formula.second_derivatives)
