"""The name for a NumPy array in annotations, and an even choice of indices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def evenly(length: int, most: int) -> Array:
    """At most `most` evenly spaced indices into `length` items, from the first to the last."""
    return np.unique(np.linspace(0, length - 1, min(length, most)).round().astype(int))
