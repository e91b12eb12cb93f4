"""Every useful column of a table, as the matrix that gradient boosting takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.columns import Column
from gdviz.data.dates import days_in, holds_dates
from gdviz.data.table import Table
from gdviz.errors import InputError, listing
from gdviz.report import note, progress


class Features(NamedTuple):
    """Numbers stay numbers, dates become numbers, text becomes categories, and what is missing stays missing."""

    X: Array
    test_X: Array | None
    categorical: list[int]  # the columns that hold codes of categories
    columns: list[Column]  # where each came from

    def frame(self, X: Array) -> pd.DataFrame:
        """Some rows with the table's own names and order, and with their categories named again."""
        cells: dict[str, object] = {}
        for i, column in sorted(enumerate(self.columns), key=lambda pair: pair[1].position):
            cells[column.name] = X[:, i]
            if i in self.categorical:
                codes = np.nan_to_num(X[:, i], nan=-1).astype(int)
                cells[column.name] = pd.Categorical.from_codes(codes, list(map(str, column.labels.names)))
        return pd.DataFrame(cells)

    def twins(self) -> Array:
        """A number for each row of X, which the rows with just the same features share."""
        return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(self.X), index=False))[0]


def _is_category(column: Column) -> bool:
    return not column.is_numeric and not holds_dates(column)


def _useful(table: Table, excluded: Sequence[Column | None]) -> list[Column]:
    """The columns that vary and are neither ids nor folds."""
    others = [column for column in table.columns.values() if column not in excluded]
    if folds := [column for column in others if column.is_fold]:
        note(f"Not training on {listing(column.name for column in folds)}: the folds of a cross-validation.")
    others = [column for column in others if column not in folds]
    ids = [
        column
        for column in others
        if not table.label and (column.is_id or (_is_category(column) and column.cells.dropna().is_unique))
    ]
    if ids:
        note(f"Not training on {listing(column.name for column in ids)}: ids, or text that never repeats.")
    columns = [column for column in others if column not in ids and column.cells.nunique(dropna=False) > 1]
    if not columns:
        raise InputError(f"{table.name} has no column to learn from, other than ids and constants.")
    return sorted(columns, key=lambda column: column.name)  # LightGBM breaks ties by position


def _paired(columns: list[Column], table: Table, test: Table) -> list[list[Column]]:
    """Each of the training columns that the test table has too, with its counterpart there."""
    from_array = table.label and list(test.columns) == [f"x{i + 1}" for i in range(len(test.columns))]
    named = table.reading.has_header and test.reading.has_header and not from_array
    if not named and len(test.columns) < len(table.columns) - 1:
        raise InputError(
            f"{test.name} has fewer columns than {table.name}, and without names there is no telling which it lacks."
            " Name the columns of both."
        )
    pairs, lacking = [], []
    for column in columns:
        other = test.find(column.name)
        # A name that is merely alike does not count if it is exactly that of another training column.
        if other and table.columns.get(other.name, column) is column and other.cells.notna().any():
            pairs.append([column, other])
        else:
            lacking.append(column.name)
    if not pairs:
        raise InputError(f"{test.name} has none of the columns that {table.name} could train on: {listing(lacking)}.")
    if lacking:
        note(f"Not training on {listing(lacking)}: missing or empty in {test.name}.")
    return pairs


def _codes(column: Column, training: Column) -> Array:
    """Each row's position among the categories of the training column; one that it never saw counts as missing."""
    known = {str(name): i for i, name in enumerate(training.labels.names)}
    return np.array([*(known.get(str(name), np.nan) for name in column.labels.names), np.nan])[column.labels.codes]


def features_of(table: Table, excluded: Sequence[Column | None], used: Array, test: Table | None) -> Features:
    """The features of the `used` rows of a table, and the same features of every row of a test table."""
    columns = _useful(table, excluded)
    pairs = _paired(columns, table, test) if test else [[column] for column in columns]
    matrices = [np.empty((one.rows, len(pairs))) for one in (table, test) if one]
    categorical = []
    for i, pair in enumerate(progress(pairs, "Reading the features", len(pairs), "columns")):
        if pair[0].is_numeric:
            values = [pair[0].numbers(used), *(column.numbers() for column in pair[1:])]
        elif _is_category(pair[0]):
            values = [_codes(column, pair[0]) for column in pair]
            categorical.append(i)
        else:
            values = days_in(pair)
        for matrix, numbers in zip(matrices, values):
            matrix[:, i] = np.where(np.isinf(numbers), np.nan, numbers)
    return Features(matrices[0][used], matrices[1] if test else None, categorical, [pair[0] for pair in pairs])
