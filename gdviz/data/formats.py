"""From a file to its cells, by the reader that its content calls for."""

import csv
import io
import lzma
import zipfile
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

from gdviz.data.source import Reading, Source, damaged, source_of
from gdviz.data.text import read_text
from gdviz.errors import InputError, quoted
from gdviz.options.settings import Tabled
from gdviz.report import note, progress


def _read_workbook(source: Source, column_names: str | None) -> Reading:
    """The largest visible sheet, passed on as text so that titles and headers are found the same way."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with source.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            visible = [
                book.get_sheet_by_name(about.name, load_merged_cells=False)
                for about in book.sheets_metadata
                if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError as error:
        raise damaged(source.name, error) from None
    if not (sheets := [sheet for sheet in visible if sheet.height]):
        raise InputError(f"{source.name} is empty: no visible sheet has any cells. Unhide or fill one.")
    sheet = max(sheets, key=lambda sheet: sum(len(row) - row.count("") for row in sheet.iter_rows()))
    if len(sheets) > 1:
        note(f"Reading the largest sheet of {source.name}, {quoted(sheet.name)}.")
    text = io.StringIO()
    csv.writer(text).writerows(
        [repr(cell).removesuffix(".0") if isinstance(cell, float) else cell for cell in row]
        for row in progress(sheet.iter_rows(), f"reading {source.name}", sheet.total_height + 1, "rows")
    )
    content = text.getvalue().encode()
    return read_text(replace(source, open=partial(io.BytesIO, content)), "utf-8", column_names, ",")


def _read_parquet(source: Source) -> Reading:
    """An index that pandas stored becomes columns again, unless it is a single one with no name."""
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with source.open() as stream:
            file = ParquetFile(stream)
            about = file.metadata
            source.check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
            source.check_shape(about.num_rows, about.num_columns)
            frame = file.read().to_pandas()
    except ArrowException as error:
        raise damaged(source.name, error) from None
    return Reading(frame.reset_index(drop=frame.index.names == [None], allow_duplicates=True))


def read_file(path: Path | None, name: str, settings: Tabled) -> Reading:
    """The table at `path`, or on standard input for None."""
    try:
        source = source_of(path, name)
        if source.kind == "xlsx":
            return _read_workbook(source, settings.column_names)
        if source.kind == "parquet":
            return _read_parquet(source)
        return read_text(source, settings.encoding, settings.column_names)
    except PermissionError:
        raise InputError(f"{name} cannot be read: permission denied.") from None
    except (OSError, EOFError, zipfile.BadZipFile, lzma.LZMAError, zlib.error) as error:
        raise damaged(name, error) from None
