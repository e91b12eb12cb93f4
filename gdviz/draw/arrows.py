"""Arrows, as lines."""

import numpy as np

from gdviz.arrays import Array

_HEAD, _SPREAD = 8, 0.55


def arrow(tail: Array, tip: Array) -> Array:
    """The points of a line that draws an arrow. One too short for its head is drawn as the head alone."""
    length = np.hypot(*(tip - tail))
    back = (tail - tip) / length * _HEAD if 0 < length < np.inf else np.full(2, np.nan)
    aside = _SPREAD * np.array([-back[1], back[0]])
    return np.array([tail, tip, (np.nan, np.nan), tip + back + aside, tip, tip + back - aside])
