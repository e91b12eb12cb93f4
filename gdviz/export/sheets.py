"""CSV files, in which users' text stays text."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gdviz.arrays import Sheet
from gdviz.errors import plural
from gdviz.export.files import check_destination, staged
from gdviz.report import note

_OPERAND = r"(?:[\d.]+|\$?[A-Za-z]{1,3}\$?\d+)"
# A sign alone starts many ids and labels (-xQ3_a, ++, -5). It is a formula with a call, a link or arithmetic.
_FORMULA = re.compile(
    rf"\s*(?:[=＝].|[-+@＋－＠].*[(|!]|[-+＋－]+\s*{_OPERAND}(?:\s*[-+*/^&=<>]+\s*{_OPERAND})+\s*$)", re.DOTALL
)
_OPENERS = frozenset("=+-@＝＋－＠ \t\r\n")


def write_sheet(path: Path, sheet: Sheet, name: str) -> int:
    """Write a CSV and return its number of rows. `name` is what a note calls it."""
    guarded = 0

    def safe(cell: Any) -> Any:
        nonlocal guarded
        if not isinstance(cell, str):
            return cell if cell == cell else ""
        if cell[:1] in _OPENERS and _FORMULA.match(cell):
            guarded += 1
            return f"'{cell}"
        return cell

    header, rows = sheet
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(safe, header))
        for row in rows:
            writer.writerow(map(safe, row))
            count += 1
    if guarded:
        note(f"In {name}, a leading ' keeps {plural(guarded, 'cell')} from running as formulas in a spreadsheet.")
    return count


def write_tables(tables: Mapping[Path, Any], inputs: Sequence[Path | None]) -> list[dict[str, Any]]:
    """Write DataFrames, all or none, and describe the files."""
    for path in tables:
        check_destination(path, inputs)
    written = []
    with staged(list(tables)) as drafts:
        for (path, table), draft in zip(tables.items(), drafts):
            cells = table.astype(object).where(table.notna(), None)
            rows = write_sheet(draft, (list(table.columns), cells.itertuples(index=False)), path.name)
            written.append({"path": str(path), "bytes": draft.stat().st_size, "frames": 0, "rows": rows})
    return written
