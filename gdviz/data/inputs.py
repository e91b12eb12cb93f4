"""DATA as it was given, and the table that it holds now."""

import os
from pathlib import Path

from gdviz.data.table import Table, table_of
from gdviz.options.settings import Tabled
from gdviz.reuse import Cache, Noted


class Input:
    """A file is read again once it has changed. Anything else, and a file that has gone, stays as it was read."""

    def __init__(self, data: object) -> None:
        self._data = data
        self._path = Path(os.path.expanduser(data)) if isinstance(data, str | os.PathLike) else None  # noqa: PTH111
        self._folder = Path.cwd()
        self._version: object = None
        self._table: Noted[Table] | None = None

    def table(self, settings: Tabled) -> Table:
        version = self._version
        if self._path and self._path.is_file() and (self._path.is_absolute() or Path.cwd() == self._folder):
            file = self._path.stat()
            version = (file.st_ino, file.st_size, file.st_mtime_ns, settings.encoding, settings.column_names)
        if self._table is None or version != self._version:
            self._table, self._version = Noted.of(table_of, self._data, settings), version
        return self._table.get()


def current_table(data: object, settings: Tabled, cache: Cache) -> Table:
    """The table in a setting such as `test`. One held in Python may have been changed in place, so it is read anew."""
    return (cache.call(Input, data) if isinstance(data, str | os.PathLike) else Input(data)).table(settings)
