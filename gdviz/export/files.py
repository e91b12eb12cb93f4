"""Files that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gdviz.errors import ExportError, InputError, listing, quoted

SUFFIXES = (".gif", ".mp4", ".webp", ".html", ".png", ".svg", ".csv")


def check_destination(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a path that could not be written, before any long work and without making anything."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write {quoted(path)}: the name must end in one of {listing(SUFFIXES)}.")
    try:
        if path.is_dir():
            raise InputError(f"Cannot write {quoted(path)}: it is a folder. Name a file.")
        if path.exists() and any(source and source.exists() and path.samefile(source) for source in inputs):
            raise InputError(
                f"{quoted(path)} is a table of this run, and gdviz never writes over one. Choose another name."
            )
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path)}: {error.strerror}. Choose another folder.") from None


@contextmanager
def staged(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """A draft beside each path. The drafts replace the paths if the block ends well, and vanish if not."""
    targets = [path.resolve() for path in paths]
    drafts = [target.with_name(f".gdviz-{os.urandom(6).hex()}{target.suffix.lower()}") for target in targets]
    try:
        for draft in drafts:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(exist_ok=False)
        yield drafts
        for draft, target in zip(drafts, targets):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if not error.errno:
            raise
        raise ExportError(f"Could not write {listing(paths)}: {error.strerror}.") from None
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)
