"""Notes and progress, on standard error."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from gdviz.errors import as_keywords
from gdviz.interrupts import stop_if_interrupted

T = TypeVar("T")


@dataclass
class _Listener:
    quiet: bool
    said: Collection[str]
    knows_flags: bool
    notes: list[str] = field(default_factory=list)


_listeners: ContextVar[tuple[_Listener, ...]] = ContextVar("gdviz listeners", default=())


def is_quiet() -> bool:
    return any(listener.quiet for listener in _listeners.get())


@contextmanager
def listening(quiet: bool = False, said: Collection[str] = (), knows_flags: bool = False) -> Iterator[list[str]]:
    """Collect the notes made inside the block. Those already `said` are collected, but not printed again."""
    listener = _Listener(quiet, said, knows_flags)
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield listener.notes
    finally:
        _listeners.reset(token)


def note(text: str) -> None:
    """Say what gdviz chose or noticed, once. It is written with flags; away from the command line it names keywords."""
    listeners = _listeners.get()
    if not any(one.knows_flags for one in listeners):
        text = as_keywords(text)
    if not any(one.quiet or text in one.said or text in one.notes for one in listeners):
        print(f"gdviz: {text}", file=sys.stderr)
    for listener in listeners:
        if text not in listener.notes:
            listener.notes.append(text)


def progress(items: Iterable[T], label: str, total: int | None, unit: str, log: bool = False) -> Iterator[T]:
    """The items of a long job, behind a progress bar on a terminal. Elsewhere, `log` prints the label instead."""
    for item in _behind_bar(items, label, total, unit, log):
        stop_if_interrupted()
        yield item


def _behind_bar(items: Iterable[T], label: str, total: int | None, unit: str, log: bool) -> Iterable[T]:
    if is_quiet() or sys.stderr is None:
        return items
    if not sys.stderr.isatty():
        if log:
            print(f"gdviz: {label} …", file=sys.stderr)
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=f" {unit}", leave=False, delay=0.1)
