"""Checks turn a value, typed as text or passed from Python, into the form that gdviz uses.

Its annotation says what a check takes, and editors show that for the keyword.
Each raises ValueError with what it expected; `Settings` adds the setting's name and the value.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from gdviz.options import limits

Check = Callable[[Any], Any]


def _finite(value: Any) -> float:
    """The value as a number, or NaN, which fails every comparison."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        return math.nan
    return number if math.isfinite(number) and not isinstance(value, bool) else math.nan


def whole(least: int, most: int) -> Check:
    def check(value: int | str) -> int:
        number = _finite(value)
        if not (least <= number <= most and number.is_integer()):
            raise ValueError(f"a whole number from {least:,} to the limit of {most:,}")
        return int(number)

    return check


def between(least: float, most: float) -> Check:
    def check(value: float | str) -> float:
        if not least <= _finite(value) <= most:
            raise ValueError(f"a number from {least:g} to {most:g}")
        return float(value)

    return check


def positive(value: float | str) -> float:
    if not _finite(value) > 0:
        raise ValueError("a number above 0")
    return float(value)


def not_negative(value: float | str) -> float:
    if not _finite(value) >= 0:
        raise ValueError("0 or a number above it")
    return float(value)


def below_one(value: float | str) -> float:
    if not 0 <= _finite(value) < 1:
        raise ValueError("a number from 0 to just under 1")
    return float(value)


def one_of(*choices: str) -> Check:
    def check(value: str) -> str:
        if str(value).lower() not in choices:
            raise ValueError(" or ".join(choices))
        return str(value).lower()

    return check


def yes_or_no(value: str | bool) -> str:
    """`yes` or `no`, for which Python may pass True or False."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return one_of("yes", "no")(value)


def as_given(value: object) -> object:
    return value


def several(value: object) -> tuple[Any, ...]:
    """One value or many, as a tuple."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def one_optimizer(value: object) -> object:
    if len(given := value if isinstance(value, list | tuple) else [value]) != 1:
        raise ValueError("given once here (`compare` takes several)")
    return given[0]


def names(value: str | Iterable[object]) -> tuple[str, ...]:
    """`a,b`, a list, or a mapping from names to captions. A name with a comma goes in double quotes."""
    import csv

    if isinstance(value, Mapping):
        items = [f"{name}={caption}" for name, caption in value.items()]
    elif isinstance(value, str):
        items = next(csv.reader([" ".join(value.replace("、", ",").splitlines())], skipinitialspace=True), [])
    else:
        items = list(several(value))
    found = tuple(str(item).strip() for item in items)
    if not found or not all(found):
        raise ValueError("names with commas between them")
    return found


def text_or_names(value: str | Iterable[str]) -> str | tuple[str, ...]:
    """Text stays whole, since only the table can tell whether a comma is part of one name."""
    return value if isinstance(value, str) else names(value)


def keys_and_values(value: str | Iterable[str] | Mapping[str, object]) -> tuple[tuple[str, object], ...]:
    """`key=value`, several of those, or a mapping. One text may hold several, with commas between them."""
    if isinstance(value, Mapping):
        return tuple((str(key), one) for key, one in value.items())
    pairs = []
    for item in several(value):
        for text in ["=".join(map(str, item))] if isinstance(item, tuple) else re.split(r",(?=\s*\w+\s*=)", str(item)):
            key, _, one = (part.strip() for part in text.partition("="))
            if not (key and one):
                raise ValueError("KEY=VALUE")
            pairs.append((key, one))
    return tuple(pairs)


def numbers(value: float | str | Iterable[float]) -> tuple[float, ...]:
    found = tuple(map(_finite, value.split(",") if isinstance(value, str) else several(value)))
    if not found or any(map(math.isnan, found)):
        raise ValueError("numbers with commas between them")
    return found


def limits_of_axis(value: str | Iterable[float]) -> tuple[float, float]:
    try:
        low, high = numbers(value)
    except ValueError:
        low = high = math.nan
    if not 1e-9 * max(abs(low), abs(high), 1e-90) < high - low < 1e100:
        raise ValueError("two different numbers with a comma between them, the lower first")
    return low, high


def start(value: float | str | Iterable[float]) -> str | tuple[float, ...]:
    if isinstance(value, str) and value.lower() in ("zero", "aside", "random"):
        return value.lower()
    try:
        return numbers(value)
    except ValueError:
        raise ValueError("zero, aside, random, or numbers with commas between them") from None


def panels(*known: str) -> Check:
    def check(value: object) -> tuple[object, ...]:
        items = several(names(value) if isinstance(value, str) else value)
        found = tuple(item.strip().lower() if isinstance(item, str) else item for item in items)
        if not all(item in known for item in found if isinstance(item, str)):
            raise ValueError(f"some of {', '.join(known)}" if known else "panels of your own")
        if len(set(named := [item for item in found if isinstance(item, str)])) < len(named):
            raise ValueError("different panels")
        return found

    return check


def size(value: int | str | Iterable[int]) -> tuple[int, ...]:
    """(width,) or (width, height)."""
    sides = [_finite(s) for s in (re.split("[xX×]", value) if isinstance(value, str) else several(value))]
    fit = all(limits.FEWEST_PIXELS <= side <= limits.PIXELS and side.is_integer() for side in sides)
    if not (fit and 1 <= len(sides) <= 2):
        raise ValueError(f"W or WxH in pixels, from {limits.FEWEST_PIXELS} to the limit of {limits.PIXELS:,}")
    return tuple(map(int, sides))


def byte_count(value: int | str) -> int:
    match = re.fullmatch(r"([\d.]+) *(?:([kmg])(i?))?b?", str(value).strip().lower())
    if not match or not _finite(match[1]) > 0:
        raise ValueError("a size such as 3MB or 500KB")
    return math.ceil(float(match[1]) * (1024 if match[3] else 1000) ** " kmg".index(match[2] or " ") - 1e-6)


def theme(value: object) -> object:
    """A theme's name, or a Theme, known here only by its looks."""
    return value if hasattr(value, "ink") else one_of("light", "dark")(str(value))


def held_out(value: object) -> object:
    """A share of the rows, or a table."""
    share = _finite(value) if isinstance(value, str | int | float) else math.nan
    if isinstance(value, str) and value.endswith("%"):
        share = _finite(value[:-1]) / 100
    if math.isnan(share):
        return value
    if not 0 < share < 1:
        raise ValueError("a file, or a fraction between 0 and 1")
    return share


def camera(value: str | Iterable[float]) -> tuple[float, float]:
    try:
        azimuth, elevation = numbers(value)
    except ValueError:
        azimuth = elevation = math.nan
    if not 0 <= elevation <= 90:
        raise ValueError("an azimuth and an elevation from 0 to 90, in degrees, with a comma between them")
    return azimuth, elevation
