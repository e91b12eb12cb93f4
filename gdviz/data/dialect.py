"""How a text table is laid out: its separator, where its header stands, which columns are numbers."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from gdviz.data.cells import decimal_mark, is_code, is_gap, is_number

SPACES, WIDE_SPACES = r"\s+", r"\s{2,}|\t"
_TELLING_ROWS = 60
Row = tuple[int, list[str]]  # a line's number, from 1, and its cells


@dataclass(frozen=True)
class Dialect:
    separator: str
    decimal: str | None  # None if the first rows do not tell
    header: list[str] | None
    skipped: int  # lines above the first row of data
    width: int  # cells in an ordinary row
    widest: int
    numeric: list[int]  # columns that can be read straight into numbers


def _split(lines: list[str], separator: str) -> list[Row]:
    """The rows that are not empty."""
    if separator == WIDE_SPACES:
        rows = [(i, re.split(separator, line.strip())) for i, line in enumerate(lines, 1)]
    else:
        spaced = separator == SPACES
        tidied = [line.replace("\t", " ").strip() for line in lines] if spaced else lines
        reader = csv.reader(tidied, delimiter=" " if spaced else separator, skipinitialspace=True)
        rows = [(reader.line_num, cells) for cells in reader]
    return [(line, [cell.strip() for cell in cells]) for line, cells in rows if "".join(cells).strip()]


def _width(rows: list[Row]) -> int:
    """The commonest number of cells; of equals, the one met lowest down, where the data is."""
    return Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]


def _fitness(lines: list[str], separator: str) -> tuple[float, float]:
    """The share of the rows that have the commonest width, and of their cells that are numbers."""
    rows = _split(lines, separator)
    if not rows or (width := _width(rows)) < 2:
        return 0.0, 0.0
    regular = [cells for _, cells in rows if len(cells) == width]
    cells = [cell for row in regular[-10:] for cell in row if not is_gap(cell)]
    # A title does not count against a real separator. Between kinds of spacing, the header is the evidence.
    above = next(i for i, (_, row) in enumerate(rows) if len(row) == width)
    counted = len(rows) - above * (separator not in (SPACES, WIDE_SPACES) and len(regular) > above)
    return len(regular) / counted, sum(map(is_number, cells)) / max(1, len(cells))


def _separator(lines: list[str]) -> str:
    fitness = {separator: _fitness(lines, separator) for separator in (*"\t;|,", SPACES, WIDE_SPACES)}
    best = max("\t;|,", key=lambda separator: sum(fitness[separator]))
    if fitness[best][0] == 0:
        best = ","
    only_decimal_commas = not re.search(r"(?<!\d),|,(?!\d)", "\n".join(lines))
    # Spaces also stand inside names, so they have to do better than a real separator.
    for spaces in (SPACES, WIDE_SPACES):
        (regular, numbers), (best_regular, best_numbers) = fitness[spaces], fitness[best]
        steadier = regular > best_regular and numbers >= best_numbers - 0.1
        if steadier or (regular > 0.6 and best == "," and only_decimal_commas and numbers >= best_numbers > 0):
            best = spaces
    header, body = lines[0].strip(), filter(str.strip, lines[1:50])
    lone_column = header and "," not in header and not is_number(header) and all(map(is_number, body))
    return ";" if best == "," and lone_column else best


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _is_numbered_header(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """A header such as `0,1,2,label`: consecutive whole numbers, over columns of fractions."""
    if len(cells) <= max(numeric):
        return False
    counted = [i for i in numeric if cells[i].isdecimal()]
    consecutive = all(int(cells[b]) == int(cells[a]) + 1 for a, b in pairwise(counted))
    fractions = [not row[i].lstrip("-").isdecimal() for row in below for i in counted]
    others = [i for i in numeric if i not in counted and is_number(cells[i])]
    return len(counted) > 1 and consecutive and not others and sum(fractions) > 0.6 * len(fractions)


def _header_at(rows: list[Row], width: int, numeric: list[int], body: list[list[str]]) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header."""
    used = sum(any(row[i] for row in body) for i in range(width))

    def is_full(cells: list[str]) -> bool:
        return len(_filled(cells)) > used / 2 or (len(cells) == 2 and not cells[0])

    def is_data(cells: list[str]) -> bool:
        values = [cells[i] for i in numeric if i < len(cells) and not is_gap(cells[i])]
        return len(cells) >= used and is_full(cells) and sum(map(is_number, values)) > len(values) / 2

    first = next((i for i, (_, cells) in enumerate(rows) if numeric and is_data(cells)), None)
    if first is None:
        return next((i for i, (_, cells) in enumerate(rows) if is_full(cells)), 0), True
    # R writes no heading over its row names, and NumPy puts a # before the first.
    has_row_names = len({row[0] for row in body}) == len(body) and not any(
        re.search(r"\d[.,]\d", row[0]) for row in body
    )

    def could_be_header(cells: list[str]) -> bool:
        names = cells[1:] if cells[0] == "#" and len(cells) != width else cells
        short = has_row_names and cells[0] != "#"
        return is_full(names) and len(names) >= used - short and len(_filled(names)) <= width

    fitting = [i for i in range(first) if could_be_header(rows[i][1])]
    if fitting:
        return max(reversed(fitting), key=lambda i: len(set(_filled(rows[i][1])))), True
    return first, _is_numbered_header(rows[first][1], body, numeric)


def dialect_of(lines: list[str], separator: str | None, column_names: str | None) -> Dialect:
    """Work out a table's layout from its first lines, which must not all be empty."""
    separator = separator or _separator(lines)
    rows = _split(lines, separator)
    width = _width(rows)
    regular = [cells for _, cells in rows if len(cells) == width]
    body = regular[len(regular) > 1 :][-_TELLING_ROWS:]
    numeric = []
    for i in range(width):
        values = [row[i] for row in body if not is_gap(row[i])]
        if sum(map(is_number, values)) > 0.6 * len(values):
            numeric.append(i)
    at, has_header = _header_at(rows, width, numeric, body)
    if column_names:
        has_header = column_names == "yes"
    data = [cells for _, cells in rows[at + has_header :]]
    header = None
    if has_header:
        header = rows[at][1]
        if header[0] == "#" and len(header) > width:  # as NumPy writes one
            header = header[1:]
        header = [header[0].removeprefix("# "), *header[1:]]
        if len(header) == width - 1 and any(row[-1] for row in body):  # R leaves its row names unnamed
            header = ["", *header]
        width = max(width, len(header))
    decimal = decimal_mark(row[i] for row in body for i in numeric)
    direct = [
        i for i in numeric if not any(is_code(row[i]) or row[i].lower() == "none" for row in data if i < len(row))
    ]
    widest = max([width, *map(len, data)])
    return Dialect(separator, decimal, header, rows[at][0] - (not has_header), width, widest, direct)
