"""Readers of text tables, workbooks and Parquet."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from gdviz.data.dialect import SPACES, WIDE_SPACES, Dialect, dialect_of
from gdviz.data.source import Source
from gdviz.errors import InputError, quoted
from gdviz.report import note

_ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
_HEAD_CHARACTERS = 1 << 16
_QUICK_GAPS = ["", "NA", "NaN", "nan", "?"]  # rarer spellings are found later, cell by cell


@dataclass(frozen=True)
class Reading:
    frame: pd.DataFrame  # in a text table, indexed by line number
    typed: Callable[[], pd.DataFrame] | None = None  # the same cells, as the text that was typed
    decimal: str | None = "."
    has_header: bool = True


def no_table(name: str, why: str) -> InputError:
    return InputError(f"{name} is not a table: {why}. Give a CSV, TSV, xlsx or Parquet file.")


def _encoding(source: Source) -> str:
    telling = source.telling_bytes()
    if not telling:
        return "utf_8"
    from charset_normalizer import from_bytes

    match = from_bytes(telling, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise no_table(source.name, "it is not text in an encoding that gdviz knows (--encoding names one)")
    return match.encoding


def _head(source: Source, encoding: str) -> list[str]:
    with io.TextIOWrapper(source.open(), encoding) as text:
        head = (text.read(_HEAD_CHARACTERS) + text.readline(1 << 24)).removeprefix("\ufeff")
    if re.search(r"[\x00-\x08\x0e-\x19]", head):
        raise no_table(source.name, "it holds binary data, or text that needs --encoding")
    if re.match(r'\s*(<[!?a-zA-Z]\w+[ >]|\[?\s*\{\s*"|\[\s*\[|%PDF)', head):
        raise no_table(source.name, "it looks like JSON, HTML or PDF")
    if not head.strip(' \t\n,;|"'):
        raise InputError(f"{source.name} is empty. Give a table with a row for each example.")
    return head.split("\n")


def _parse(source: Source, encoding: str, dialect: Dialect, typed: bool) -> pd.DataFrame:
    columns = list(range(dialect.widest))
    numeric = [] if typed else dialect.numeric
    with io.TextIOWrapper(source.open(), encoding) as text, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # a stray word; `numbers` names it
        for _ in range(dialect.skipped):
            text.readline()
        try:
            frame = pd.read_csv(
                text,
                sep=dialect.separator,
                engine="python" if dialect.separator == WIDE_SPACES else "c",
                header=None,
                names=columns,
                index_col=False,
                decimal=dialect.decimal if dialect.decimal and dialect.separator != "," else ".",
                dtype={i: str for i in columns if i not in numeric},
                keep_default_na=False,
                na_values={i: _QUICK_GAPS if i in numeric else [""] for i in columns},
                skipinitialspace=dialect.separator not in ("\t", SPACES),
                skip_blank_lines=False,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw", str(error)):
                raise _ragged(source, int(found[1]) + dialect.skipped, dialect) from None
            raise no_table(source.name, "a quotation mark is never closed") from None
    frame.index += dialect.skipped + 1
    for extra in columns[dialect.width :]:
        if len(lines := frame.pop(extra).str.strip().replace("", None).dropna().index):
            raise _ragged(source, lines[0], dialect)
    if dialect.header:
        frame.columns = pd.Index(dialect.header + [""] * (dialect.width - len(dialect.header)))
    else:
        frame.columns = pd.Index([""] * dialect.width)
    return frame


def _ragged(source: Source, line: int, dialect: Dialect) -> InputError:
    if dialect.width == 1:
        return no_table(source.name, "its lines share no separator")
    return InputError(
        f"{source.name} is not a regular table: line {line:,} has more than the {dialect.width} cells of the"
        " other rows. Put quotes around any cell that holds the separator."
    )


def read_text(source: Source, encoding: str | None, column_names: str | None, separator: str | None = None) -> Reading:
    if encoding:
        source.telling_bytes()  # for its check of the size
    codec = encoding or _encoding(source)
    try:
        dialect = dialect_of(_head(source, codec), separator, column_names)
        frame = _parse(source, codec, dialect, typed=False)
    except LookupError:
        raise InputError(f"There is no encoding {quoted(codec)}. Try utf-8, utf-16, cp932 or cp1252.") from None
    except UnicodeError:
        raise InputError(f"{source.name} is not {codec} text. Name its encoding with --encoding.") from None
    except csv.Error:
        raise no_table(source.name, "it does not split into rows and cells") from None
    decimal = dialect.decimal or {";": ",", ",": None}.get(dialect.separator)
    return Reading(frame, lambda: _parse(source, codec, dialect, typed=True), decimal, bool(dialect.header))


def read_workbook(source: Source, column_names: str | None) -> Reading:
    """The fullest sheet, passed on as text so that titles and headers are found the same way."""
    from openpyxl import load_workbook

    sheets: dict[str, str] = {}
    with source.open() as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles, which do not matter here
        for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some writers declare a wrong size
            rows = list(sheet.iter_rows(values_only=True))
            width = max(map(len, rows), default=0)
            text = io.StringIO()
            csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
            sheets[sheet.title] = text.getvalue()
    title = max(sheets, key=lambda title: len(sheets[title]))
    if sum(bool(text.strip()) for text in sheets.values()) > 1:
        note(f"Reading the largest sheet of {source.name}, {quoted(title)}.")
    content = sheets[title].encode()
    return read_text(replace(source, open=lambda: io.BytesIO(content)), "utf_8", column_names, ",")


def read_parquet(source: Source) -> Reading:
    from pyarrow.parquet import ParquetFile

    with source.open() as stream:
        file: Any = ParquetFile(stream)
        about = file.metadata
        stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        source.within_limit(max(stored, 8 * about.num_rows * about.num_columns))
        frame = file.read().to_pandas()
    return Reading(frame.reset_index(drop=frame.index.name is None))
