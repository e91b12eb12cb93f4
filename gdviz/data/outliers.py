"""Values so far from the rest that a plot which held them would squeeze the rest flat."""

import numpy as np

from gdviz.arrays import Array

_LEAST_CORE_SHARE = 1 / 16  # of the axis
_FENCE = 2.5  # widths of the core


def is_outlier(values: Array, classes: Array) -> Array:
    """Which values a plot should leave out.

    The core is the span that holds the middle half of every class, so a small, distant class is part of it.
    If that would get under a sixteenth of the axis, values over 2.5 times its width away from it are outliers.
    """
    ends = []
    for code in np.unique(classes):
        ordered = np.sort(values[classes == code])
        trimmed = len(ordered) // 4
        ends += [ordered[trimmed], ordered[-1 - trimmed]]
    low, high = min(ends), max(ends)
    width = high - low
    if not 0 < width < _LEAST_CORE_SHARE * np.ptp(values):
        return np.zeros(len(values), dtype=bool)
    return (values < low - _FENCE * width) | (values > high + _FENCE * width)
