"""A label that holds numbers to predict, and the feature that explains it best."""

import re

import numpy as np

from gdviz.arrays import Array, evenly
from gdviz.data.choosing import label_candidates
from gdviz.data.columns import Column
from gdviz.data.table import Table
from gdviz.errors import InputError, listing, quoted
from gdviz.options import limits
from gdviz.report import note

_USUAL_LABELS = ("y", "target", "label", "price")
_YEAR = re.compile(r"(?<![a-z])(year|yr|jahr|année|año)(?!s)|年度?$", re.IGNORECASE)
_JUDGED_ROWS = 5_000


def holds_many_numbers(column: Column) -> bool:
    """Whether a label is continuous: it has more distinct numbers, whole or not, than there may be classes."""
    return column.is_numeric and column.has_more_values_than(limits.CLASSES)


def has_continuous_label(table: Table, name: str | None) -> bool:
    """Whether the label is continuous if it is named, and otherwise whether no column could be classes."""
    if name := name or table.label or (table.built_in.label if table.built_in else None):
        return holds_many_numbers(table.column(name))
    columns = table.columns.values()
    one_class = any(not column.is_numeric and not column.has_more_values_than(1) for column in list(columns)[-1:])
    has_numbers = any(column.is_numeric and column.has_more_values_than(2) for column in columns)
    return has_numbers and not one_class and not label_candidates(table, limits.CLASSES)


def _is_year(column: Column) -> bool:
    values = column.values[np.isfinite(column.values)]
    return bool(_YEAR.search(column.name)) and values.min() >= 1000 and values.max() <= 2200


def _chosen_label(table: Table) -> Column:
    """A column with a usual name, or else the last that is no id, year or fold."""
    numeric = [c for c in table.columns.values() if c.is_numeric and c.has_more_values_than(1) and not c.is_fold]
    usual = [column for name in _USUAL_LABELS for column in numeric if column.name.casefold() == name]
    measured = [column for column in numeric[::-1] if not (column.is_named_as_id or _is_year(column))]
    candidates = list(dict.fromkeys([*usual, *([column for column in measured if not column.is_id] or measured)]))
    if not candidates:
        raise InputError(f"{table.name} has no column of numbers to predict. For classes, use `boundary`.")
    such_as = f", such as {listing((column.name for column in candidates[1:]), most=4)}" if candidates[1:] else ""
    note(f"The label is column {quoted(candidates[0].name)}; --label chooses another{such_as}.")
    return candidates[0]


def numeric_label_of(table: Table, name: str | None) -> Column:
    name = name or table.label or (table.built_in.number or table.built_in.label if table.built_in else None)
    label = table.column(name) if name else _chosen_label(table)
    if not label.is_numeric:
        raise InputError(
            f"Column {quoted(label.name)} of {table.name} does not hold numbers. Choose one that does with --label,"
            " or for classes use `boundary`."
        )
    return label


def best_feature(columns: list[Column], rows: Array, y: Array, degree: int) -> Column:
    """The column whose polynomial fit explains most of the label. One with many gaps wins only for lack of others."""
    sample = evenly(len(rows), _JUDGED_ROWS)

    def merit(column: Column) -> tuple[bool, float]:
        x, label = column.values[rows[sample]], y[sample]
        whole = np.isfinite(x)
        if whole.sum() < 2 or not (np.ptp(x[whole]) and np.ptp(label[whole])):
            return False, 0.0
        x, label = ((part[whole] - part[whole].mean()) / np.ptp(part[whole]) for part in (x, label))
        terms = np.vander(x, degree + 1)
        missed = label - terms @ np.linalg.lstsq(terms, label, rcond=None)[0]
        return whole.mean() >= 0.9, round(1 - missed.var() / label.var(), 10)

    return max(columns, key=merit)
