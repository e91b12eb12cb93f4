"""Numbers as they are written in pictures."""

import math
from collections.abc import Sequence

MINUS, NOTHING = "−", "–"


def _scientific(value: float, decimals: int) -> str:
    mantissa, exponent = f"{value:.{decimals}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def significant(value: float, digits: int = 3) -> str:
    """So many significant digits, and all the digits of a whole number under ten million."""
    if not math.isfinite(value):
        return NOTHING
    if value == 0:
        return "0.00"
    exponent = int(f"{value:.{digits - 1}e}".split("e")[1])
    grouping = "," if exponent >= 4 else ""
    text = (
        f"{value:{grouping}.{max(0, digits - 1 - exponent)}f}" if -3 <= exponent < 7 else _scientific(value, digits - 1)
    )
    return text.replace("-", MINUS)


def fixed(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", MINUS) if math.isfinite(value) else NOTHING


def percent(share: float) -> str:
    """Never 100% while a row is wrong."""
    if not math.isfinite(share):
        return NOTHING
    return "100%" if share > 1 - 1e-12 else f"{min(share, 0.999):.1%}"


def brief(value: float, digits: int = 4) -> str:
    """A setting, with no more digits than it has."""
    return f"{value:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", MINUS)


def _unit_of(size: float) -> tuple[float, str]:
    """The thousands, millions or billions that a number of this size is written in, with their letter."""
    units = ((1e9, "B"), (1e6, "M"), (1e3, "k"))
    return next(((unit, letter) for unit, letter in units if max(unit, 1e4) <= size < 1000 * unit), (1, ""))


def loss_label(value: float) -> str:
    """A round number on a surface or a log scale."""
    unit, letter = _unit_of(abs(value))
    return brief(value / unit) + letter


def tick_labels(values: Sequence[float]) -> list[str]:
    """The shortest labels that are exact for evenly spaced ticks."""
    largest = max(map(abs, values), default=0)
    step = abs(values[1] - values[0]) if len(values) > 1 else largest or 1
    if largest >= 1e12 or 0 < largest < 1e-4:
        digits = max(4, math.ceil(math.log10(largest / step)) + 2)
        return [brief(value if abs(value) > step * 1e-6 else 0, digits) for value in values]
    unit, letter = _unit_of(largest)
    if letter and step >= unit / 10:
        return [brief(value / unit) + letter if value else "0" for value in values]
    decimals = next((d for d in range(15) if all(abs(v - round(v, d)) < step * 1e-3 for v in values)), 15)
    return [fixed(value, decimals) for value in values]
