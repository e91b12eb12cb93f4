"""One column, read as numbers or as labels."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.cells import decimal_mark, is_code, is_gap, is_number, number_in, tidy
from gdviz.errors import InputError, quoted
from gdviz.report import note

_GLANCE = 2_000  # rows enough to tell what kind of column this is
_ID = re.compile(
    r"(^|[\W_])(?i:(user|customer|client|patient|passenger|person|subject|student|sample|item|product|order|record|row"
    r"|obj|uu|gu)?id|row ?names?|unnamed: \d+)$|[^A-Z](Id|ID)$|^(?i:id)[\W_]|(番号|编号|序号|編號|序號|번호)$"
)
# Names that an id may have, and a count or a category too.
_COUNTER = re.compile(
    r"(^|[\W_])(row|no|nr|num|number|key|code|seqn?|mrn|ssn|n[uú]m[eé]ro|nummer|c[oó]digo|номер|код)\.?$"
    r"|^(row.?)?(index|idx)$|^[#№]$|(コード|编码|코드)$",
    re.IGNORECASE,
)
# SUBJID or custid, but not the words that end so: paid, fluid, acid, lipid, max_bid.
_ENDS_AS_ID = re.compile(r"(?i)^(?!(.*[\W_])?(lip|sol|val|gr|hybr|hum|cov|b|t)id$).*(?<![aou])(?<!ac|he)id$")


def _essence(name: str) -> str:
    """What spellings of one class share. Short names such as Aa and AA differ by case on purpose."""
    return tidy(name).casefold().removesuffix(".") if len(name) > 2 or name.lower() == "no" else name


def _gap_is_class(gap: str, others: list[str]) -> bool:
    """Whether a word that usually marks a missing value is a class, to judge by the other words of its column."""
    among_codes = all(len(word) == 2 and word.isalpha() and word.isupper() == gap.isupper() for word in others)
    among_signs = gap in ("-", "--") and any(set(word) == {"+"} for word in others)
    beside_one = gap.upper() in ("NA", "N/A", "NULL", "-", "--") and len(set(map(_essence, others))) == 1
    return among_signs or beside_one or (gap.upper() == "NA" and bool(others) and among_codes)


class Labels(NamedTuple):
    names: list[Any]  # sorted; numbers if all are numbers
    codes: Array  # positions in `names`; −1 where missing

    def position(self, name: object) -> int | None:
        """Where a name that a user typed stands, in any letter case or spelling of its number."""
        text = tidy(str(name))
        for matches in (
            lambda known: tidy(str(known)) == text,
            lambda known: _essence(str(known)).casefold() == _essence(text).casefold(),
            lambda known: not isinstance(known, str) and number_in(text, ".") == known,
        ):
            if found := [i for i, known in enumerate(self.names) if matches(known)]:
                return found[0]
        return None

    def positions_in(self, other: "Labels") -> Array:
        """Each row's position among another list of names; −1 where missing or not there."""
        found = [other.position(name) for name in self.names]
        return np.array([-1 if at is None else at for at in found] + [-1])[self.codes]


def plain(number: Any) -> int | float:
    return int(number) if float(number).is_integer() else float(str(number))


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series
    table: str
    position: int
    unnamed: bool
    decimal: str
    doubtful: str  # the marks that the table does not show to stand for decimals or for thousands
    has_lines: bool  # whether the index holds line numbers

    @property
    def is_text(self) -> bool:
        return not pd.api.types.is_numeric_dtype(self.cells)

    @property
    def is_fold(self) -> bool:
        """Named as the folds of a cross-validation, which are neither a label nor a feature."""
        return self.name.casefold() in ("fold", "kfold")

    def place(self, row: int) -> str:
        line = f" (line {self.cells.index[row]:,})" if self.has_lines else ""
        return f"{self.table}, row {row + 1:,}{line}"

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers, perhaps with a stray word, which is then a fault to name and no reason to pass the column over.

        Levels such as 1, 2, 3+, and codes with many different words among them, are text.
        """
        if not self.is_text:
            return bool(self.cells.notna().any())
        seen = Counter(cell for cell in map(str, self.cells.dropna().iloc[:_GLANCE]) if not is_gap(cell))
        words = [count for cell, count in seen.items() if not is_number(cell)]
        coded = sum(words) > 2 and (len(seen) <= 12 or len(words) > 5)
        return sum(words) < 0.4 * seen.total() and not coded

    def _refuse_doubtful(self, words: list[str], codes: Array) -> None:
        """Refuse a number such as 1.200. The table's usual decimal mark is in doubt only beside whole numbers."""
        marks = self.doubtful if any(map(str.isdecimal, words)) else self.doubtful.replace(self.decimal, "")
        for mark in marks:
            if unclear := next((word for word in words if mark in word and is_number(word)), None):
                raise InputError(
                    f"{self.place(int(np.argmax(codes == words.index(unclear))))}: {quoted(unclear)} in column"
                    f" {quoted(self.name)} could have a decimal {'comma' if mark == ',' else 'point'} or a thousands"
                    " separator. Save the table as comma-separated, with decimal points and no thousands separators."
                )

    @cached_property
    def _parsed(self) -> tuple[Array, Array]:
        if not self.is_text:
            return self.cells.to_numpy(dtype=float, na_value=np.nan), np.zeros(len(self.cells), dtype=bool)
        codes, distinct = pd.factorize(self.cells)
        words = list(map(str, distinct))
        if not (shown := decimal_mark(words)):
            self._refuse_doubtful(words, codes)
        found = [number_in(word, shown or self.decimal) for word in words] + [np.nan]
        return np.array(found, dtype=float)[codes], np.array([value is None for value in found])[codes]

    @property
    def values(self) -> Array:
        """Numbers, with NaN for gaps and words alike."""
        return self._parsed[0]

    @property
    def strays(self) -> Array:
        return self._parsed[1]

    def numbers(self, used: Array | bool = True) -> Array:
        """Numbers, with NaN for gaps. A word in a row that is `used` is refused."""
        if (strays := self.strays & used).any():
            row = int(strays.argmax())
            way_out = "Correct it or leave the cell empty." if self.is_numeric else "Choose a column of numbers."
            raise InputError(
                f"{self.place(row)}: {quoted(self.cells.iloc[row])} in column {quoted(self.name)}"
                f" is not a number. {way_out}"
            )
        return self.values

    def has_more_values_than(self, count: int) -> bool:
        """Quick where the first rows already settle it."""
        return self.cells.iloc[:_GLANCE].nunique() > 4 * count + 20 or len(self.labels.names) > count

    @cached_property
    def labels(self) -> Labels:
        codes, distinct = pd.factorize(self.cells)
        if pd.api.types.is_bool_dtype(self.cells):
            names: list[Any] = list(map(str, distinct))
        elif self.is_text:
            names = self._names(list(map(str, distinct)), np.bincount(codes + 1)[1:])
        else:
            names = [plain(value) if np.isfinite(value) else None for value in distinct.to_numpy()]
        order = sorted(set(names) - {None}, key=lambda name: (isinstance(name, str), name))
        position = {name: i for i, name in enumerate(order)}
        return Labels(order, np.array([position.get(name, -1) for name in names] + [-1])[codes])

    def _names(self, words: list[str], counts: Array) -> list[Any]:
        """What each distinct word stands for: a number, a class, or None for a gap."""
        real = [word for word in words if not is_gap(word) or word.lower() == "none"]
        if real and all(is_number(word) and not is_code(word) for word in real):
            decimal = decimal_mark(real) or self.decimal
            numbers = [number_in(word, decimal) for word in words]
            return [plain(n) if n is not None and np.isfinite(n) else None for n in numbers]
        names: list[Any] = [None] * len(words)
        usual: dict[str, str] = {}
        for i in np.argsort(-counts, kind="stable"):
            word = unicodedata.normalize("NFC", " ".join(words[i].split()))
            if not is_gap(word) or word.lower() == "none" or _gap_is_class(word, real):
                names[i] = usual.setdefault(_essence(word), word)
        return names

    def note_merged_spellings(self) -> None:
        """Say which spellings count as another class, and which usual marks of a gap count as a class."""
        names, where = self.labels.names, f"In column {quoted(self.name)},"
        if self.is_text and any(isinstance(name, str) for name in names):
            for name in names:
                if is_gap(name) and name.lower() != "none":
                    way_out = "If it marks a missing value, leave those cells empty."
                    note(f"{where} {quoted(name)} counts as a class. {way_out}")
            for word in map(str, self.cells.dropna().unique()):
                if unicodedata.normalize("NFC", word) not in names and (at := self.labels.position(word)) is not None:
                    note(f"{where} {quoted(word)} counts as {quoted(names[at])}.")

    @property
    def is_named_as_id(self) -> bool:
        """By its name, or by having none at the left of a header, as pandas and R write row names."""
        return (self.unnamed and self.position == 0) or bool(_ID.search(self.name))

    @property
    def may_be_named_as_id(self) -> bool:
        ends_as_id = self.position == 0 and _ENDS_AS_ID.match(self.name)
        return bool(self.is_named_as_id or ends_as_id or _COUNTER.search(self.name))

    @cached_property
    def is_id(self) -> bool:
        """Named as an id, numbering the rows, or holding serial codes. Measurements with fractions never are."""
        if not self.is_numeric:
            return self.is_named_as_id
        glance = self.values[:_GLANCE]
        glance = glance[np.isfinite(glance)]
        if pd.api.types.is_bool_dtype(self.cells) or (glance != np.floor(glance)).any():
            return False
        if self.is_named_as_id or len(glance) < 3:
            return self.is_named_as_id
        variety = len(np.unique(glance)) / len(glance)
        if self.may_be_named_as_id and variety > 1 / 3:
            return True
        # With no name to go by: a first column of long numbers that seldom repeat and, unlike prices, are not round.
        nameless = self.position == 0 and self.name.isdecimal()
        if nameless and variety > 0.5 and np.median(glance) >= 100_000 and (glance % 10 > 0).mean() > 0.5:
            return True
        return variety == 1 and _numbers_rows(self.values[np.isfinite(self.values)], self.position == 0)


def _numbers_rows(values: Array, is_first: bool) -> bool:
    """Whether whole numbers count the rows, even if some rows were removed or all were shuffled since."""
    rows, span = len(values), np.ptp(values) + 1
    if span > 2 * rows or len(pd.unique(values)) < rows:
        return False
    # A few measurements may well be different and close together, so a short table needs more to show.
    in_order = (np.diff(values) > 0).all()
    return bool(rows >= 20 or (span == rows and (in_order or rows >= 10)) or (in_order and is_first and values[0] <= 1))
