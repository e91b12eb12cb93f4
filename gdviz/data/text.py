"""The reader of text tables: bytes to text, and text to columns."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, TextIO

import pandas as pd

from gdviz.data.cells import decimal_mark, is_code, is_number
from gdviz.data.dialect import SPACES, WIDE_SPACES, separator_of, split, usual_width
from gdviz.data.header import find_header
from gdviz.data.source import Reading, Source, no_table, refuse_other_formats
from gdviz.errors import InputError, quoted
from gdviz.report import note, progress

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932", "cp949", "gb18030"]
_HEAD_CHARACTERS, _HEAD_LINES = 1 << 14, 12  # the layout is found from at least this much of a file
_CHUNK_CELLS, _CHUNK_ROWS = 1 << 18, 2_000  # and pandas is given at least this much at a time
_GAPS = ["", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "?"]  # rarer spellings are found later, cell by cell


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str] | None
    skipped: int  # lines above the data
    width: int
    spare: int = 0  # further cells that some rows have, which must be empty
    numeric: frozenset[int] = frozenset()  # columns that begin with numbers
    decimal: str = "."
    doubtful: str = ""  # as in a Reading
    options: dict[str, Any] = field(default_factory=dict)  # for pandas
    lines: int = 0  # in the whole file


def _encoding_of(data: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding="cp932", max_bytes=len(data))
    if (encoding := found["encoding"]) is None:
        raise no_table(name, "it holds binary data, or text that needs --encoding")
    if not data.isascii() and not codecs.lookup(encoding).name.startswith("utf-8"):
        text = data.decode(encoding, errors="replace")
        at = letter.start() if (letter := re.search(r"[^\0-\x7f]", text)) else 0
        before, after = (re.split(r'[,;|"\t\r\n]', part) for part in (text[max(0, at - 20) : at], text[at : at + 20]))
        word = quoted(before[-1] + after[0])
        note(f"Reading {name} as {encoding}, which gives {word}; --encoding names another, such as cp1251 or big5.")
    return encoding


def _delimited_layout(head: list[str], name: str, column_names: str | None, separator: str | None) -> _Layout:
    separator = separator or separator_of(head)
    if not (rows := split(head, separator)):
        raise InputError(f"{name} is empty. Give a table with a row for each example.")
    header, skipped = find_header(rows, name, column_names)
    width = max(usual_width(rows), len(header or []))
    data = [row.cells for row in rows if row.above >= skipped]
    columns = [{cells[i] for cells in data if i < len(cells)} for i in range(width)]
    numbers = [set(filter(is_number, column)) for column in columns]
    numeric = frozenset(
        i for i in range(width) if columns[i].issubset([*numbers[i], *_GAPS]) and not any(map(is_code, numbers[i]))
    )
    shown = decimal_mark(cell for column in numbers for cell in column)
    usual, doubtful = {";": (",", "."), ",": (".", ",")}.get(separator, (".", ".,"))
    spare = max([width, *map(len, data)]) - width
    return _Layout(separator, header, skipped, width, spare, numeric, shown or usual, "" if shown else doubtful)


def _arff_layout(text: TextIO, name: str) -> _Layout:
    """Weka's format: a line that declares each column, and then values with commas between them."""
    names, kinds, skipped = [], [], 0
    for line in text:
        skipped += 1
        if found := re.match(r"""\s*@attribute\s+(?:(['"])(.*?)\1|([^\s{]+))\s*(\w*)""", line, re.IGNORECASE):
            names.append(found[2] or found[3])
            kinds.append(found[4].lower())
        elif line.strip().lower().startswith("@data"):
            break
    body = re.sub(r"(?m)^\s*%.*", "", text.read(_HEAD_CHARACTERS))
    if not names or "relational" in kinds or body.lstrip().startswith("{"):
        raise no_table(name, "it is a sparse, relational or incomplete ARFF file")
    numeric = frozenset(i for i, kind in enumerate(kinds) if kind in ("numeric", "real", "integer"))
    quote = '"' if re.search(r'(?m)(^|,)\s*"', body) else "'"
    options = {"quotechar": quote, "escapechar": "\\", "comment": "%"}
    return _Layout(",", names, skipped, len(names), numeric=numeric, options=options)


def _layout(source: Source, encoding: str, column_names: str | None, separator: str | None) -> _Layout:
    with io.TextIOWrapper(source.open(), encoding) as text:
        head = text.readlines(_HEAD_CHARACTERS)
        head += islice(text, max(0, _HEAD_LINES - len(head)))
    head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
    if re.match(r"(?:\s*%.*\n)*+\s*@relation", "".join(head), re.IGNORECASE):
        with io.TextIOWrapper(source.open(), encoding) as text:
            return _arff_layout(text, source.name)
    refuse_other_formats(source.name, "".join(head))
    return _delimited_layout(head, source.name, column_names, separator)


def _chunks(source: Source, encoding: str, layout: _Layout, numeric: frozenset[int]) -> Iterator[pd.DataFrame]:
    """The rows, some thousands at a time. pandas infers the types of the `numeric` columns; the rest are text."""
    columns = range(layout.width + layout.spare + 1)  # pandas would cut a long row short at the start of a chunk
    rows = max(_CHUNK_ROWS, _CHUNK_CELLS // len(columns))
    engine = {"engine": "python"} if layout.separator == WIDE_SPACES else {"low_memory": False}
    decimal = "." if layout.separator in (",", WIDE_SPACES) else layout.decimal
    with io.TextIOWrapper(source.open(), encoding) as text:
        if not layout.skipped and text.read(1) != "\ufeff":
            text.seek(0)
        for _ in range(layout.skipped):
            text.readline()
        try:
            chunks = pd.read_csv(
                text,
                sep=layout.separator,
                header=None,
                names=columns,
                index_col=False,
                decimal="\a" if decimal in layout.doubtful else decimal,  # numbers with a doubtful mark stay text
                dtype={i: str for i in range(layout.width) if i not in numeric},
                keep_default_na=False,
                na_values={i: _GAPS if i in numeric else [""] for i in columns},
                skipinitialspace=layout.separator not in ("\t", SPACES),
                skip_blank_lines=False,
                chunksize=rows,
                **engine,
                **layout.options,
            )
            for chunk in progress(chunks, f"reading {source.name}", layout.lines // rows + 1, "chunks"):
                for i in columns[layout.width :]:
                    if beyond := [row for row, cell in chunk.pop(i).dropna().items() if str(cell).strip()]:
                        raise _ragged(source, beyond[0] + layout.skipped + 1, layout)
                yield chunk
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw", str(error)):
                raise _ragged(source, int(found[1]) + layout.skipped, layout) from None
            raise no_table(source.name, "a quotation mark is never closed") from None


def _parse(source: Source, encoding: str, layout: _Layout, numeric: frozenset[int]) -> pd.DataFrame:
    """The table, indexed by line. A `numeric` column is numbers if pandas reads all of it so, and otherwise text.

    pandas infers a type for each chunk, and 1,5 must not be a number in one chunk and text in the next.
    """
    parts: dict[int, list[pd.Series]] = {i: [] for i in range(layout.width)}
    for chunk in _chunks(source, encoding, layout, numeric):
        for i, cells in chunk.items():
            parts[i].append(cells)
    if worded := {i for i in numeric if any(part.dtype.kind not in "if" for part in parts[i])}:
        parts.clear()
        return _parse(source, encoding, layout, numeric - worded)
    frame = pd.DataFrame({i: pd.concat(parts.pop(i), ignore_index=True) for i in range(layout.width)}, copy=False)
    frame.index += layout.skipped + 1
    header = layout.header or []
    frame.columns = pd.Index(header + [""] * (layout.width - len(header)))
    return frame


def _ragged(source: Source, line: int, layout: _Layout) -> InputError:
    if layout.width == 1:
        return no_table(source.name, "its lines share no separator")
    return InputError(
        f"{source.name} is not a regular table: line {line:,} has more than the {layout.width} cells of the"
        " other rows. Put quotes around any cell that holds the separator."
    )


def read_text(source: Source, encoding: str | None, column_names: str | None, separator: str | None = None) -> Reading:
    data = source.read()
    lines = max(data.count(end) if end in data else 0 for end in (b"\n", b"\r"))
    codec = encoding or (_encoding_of(data, source.name) if data else "utf-8")
    del data  # pandas reads the file again, a chunk at a time
    try:
        io.TextIOWrapper(io.BytesIO(), codec)
    except LookupError:
        raise InputError(f"There is no encoding {quoted(codec)}. Try utf-8, utf-16, cp932 or cp1252.") from None
    try:
        layout = replace(_layout(source, codec, column_names, separator), lines=lines)
        source.check_shape(lines - layout.skipped, layout.width)
        frame = _parse(source, codec, layout, layout.numeric)
    except UnicodeError:
        raise InputError(f"{source.name} is not {codec} text. Name its encoding with --encoding.") from None
    typed = partial(_parse, source, codec, layout, frozenset())
    return Reading(frame, typed, layout.decimal, layout.doubtful, bool(layout.header))
