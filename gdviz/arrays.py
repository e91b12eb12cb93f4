"""Names for arrays and tables in annotations, and two small helpers on arrays."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Range = tuple[float, float]
Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]  # a header, and rows


def padded_range(values: ArrayLike, margin: float = 0.06) -> Range:
    """From a little under the lowest value to a little over the highest."""
    low, high = float(np.min(values)), float(np.max(values))
    pad = margin * (high - low) or 0.1 * abs(low) or 1.0
    return low - pad, high + pad


def evenly(length: int, most: int) -> Array:
    """At most `most` evenly spaced indices into `length` items, from the first to the last."""
    return np.unique(np.linspace(0, length - 1, min(length, most)).round().astype(int))


@np.errstate(all="ignore")
def between(value_at: Callable[[int], Array], position: float) -> Array:
    """The value at a fractional index: on the way to the next one, if that is a number."""
    index, share = divmod(position, 1)
    here = value_at(int(index))
    onward = here + share * (value_at(int(index) + 1) - here) if share else here
    return onward if not share or np.isfinite(onward).all() else here
