"""From a path or standard input to the bytes of a table, through any compression."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from gdviz.errors import InputError, listing
from gdviz.options import limits

_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_TABLE_SUFFIXES = {".csv", ".tsv", ".data", ".dat", ".xlsx", ".parquet"}
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Source:
    name: str
    kind: str  # "text", "xlsx" or "parquet"
    open: Callable[[], Any]  # a fresh binary stream at each call

    def within_limit(self, size: int) -> None:
        if size > limits.TABLE_BYTES:
            raise InputError(f"{self.name} is past the limit of 2 GB unpacked. Take a sample of its rows.")

    def telling_bytes(self) -> bytes:
        """The bytes that can tell encodings apart: the first block's worth of lines that are not ASCII.

        This is also the one pass that measures compressed text, which does not declare its size.
        """
        telling, size = b"", 0
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                if not telling and b"\0" in block:
                    telling = block  # UTF-16 cannot be cut at a newline byte
                elif not telling:
                    block += stream.readline(_BLOCK)  # so as to end on a whole character
                    lines = [] if block.isascii() else block.splitlines()
                    telling = b"\n".join(dict.fromkeys(line for line in lines if not line.isascii()))
                size += len(block)
                self.within_limit(size)
        return telling


def source_of(path: Path | None) -> Source:
    """The table at `path`, or on standard input for None."""
    if path is None:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("DATA is - but nothing is piped in. Pipe a table to gdviz, or name a file.")
        source = _held("standard input", sys.stdin.buffer)
    elif path.is_file():
        source = Source(path.name, "text", lambda: path.open("rb"))
        source.within_limit(path.stat().st_size)
    else:
        with path.open("rb") as pipe:
            source = _held(path.name, pipe)
    return _unpacked(source)


def _held(name: str, stream: Any) -> Source:
    """A stream that can be read only once, kept in memory."""
    content = stream.read(limits.TABLE_BYTES + 1)
    source = Source(name, "text", lambda: io.BytesIO(content))
    source.within_limit(len(content))
    return source


def _unpacked(source: Source, depth: int = 0) -> Source:
    with source.open() as stream:
        magic = stream.read(8)
    if magic.startswith(b"PAR1"):
        return Source(source.name, "parquet", source.open)
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source.name} is an old or locked Excel file. Save it as .xlsx or .csv.")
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

    def __init__(self, outer: Any, enter: Callable[[Any], Any]) -> None:
        self._outer = outer
        super().__init__(enter(outer))

    def close(self) -> None:
        super().close()
        self._outer.close()


def _through(source: Source, enter: Callable[[Any], Any]) -> Source:
    return Source(source.name, "text", lambda: _Nested(source.open(), enter))


def _from_zip(source: Source) -> Source:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist() if not member.is_dir()}
    source.within_limit(sum(sizes.values()))
    if "xl/workbook.xml" in sizes:
        return Source(source.name, "xlsx", source.open)
    files = [name for name in sizes if not PurePosixPath(name).name.startswith(".")]
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES] or files
    if len(tables) != 1:
        holds = f"several files: {listing(tables)}" if tables else "no file"
        raise InputError(f"{source.name} holds {holds}. Unzip it and name one table.")
    return _through(source, lambda stream: zipfile.ZipFile(stream).open(tables[0]))
