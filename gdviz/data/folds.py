"""The user's own folds, from a column."""

import numpy as np

from gdviz.arrays import Array
from gdviz.data.columns import Column
from gdviz.errors import InputError, quoted
from gdviz.options import limits


def fault_as_folds(column: Column, used: Array) -> str | None:
    """Why a column cannot give the folds of the `used` rows, if it cannot."""
    subject = f"Column {quoted(column.name)} of {column.table}"
    if column.has_more_values_than(limits.FOLDS):
        return f"{subject} has too many values to be folds; the limit is {limits.FOLDS}."
    codes = column.labels.codes
    if (gaps := used & (codes < 0)).any():
        return f"{column.place(int(gaps.argmax()))} has no fold in column {quoted(column.name)}."
    if np.ptp(codes[used]) == 0:
        return f"{subject} has one value, {quoted(column.labels.names[codes[used][0]])}, so no fold can be held out."
    return None


def folds_in(column: Column, used: Array) -> Array:
    """The fold of each of the `used` rows, numbered from 0."""
    if fault := fault_as_folds(column, used):
        raise InputError(f"{fault} Mend the column, or leave out --fold.")
    return np.unique(column.labels.codes[used], return_inverse=True)[1]
