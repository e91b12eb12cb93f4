"""The one rule that finds a table's header, in text and workbooks alike.

A cell is *in place* if it is a number in a column of numbers, or a value that its column repeats. It is *out of place*
if it is a word in a column of numbers, or the only value that its column does not repeat. A gap is neither, unless a
row has only gaps such as NA for numbers: those are in place. Whole numbers that count along a row (0, 1, 2 or 2019,
2020) are judged as words are, and are out of place above fractions.

The data has begun by the first row with more cells in place than out of place. Of the rows above it that are the other
way round and fill most columns, the header has the most names; of equals, it is the lowest that shows no usual unit.
Above it stands a title, and a row under it with no number and nothing in place holds units. `--column-names` has to say
where the evidence is even, or where a first row has a cell out of place beside numbers that could be names.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from gdviz.data.cells import is_gap, is_number, is_unit, number_in
from gdviz.data.dialect import Row, usual_width
from gdviz.errors import InputError, quoted
from gdviz.report import note


class _Column:
    """The cells of a column in the first rows of a table, without its gaps."""

    def __init__(self, cells: tuple[str, ...]) -> None:
        self.is_blank = not any(cells)
        self.counts = Counter(cell for cell in cells if not is_gap(cell))
        self.numbers = [cell for cell in self.counts if is_number(cell)]
        self.is_numeric = 2 * sum(self.counts[cell] for cell in self.numbers) >= self.counts.total() > 0

    def holds(self, cell: str, counting: bool) -> bool | None:
        """Whether a cell is in place here; None if nothing tells."""
        if is_gap(cell):
            return None
        if self.is_numeric and not (counting and is_number(cell)):
            return is_number(cell)
        if self.is_numeric and 2 * sum(map(_is_whole, set(self.numbers) - {cell})) < len(self.numbers) - 1:
            return False
        if self.counts[cell] > 1:
            return True
        others = [count for other, count in self.counts.items() if other != cell]
        return False if others and min(others) > 1 else None


def _value(number: str) -> float:
    return number_in(number.replace(",", "."), ".") or 0


def _is_whole(number: str) -> bool:
    return number.lstrip("+-").isdecimal()


@dataclass(frozen=True)
class _Line:
    """A row near the top of a table, set against the columns."""

    above: int
    cells: list[str]
    columns: list[_Column]

    @cached_property
    def steps(self) -> list[float]:
        """The differences between the row's numbers, from left to right."""
        return [right - left for left, right in pairwise(map(_value, filter(is_number, self.cells)))]

    @cached_property
    def over_numbers(self) -> list[str]:
        return [cell for cell, column in zip(self.cells, self.columns) if cell and column.is_numeric]

    @cached_property
    def is_counting(self) -> bool:
        """Whole numbers that rise by one, or three or more that rise evenly, beside no word that is in place."""
        even = self.steps == [1] or (len(self.steps) > 1 and max(self.steps) == min(self.steps) > 0)
        return even and all(
            _is_whole(cell) if is_number(cell) else not column.holds(cell, counting=False)
            for cell, column in zip(self.cells, self.columns)
        )

    @cached_property
    def in_place(self) -> Counter[bool | None]:
        """How many cells are in place (True), and how many out of place (False)."""
        gaps = Counter({True: len(self.over_numbers) if all(map(is_gap, self.over_numbers)) else 0})
        return gaps + Counter(column.holds(cell, self.is_counting) for cell, column in zip(self.cells, self.columns))

    @property
    def lead(self) -> int:
        return self.in_place[True] - self.in_place[False]

    @property
    def is_words(self) -> bool:
        """Words over numbers, with no number and nothing in place: names or units."""
        words = " ".join(self.cells).split()
        return bool(self.over_numbers) and not self.in_place[True] and not any(map(is_number, words))

    @property
    def has_unit(self) -> bool:
        return any(is_unit(cell) or (cell[0] in "([（" and cell[-1] in ")]）") for cell in self.over_numbers)

    @property
    def could_be_names(self) -> bool:
        """Numbers that rise, as wavelengths do, or with no fraction among them that lies within its column's range."""
        numbers = [(n, [*map(_value, c.numbers)]) for n, c in zip(self.cells, self.columns) if n in c.numbers]
        inside = (min(values) < _value(n) < max(values) for n, values in numbers if not _is_whole(n))
        return (len(self.steps) > 1 and min(self.steps) > 0) or (bool(numbers) and not any(inside))

    def __str__(self) -> str:
        return quoted(", ".join(filter(None, self.cells)))


def _aligned(cells: list[str], columns: list[_Column]) -> list[str]:
    """A header's cells over their columns: NumPy writes a # before them, and R leaves its row names unnamed."""
    if cells[0] == "#" and len(cells) != len(columns):
        return cells[1:]
    row_names = max(columns[0].counts.values(), default=2) == 1 and all(map(_is_whole, columns[0].numbers))
    if row_names and len(cells) == len(columns) - 1 and not columns[-1].is_blank and not any(map(is_number, cells)):
        return ["", *cells]
    return [cells[0].removeprefix("# "), *cells[1:]]


def _top_rows(rows: list[Row], columns: list[_Column]) -> list[_Line]:
    """The rows that fill most columns and no more than those, down to where the data has surely begun."""
    used = [i for i, column in enumerate(columns) if not column.is_blank]
    top: list[_Line] = []
    for i, (above, cells) in enumerate(rows):
        line = _Line(above, _aligned(cells, columns), columns)
        filled = len(line.cells) - line.cells.count("")
        beside_row_names = len(cells) == 2 and not cells[0]
        too_long = filled > len(columns) and all(filled > len(row.cells) for row in rows[i + 1 :])
        if len(line.cells) > used[-1] and (filled > len(used) / 2 or beside_row_names) and not too_long:
            top.append(line)
            if line.lead > 0 and (filled >= len(used) or (len(top) > 1 and top[-2].lead > 0)):
                break
    return top


def find_header(rows: list[Row], table: str, column_names: str | None) -> tuple[list[str] | None, int]:
    """The names of the columns, if the table has any, and the number of lines above its data."""
    width = usual_width(rows)
    regular = {row.above: row.cells for row in rows if len(row.cells) == width}
    columns = [_Column(cells) for cells in zip(*regular.values())]
    if not (top := _top_rows(rows, columns)):
        return None, 0
    starts = {0} | {row.above for before, row in pairwise(rows) if row.above > before.above + 1}

    def claim(line: _Line) -> tuple[int, bool, int]:
        names = len({cell for cell in line.cells if cell and not is_number(cell)})
        plain = line.above in regular and not regular[line.above][0].startswith("# ")
        no_units = line.is_words and "-" not in line.cells and not line.has_unit
        return min(names, width), plain, line.above if no_units or line.above in starts else -line.above

    first = max((line for line in top if line.lead < 0), key=claim, default=top[0])
    if column_names == "no" or not (column_names or _is_header(first, table)):
        higher = (_Line(at, cells, columns) for at, cells in regular.items() if at < first.above)
        skipped = next((line for line in higher if line.lead > 0 or all(map(is_gap, line.cells))), first).above
        if skipped > rows[0].above:
            note(f"What stands above line {skipped + 1} of {table} is taken for a title, so columns go by number.")
        return None, skipped
    if first.above not in starts and any(t.above < first.above and claim(t)[:2] == claim(first)[:2] for t in top):
        note(f"Line {first.above + 1} of {table} ({first}) is taken for the header. If it holds units, delete it.")
    for line in (_Line(*row, columns) for row in rows if row.above > first.above):
        if not line.is_words:
            return first.cells, line.above
        note(f"Line {line.above + 1} of {table} ({line}) seems to hold units, not an example, so it is left out.")
    return first.cells, rows[-1].above + 1


def _is_header(line: _Line, table: str) -> bool:
    """Whether a table's first row names its columns. Says so where numbers make that doubtful."""
    subject = f"Line {line.above + 1} of {table} ({line})"
    even = line.lead == 0 and (line.is_counting or line.in_place[False])
    if even or (line.lead > 0 and line.in_place[False] and line.could_be_names):
        raise InputError(
            f"{subject} could be the names of the columns or a row of data. Say which with --column-names yes or no."
        )
    is_header = line.lead < 0 or (line.lead == 0 and not any(column.is_numeric for column in line.columns))
    if is_header and any(map(is_number, line.cells)):
        note(f"{subject} is taken for the names of the columns; --column-names no makes it a row of data.")
    elif line.is_counting:
        note(f"{subject} is taken for a row of data; --column-names yes makes it the names of the columns.")
    return is_header
