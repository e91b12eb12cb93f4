"""From a path or standard input to the bytes of a table, through any compression and within the limits."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

import pandas as pd

from gdviz.errors import InputError, listing, quoted
from gdviz.options import limits

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_TABLE_SUFFIXES = {".csv", ".tsv", ".data", ".dat", ".arff", ".xlsx", ".parquet"}
_TAKE_A_SAMPLE = "Take a sample of its rows."

# Formats that are not read, by how they begin, by a file that their zip archive holds, or by their first lines.
_OTHER_BYTES = {
    "an old or locked Excel file": rb"\xd0\xcf\x11\xe0",
    "a MATLAB file": rb"MATLAB \d\.\d MAT",
    "a NumPy .npy file": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an HDF5 file": rb"\x89HDF",
    "a Feather or Arrow file": rb"ARROW1\0",
    "an SQLite database": rb"SQLite format",
    "an R data file": rb"RD[AX]\d\n|X\n\0\0",
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>",
    "a PDF file": rb"%PDF",
    "a 7z, RAR, Zstandard or tar archive": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar",
}
_OTHER_ZIPS = {
    "a NumPy .npz file": r".*\.npy",
    "a PyTorch file": r".*/data\.pkl",
    "an OpenDocument file": r"META-INF/manifest\.xml",
}
_OTHER_TEXT = {
    "JSON": r'\s*(\[?\s*\{\s*"|\[\s*\[)',
    "HTML or XML": r"\s*<[!?a-zA-Z]\w+[ >]",
    "a Matrix Market file": r"%%MatrixMarket",
    "in the sparse LIBSVM format": r"(#.*\n|\s)*[-+\d.,]+([ \t]+(qid|\d+):[-+\d.eE]+)+[ \t]*(#.*)?$",
    "binary data, or text that needs --encoding": r"(?s).*?[\x00-\x08\x0e-\x19]",
}


@dataclass(frozen=True)
class Reading:
    frame: pd.DataFrame  # in a text table, indexed by line number
    typed: Callable[[], pd.DataFrame] | None = None  # the same cells, as the text that was typed
    decimal: str = "."
    doubtful: str = ""  # the marks that may stand for decimals or thousands, since the first rows do not tell
    has_header: bool = True


@dataclass(frozen=True)
class Source:
    name: str
    open: Callable[[], IO[bytes]]  # a fresh stream at each call
    kind: Literal["text", "xlsx", "parquet"] = "text"

    def check_size(self, size: int) -> None:
        if size > limits.TABLE_BYTES:
            raise InputError(
                f"{self.name} is past the limit of {limits.TABLE_BYTES / 1e9:g} GB unpacked. {_TAKE_A_SAMPLE}"
            )

    def check_shape(self, rows: int, columns: int) -> None:
        limits.within(rows, limits.TABLE_ROWS, f"rows in {self.name}", _TAKE_A_SAMPLE)
        limits.within(rows * columns, limits.TABLE_CELLS, f"cells in {self.name}", _TAKE_A_SAMPLE)

    def read(self) -> bytes:
        """All of the bytes. A pipe or a compressed file does not declare its size, so this is where it is measured."""
        with self.open() as stream:
            content = stream.read(limits.TABLE_BYTES + 1)
        self.check_size(len(content))
        return content


def no_table(name: str, why: str) -> InputError:
    return InputError(f"{name} is not a table that gdviz reads: {why}. Give a CSV, TSV, xlsx, Parquet or ARFF file.")


def damaged(name: str, error: Exception) -> InputError:
    return no_table(name, f"it is damaged, locked or cut short ({quoted(error)})")


def refuse_other_formats(name: str, head: str) -> None:
    """Refuse text that begins as some other format does."""
    for kind, pattern in _OTHER_TEXT.items():
        if re.match(pattern, head, re.MULTILINE):
            raise no_table(name, f"it is {kind}")


def source_of(path: Path | None, name: str) -> Source:
    """The table at `path`, or on standard input for None."""
    if path is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("DATA is - but nothing is piped in. Pipe a table to gdviz, or name a file.")
    # Standard input stays open, so that the file behind it can still be told from an output.
    source = Source(name, partial(path.open, "rb") if path else partial(nullcontext, sys.stdin.buffer))  # type: ignore[arg-type]
    if path and path.is_file():
        source.check_size(path.stat().st_size)
        return _unpacked(source)
    content = source.read()  # a pipe can be read only once
    return _unpacked(Source(name, partial(io.BytesIO, content)))


def _unpacked(source: Source, depth: int = 0) -> Source:
    with source.open() as stream:
        magic = stream.read(512)
    if magic.startswith(b"PAR1\x15"):
        return replace(source, kind="parquet")
    for kind, pattern in _OTHER_BYTES.items():
        if re.match(pattern, magic):
            raise no_table(source.name, f"it is {kind}")
    if depth < 2:
        for signature, decompress in _COMPRESSIONS.items():
            if magic.startswith(signature):
                return _unpacked(_through(source, decompress), depth + 1)
        if magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            inner = _from_zip(source)
            return inner if inner.kind == "xlsx" else _unpacked(inner, depth + 1)
    return source


class _Nested(io.BufferedReader):
    """A stream inside another; closing it closes both."""

    def __init__(self, outer: Source, enter: Callable[[IO[bytes]], Any]) -> None:
        self._outer = outer.open()
        super().__init__(enter(self._outer))

    def close(self) -> None:
        super().close()
        self._outer.close()


def _through(source: Source, enter: Callable[[IO[bytes]], Any]) -> Source:
    return Source(source.name, partial(_Nested, source, enter))


def _member(name: str, archive: IO[bytes]) -> IO[bytes]:
    return zipfile.ZipFile(archive).open(name)


def _from_zip(source: Source) -> Source:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist() if not member.is_dir()}
        source.check_size(sum(sizes.values()))
        if "xl/workbook.xml" in sizes:
            return replace(source, kind="xlsx")
        files = [name for name in sizes if not PurePosixPath(name).name.startswith(".")]
        tables = [name for name in files if PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES] or files
        for kind, pattern in _OTHER_ZIPS.items():
            if any(re.fullmatch(pattern, name) for name in tables):
                raise no_table(source.name, f"it is {kind}")
        if len(tables) != 1:
            holds = f"several files: {listing(tables)}" if tables else "no file"
            raise InputError(f"{source.name} holds {holds}. Unzip it and name one table.")
        try:
            archive.open(tables[0]).close()
        except RuntimeError as error:  # how zipfile reports a password, or a compression that it lacks
            raise damaged(source.name, error) from None
    return _through(source, partial(_member, tables[0]))
