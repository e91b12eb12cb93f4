"""How the lines of a text table split into cells."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from gdviz.data.cells import is_number

SPACES, WIDE_SPACES = r"\s+", r"\s{2,}|\t"


class Row(NamedTuple):
    above: int  # lines of the file before this row
    cells: list[str]


def split(lines: list[str], separator: str) -> list[Row]:
    """The rows that are not empty."""
    if separator == WIDE_SPACES:
        rows = [Row(i, re.split(separator, line.strip())) for i, line in enumerate(lines)]
    else:
        if separator == SPACES:
            lines, separator = [line.replace("\t", " ").strip() + "\n" for line in lines], " "
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows, above = [], 0
        usual_limit = csv.field_size_limit(sum(map(len, lines)))  # under a wrong separator a whole line is one cell
        try:
            for cells in reader:
                rows.append(Row(above, cells))
                above = reader.line_num
        finally:
            csv.field_size_limit(usual_limit)
    return [Row(above, [cell.strip() for cell in cells]) for above, cells in rows if "".join(cells).strip()]


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells; of equals, the one met lowest down, where the data is."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0] if rows else 0


def _regular(rows: list[Row]) -> list[Row]:
    """The rows that have the usual number of cells, if that is several."""
    width = usual_width(rows)
    return [row for row in rows if len(row.cells) == width > 1]


def _digits_in_numbers(rows: list[Row]) -> int:
    """How many digits of the last few rows stand in cells that are numbers."""
    cells = [cell for row in _regular(rows)[-3:] for cell in row.cells]
    return len(re.findall(r"\d", "".join(cell for cell in cells if is_number(cell) and not cell.endswith(","))))


def separator_of(lines: list[str]) -> str:
    """Of the tab, semicolon, bar and comma, the one that splits the rows and leaves their numbers whole.

    Spaces also stand inside names, so they separate only where no such mark does, where tabs just line the columns
    up, or where each comma is a decimal comma.
    """
    marks = {mark: rows for mark in "\t;|," if _regular(rows := split(lines, mark))}
    mark = max(marks, key=lambda mark: _digits_in_numbers(marks[mark]), default=None)
    spaces = max(SPACES, WIDE_SPACES, key=lambda spaces: len(_regular(split(lines, spaces))))
    if mark is None:
        return spaces if _regular(split(lines, spaces)) else ","
    if mark == "\t":
        tabbed = [line for line in lines if "\t" in line.strip()]
        uneven = len(_regular(split(tabbed, mark))) < len(tabbed) == len(_regular(split(tabbed, spaces)))
        return spaces if uneven else mark
    if mark == "," and not any(re.search(r"(?<!\d),|,(?!\d)", lines[row.above]) for row in _regular(marks[mark])):
        heading, *body = filter(str.strip, lines)
        if "," not in heading and all(map(is_number, body)):
            return ";"  # a single column, which nothing splits
        if _digits_in_numbers(split(lines, spaces)) > _digits_in_numbers(marks[mark]):
            return spaces
    return mark
