"""Any DATA, as a table with tidy names and no empty rows."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gdviz.data.builtin import BUILT_IN, BuiltIn, is_built_in
from gdviz.data.cells import is_code, tidy
from gdviz.data.columns import Column
from gdviz.data.formats import Reading, no_table, read_parquet, read_text, read_workbook
from gdviz.data.source import source_of
from gdviz.errors import InputError, quoted, suggestion
from gdviz.options.settings import Tabled
from gdviz.report import note

_DAMAGED = (zipfile.BadZipFile, lzma.LZMAError, zlib.error)
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|合計|総計|計):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: dict[str, Column]
    reading: Reading = field(repr=False)
    path: Path | None = None
    built_in: BuiltIn | None = None
    label: str | None = None  # known where the data came as (X, y)

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    def find(self, name: object) -> Column | None:
        """The column of this name; failing that, the one that differs only in case, then in punctuation."""
        for key in (str, lambda text: tidy(text).casefold(), lambda text: re.sub(r"[\W_]", "", tidy(text).casefold())):
            found = [column for known, column in self.columns.items() if key(known) == key(str(name))]
            if len(found) == 1 and key(str(name)):
                return found[0]
        return None

    def column(self, name: object) -> Column:
        if found := self.find(name):
            return found
        numbered = f"It has no header, so its columns go by number, from 1 to {len(self.columns)}."
        way_out = suggestion(name, self.columns) if self.reading.has_header else numbered
        raise InputError(f"{self.name} has no column {quoted(name)}. {way_out}")

    def aligned_with(self, train: "Table", label: Column) -> "Table":
        """Without headers, a test table that lacks the label column has its later columns numbered one lower."""
        names = [name for name in train.columns if name != label.name]
        if self.reading.has_header or len(self.columns) != len(names):
            return self
        return replace(self, columns={name: replace(c, name=name) for name, c in zip(names, self.columns.values())})

    @cached_property
    def _typed(self) -> pd.DataFrame | None:
        return self.reading.typed() if self.reading.typed else None

    def as_typed(self, column: Column) -> pd.Series:
        """A column's cells as they stand in the file, so that `007` and `1.50` can be written back."""
        if self._typed is None:
            return column.cells
        return self._typed.iloc[:, column.position].loc[column.cells.index].str.strip()


def _table(name: str, reading: Reading, **about: Any) -> Table:
    frame = reading.frame
    cells = [_tidied(frame.iloc[:, i]) for i in range(frame.shape[1])]
    filled = np.zeros(len(frame), dtype=bool)
    for column in cells:
        filled |= column.notna().to_numpy()
    if not filled.any():
        raise InputError(f"{name} is empty: it has no rows of data. Give a table with a row for each example.")
    rows = np.flatnonzero(filled)
    if reading.typed and _is_total(cells, rows[-1], len(rows)):
        note(f"The last row of {name} is a total, not an example, so it is left out.")
        filled[rows[-1]] = False
    columns: dict[str, Column] = {}
    for position, (heading, column) in enumerate(zip(frame.columns, cells)):
        heading = " ".join(str(heading).removeprefix("\ufeff").split())
        if not heading and column.isna().all():
            continue
        unique = heading or str(len(columns) + 1)
        while unique in columns:
            unique += f" ({position + 1})"
        kept = column if filled.all() else column[filled]
        unnamed = reading.has_header and not heading
        columns[unique] = Column(unique, kept, name, position, unnamed, reading.decimal, bool(reading.typed))
    return Table(name, columns, reading, **about)


def _is_total(cells: list[pd.Series], last: int, rows: int) -> bool:
    """Whether a spreadsheet's last row says that it is a total, or holds the sum of each column of numbers."""
    sums = []
    for column in cells:
        cell = column.iloc[last]
        if isinstance(cell, str):
            if _TOTAL.fullmatch(cell) and (column == cell).sum() == 1:
                return rows > 2
        elif cell == cell and cell:
            sums.append(np.isclose(column.iloc[:last].sum(), cell, rtol=1e-4))
    return rows > 5 and len(sums) > 1 and all(sums)


def _tidied(cells: pd.Series) -> pd.Series:
    """Numbers and categories as they are; anything else as stripped text, with blanks missing."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype(str).str.strip()
    return text.where(cells.notna() & (text != ""))


def _frame_of(X: Any) -> pd.DataFrame:
    """Rows of features; those with no names are called x1, x2, …"""
    if isinstance(X, pd.DataFrame | pd.Series):
        return pd.DataFrame(X).reset_index(drop=True).rename(columns=str)
    return pd.DataFrame(np.asarray(X)).rename(columns=lambda i: f"x{i + 1}")


def _from_pair(X: Any, y: Any) -> Table:
    try:
        frame = _frame_of(X)
        labels = pd.Series(y if isinstance(y, pd.Series | pd.Categorical) else np.squeeze(y)).reset_index(drop=True)
    except (TypeError, ValueError):
        raise InputError("In (X, y), X must be rows by features and y must hold one label a row.") from None
    if len(labels) != len(frame):
        raise InputError(f"The pair has {len(frame):,} rows but {len(labels):,} labels. Give one label a row.")
    label = str(labels.name or "y")
    while label in frame:
        label += "'"
    return _table("the data", Reading(frame.assign(**{label: labels})), label=label)


def _from_file(data: str | os.PathLike[str], settings: Tabled) -> Table:
    path = None if data == "-" else Path(data).expanduser()
    if path and not path.exists():
        close = suggestion(path.name, [*BUILT_IN, *(file.name for file in path.parent.glob("*"))])
        way_out = close if close.endswith("?") else f"Give a table's path, or one of {', '.join(BUILT_IN)}."
        raise InputError(f"There is no file {quoted(data)}. {way_out}")
    if path and path.is_dir():
        raise InputError(f"{quoted(data)} is a folder. Name a table inside it.")
    name = path.name if path else "standard input"
    try:
        source = source_of(path)
        if source.kind == "text":
            reading = read_text(source, settings.encoding, settings.column_names)
        else:
            reading = read_workbook(source, settings.column_names) if source.kind == "xlsx" else read_parquet(source)
    except InputError:
        raise
    except PermissionError:
        raise InputError(f"{name} cannot be read: permission denied.") from None
    except (OSError, EOFError, ValueError, KeyError, RuntimeError, SyntaxError, *_DAMAGED) as error:
        raise no_table(name, f"it is damaged, locked or cut short ({quoted(error)})") from None
    table = _table(name, reading, path=path)
    if len(table.columns) == 1 and not any(column.is_numeric for column in table.columns.values()):
        raise no_table(name, "it has no columns of numbers, only lines of text")
    return table


def table_of(data: Any, settings: Tabled) -> Table:
    """A built-in name, a path, `-`, a DataFrame or a pair (X, y)."""
    if isinstance(data, Table):
        return data
    if is_built_in(data, BUILT_IN):
        data = BUILT_IN[data.lower()]
    if isinstance(data, BuiltIn):
        return _table(data.name, Reading(data.frame()), built_in=data)
    if isinstance(data, str | os.PathLike):
        return _from_file(data, settings)
    if isinstance(data, tuple | list) and len(data) == 2:
        return _from_pair(*data)
    if isinstance(data, pd.DataFrame | Mapping):
        return _table("the table", Reading(pd.DataFrame(data)))
    if isinstance(data, np.ndarray | pd.Series) and data.ndim in (1, 2):
        return _table("the array", Reading(_frame_of(data)))
    raise InputError(f"A table must be a name, a path, a DataFrame or a pair (X, y), not a {type(data).__name__}.")


def load(data: Any, encoding: str | None = None, column_names: str | bool | None = None) -> pd.DataFrame:
    """Any DATA as a DataFrame: numbers as numbers however they were typed, and ids and names as text."""
    table = table_of(data, Tabled().changed({"encoding": encoding, "column_names": column_names}))
    columns = {}
    for name, column in table.columns.items():
        cells = column.cells
        if column.is_text and column.is_numeric and not column.strays.any():
            cells = cells if any(map(is_code, cells.dropna().unique())) else pd.Series(column.values)
        columns[name] = cells.reset_index(drop=True)
    return pd.DataFrame(columns)
