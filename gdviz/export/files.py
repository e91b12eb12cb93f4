"""Files that appear whole or not at all, and never in the place of something that must be kept."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gdviz.errors import ExportError, InputError, listing, quoted
from gdviz.interrupts import stop_if_interrupted

SUFFIXES = (".gif", ".mp4", ".webp", ".html", ".png", ".svg", ".pdf", ".csv")


def expanded(path: str | os.PathLike[str]) -> Path:
    """The path with a leading ~ as the home folder. Unlike `Path.expanduser`, it takes ~nobody as a plain name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _target(path: Path) -> Path:
    """The file that a path leads to. `Path.resolve` would raise RuntimeError on a loop of links."""
    return Path(os.path.realpath(expanded(path)))


def _draft_name(path: Path) -> str:
    return f".gdviz-{os.urandom(6).hex()}{path.suffix.lower()}"


def _is_standard_input(file: os.stat_result) -> bool:
    try:
        return sys.stdin is not None and os.path.samestat(file, os.fstat(sys.stdin.fileno()))
    except (OSError, ValueError):  # it is closed, or is no file, as in a notebook
        return False


def _check_replaceable(path: Path, file: os.stat_result, inputs: Iterable[Path | None]) -> None:
    if not stat.S_ISREG(file.st_mode):
        kind = "a folder" if stat.S_ISDIR(file.st_mode) else "a device or a pipe"
        raise InputError(f"Cannot write {quoted(path)}: it is {kind}. Name a file.")
    sources = [_target(source) for source in inputs if source]
    if _is_standard_input(file) or any(os.path.exists(one) and os.path.samestat(file, one.stat()) for one in sources):  # noqa: PTH110
        raise InputError(
            f"{quoted(path)} is an input of this run, and gdviz never writes over one. Choose another name."
        )
    # `os.access` lets the superuser write anything, so the file's own mode is asked as well.
    if not (file.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(_target(path), os.W_OK)):
        raise InputError(f"Cannot write {quoted(path)}: it is read-only. Choose another name, or make it writable.")


def _try_writing(draft: Path) -> None:
    """Make a file and remove it. On Windows, `tempfile` would try new names for ever in a folder that refuses."""
    try:
        draft.touch(exist_ok=False)
    finally:
        if draft.exists():
            draft.unlink()


def check_destination(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a path that could not or must not be written, before any long work and without leaving anything."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write {quoted(path)}: the name must end in one of {listing(SUFFIXES)}.")
    target = _target(path)
    try:
        with suppress(FileNotFoundError):  # a new file replaces nothing
            _check_replaceable(path, target.stat(), inputs)
        _try_writing(next(folder for folder in target.parents if folder.exists()) / _draft_name(path))
    except OSError as error:
        cause = "its symbolic links form a loop" if error.errno == errno.ELOOP else error.strerror
        raise InputError(f"Cannot write {quoted(path)}: {cause}. Choose another name or folder.") from None


def destinations(paths: Iterable[object], inputs: Sequence[Path | None] = ()) -> list[Path]:
    """The distinct paths, each checked."""
    found = {}
    for given in paths:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"An output must be a path, not a {type(given).__name__}.")
        path = expanded(given)
        check_destination(path, inputs)
        found[_target(path)] = path
    return list(found.values())


@contextmanager
def staged(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """A draft beside each path. The drafts replace the paths if the block ends well, and vanish if not."""
    targets = [_target(path) for path in paths]
    drafts = [target.with_name(_draft_name(path)) for path, target in zip(paths, targets)]
    try:
        for draft in drafts:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(exist_ok=False)
        yield drafts
        stop_if_interrupted()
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
