"""Every useful column of a table, as the matrix that gradient boosting takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array
from gdviz.data.columns import Column, Labels
from gdviz.data.table import Table
from gdviz.errors import InputError, listing
from gdviz.report import note


@dataclass(frozen=True, eq=False)
class Features:
    """Numbers stay numbers, text becomes categories, and what is missing stays missing."""

    categories: dict[str, dict[object, int] | None]  # None for a column of numbers

    @classmethod
    def of(cls, table: Table, excluded: Sequence[Column | None]) -> "Features":
        others = [column for column in table.columns.values() if column not in excluded]
        ids = [
            column
            for column in others
            if not table.label and (column.is_id or (not column.is_numeric and column.cells.dropna().is_unique))
        ]
        if ids:
            note(f"Not training on {listing(column.name for column in ids)}: ids, or text that never repeats.")
        columns = [column for column in others if column not in ids and column.cells.nunique(dropna=False) > 1]
        if not columns:
            raise InputError(f"{table.name} has no column to learn from, other than ids and constants.")
        return cls({c.name: None if c.is_numeric else _numbered(c.labels) for c in columns})

    @property
    def categorical(self) -> list[int]:
        return [i for i, categories in enumerate(self.categories.values()) if categories is not None]

    def matrix(self, table: Table, used: Array | bool = True) -> Array:
        X = np.empty((table.rows, len(self.categories)))
        for i, (name, categories) in enumerate(self.categories.items()):
            column = table.column(name)
            if categories is None:
                X[:, i] = column.numbers(used)
            else:  # a category that training never saw counts as missing
                codes = [categories.get(str(label), np.nan) for label in column.labels.names]
                X[:, i] = np.array([*codes, np.nan])[column.labels.codes]
        X[np.isinf(X)] = np.nan
        return X


def _numbered(labels: Labels) -> dict[object, int]:
    return {str(name): i for i, name in enumerate(labels.names)}
