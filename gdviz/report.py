"""Notes and progress, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass
class _Listener:
    quiet: bool = False
    notes: list[str] = field(default_factory=list)


_listener: ContextVar[_Listener | None] = ContextVar("gdviz listener", default=None)


def is_quiet() -> bool:
    listener = _listener.get()
    return listener is not None and listener.quiet


@contextmanager
def listening(quiet: bool = False, said: Iterable[str] = ()) -> Iterator[list[str]]:
    """Collect the notes made inside the block. Those already `said` are not printed again."""
    listener = _Listener(quiet or is_quiet(), list(said))
    token = _listener.set(listener)
    try:
        yield listener.notes
    finally:
        _listener.reset(token)


def note(text: str) -> None:
    """Say what gdviz chose or noticed, once."""
    listener = _listener.get() or _Listener()
    if text not in listener.notes:
        listener.notes.append(text)
        if not listener.quiet:
            print(f"gdviz: {text}", file=sys.stderr)


def progress(items: Iterable[T], label: str, total: int | None, unit: str, log: bool = False) -> Iterable[T]:
    """`items` behind a progress bar on a terminal. Elsewhere, `log` prints the label instead."""
    if is_quiet() or sys.stderr is None:
        return items
    if not sys.stderr.isatty():
        if log:
            print(f"gdviz: {label} …", file=sys.stderr)
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=f" {unit}", leave=False, delay=0.1)
