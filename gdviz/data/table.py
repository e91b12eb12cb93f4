"""Any DATA, as a table with tidy names and no empty rows."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gdviz.data.builtin import BUILT_IN, BuiltIn, is_built_in
from gdviz.data.cells import is_code, is_gap, tidy
from gdviz.data.columns import Column
from gdviz.data.formats import read_file
from gdviz.data.frames import frame_of
from gdviz.data.source import Reading, no_table
from gdviz.errors import InputError, quoted, suggestion
from gdviz.options.settings import Tabled
from gdviz.report import note

_TOTAL = re.compile(
    r"((grand )?total(s|e|es)?|total g[eé]n[eé]ral|totaal|sum(a|me|ma)?|gesamt(summe|ergebnis)?|insgesamt|razem|toplam"
    r"|итого|всего|[合総总總]?[計计]|합계|총계"
    r"|average|avg\.?|mean|median|sd|std|mittelwert|moyenne|promedio|平均|평균) ?:?",
    re.IGNORECASE,
)
_TRUTHS = {"true": True, "false": False}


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

    def without(self, column: Column | None) -> "Table":
        """For choosing among the other columns."""
        return replace(self, columns={name: other for name, other in self.columns.items() if other is not column})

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


def _table(
    name: str, reading: Reading, path: Path | None = None, built_in: BuiltIn | None = None, label: str | None = None
) -> Table:
    frame = reading.frame
    cells = [_tidied(frame.iloc[:, i]) for i in range(frame.shape[1])]
    filled = reduce(np.logical_or, (column.notna().to_numpy() for column in cells), np.zeros(len(frame), dtype=bool))
    if not filled.any():
        raise InputError(f"{name} is empty: it has no rows of data. Give a table with a row for each example.")
    for row in np.flatnonzero(filled)[:1:-1]:
        if not (reading.typed and any(_says_total(column, row) for column in cells)):
            break
        note(f"Line {frame.index[row]:,} of {name} is a total or an average, not an example, so it is left out.")
        filled[row] = False
    columns: dict[str, Column] = {}
    headings = list(map(_heading, frame.columns))
    for position, (heading, column) in enumerate(zip(headings, cells)):
        if not heading and column.isna().all():
            continue
        unique = heading or str(len(columns) + 1)
        while unique in columns or (not heading and reading.has_header and unique in headings):
            unique += f" ({position + 1})"
        kept = _with_truths(column if filled.all() else column[filled])
        unnamed = reading.has_header and not heading
        columns[unique] = Column(
            unique, kept, name, position, unnamed, reading.decimal, reading.doubtful, bool(reading.typed)
        )
    # The columns hold all that is needed, so the untidied cells can go.
    return Table(name, columns, replace(reading, frame=pd.DataFrame()), path, built_in, label)


def _heading(name: object) -> str:
    """A column's name on one line, with the levels of a MultiIndex joined."""
    text = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    return unicodedata.normalize("NFC", " ".join(text.removeprefix("\ufeff").split()))


def _says_total(column: pd.Series, row: int) -> bool:
    """Whether a cell is a word for a total, and not a class of that name."""
    cell = column.iloc[row]
    return isinstance(cell, str) and bool(_TOTAL.fullmatch(tidy(cell))) and (column == cell).sum() == 1


def _tidied(cells: pd.Series) -> pd.Series:
    """Numbers and categories as they are; anything else as stripped text, with blanks missing."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype(str).str.strip()
    blank = cells.isna() | (text == "")
    return text.mask(blank) if blank.any() else text


def _with_truths(cells: pd.Series) -> pd.Series:
    """Text that holds only True, False and gaps as booleans, and any other column as it is."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or pd.api.types.is_numeric_dtype(cells):
        return cells
    for part in (cells.iloc[:100], cells):  # the first rows nearly always settle it
        truths = {word: _TRUTHS.get(word.lower()) for word in part.dropna().unique() if not is_gap(word)}
        if None in truths.values():
            return cells
    booleans = cells.map(truths)
    return booleans.astype("boolean" if booleans.hasnans else bool) if truths else cells


def no_file(data: str | os.PathLike[str], other_names: Iterable[str] = (), other_kind: str = "") -> InputError:
    """The refusal of DATA that is neither a file nor a built-in name, with what it may have meant."""
    path, names = Path(data), [*BUILT_IN, *other_names]
    close = suggestion(path.name, [*names, *(file.name for file in path.parent.glob("*"))])
    way_out = close if close.endswith("?") else f"Give a table's path,{other_kind} or one of {', '.join(names)}."
    if "^" in path.name and not other_kind:
        way_out = "For a formula, use `landscape`."
    return InputError(f"There is no file {quoted(data)}. {way_out}")


def _from_file(data: str | os.PathLike[str], settings: Tabled) -> Table:
    path = None if data == "-" else Path(data).expanduser()
    if path and not path.exists():
        raise no_file(data)
    if path and path.is_dir():
        raise InputError(f"{quoted(data)} is a folder. Name a table inside it.")
    name = path.name if path else "standard input"
    table = _table(name, read_file(path, name, settings), path=path)
    if len(table.columns) == 1 and not any(column.is_numeric for column in table.columns.values()):
        raise no_table(name, "it has no columns of numbers, only lines of text")
    return table


def table_of(data: Any, settings: Tabled) -> Table:
    """A built-in name, a path, `-`, a DataFrame of any library, a pair (X, y) or a scikit-learn Bunch."""
    if isinstance(data, Table):
        return data
    if is_built_in(data, BUILT_IN):
        data = BUILT_IN[data.lower()]
    if isinstance(data, BuiltIn):
        return _table(data.name, Reading(data.frame()), built_in=data)
    if isinstance(data, str | os.PathLike):
        return _from_file(data, settings)
    frame, label = frame_of(data)
    return _table("the data" if label else "the table", Reading(frame), label=label)


def load(data: Any, encoding: str | None = None, column_names: str | bool | None = None) -> pd.DataFrame:
    """Any DATA as a DataFrame: numbers as numbers however they were typed, and ids and names as text.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame of any library or a pair (X, y).
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the first row names the columns, where that cannot be known.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> gdviz.load("iris").shape
    (150, 5)
    """
    table = table_of(data, Tabled().changed({"encoding": encoding, "column_names": column_names}))
    columns = {}
    for name, column in table.columns.items():
        cells = column.cells
        if column.is_text and column.is_numeric and not column.strays.any():
            cells = cells if any(map(is_code, cells.dropna().unique())) else pd.Series(column.values)
        columns[name] = cells.reset_index(drop=True)
    return pd.DataFrame(columns)
