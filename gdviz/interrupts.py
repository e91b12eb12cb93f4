"""Ctrl-C, `kill` and a closed terminal all end a command in one way, which removes its drafts and stops ffmpeg.

A KeyboardInterrupt alone is not enough. Python drops one that is raised in a finalizer or a weak reference's
callback, and matplotlib's compiled code turns one into a ValueError. So the signal is also remembered.
"""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
SECONDS_TO_TIDY = 2.0
_interrupted_at: float | None = None
_is_postponed = False


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Signals often come in pairs, one to the process and one to its group. The second must not cut tidying short."""
    global _interrupted_at
    is_first = _interrupted_at is None
    if _interrupted_at is None or time.monotonic() >= _interrupted_at + SECONDS_TO_TIDY:
        _interrupted_at = time.monotonic()
        if not (is_first and _is_postponed):
            raise KeyboardInterrupt


def stop_if_interrupted() -> None:
    """Raise KeyboardInterrupt if this command has had a signal to stop."""
    if _interrupted_at is not None:
        raise KeyboardInterrupt


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A first signal waits for the end of this short block.

    A thread pool takes its locks in Python code, so an exception there can leave one held and the pool stuck for ever.
    """
    global _is_postponed
    _is_postponed = True
    try:
        yield
    finally:
        _is_postponed = False
    stop_if_interrupted()


@contextmanager
def interruptible() -> Iterator[None]:
    """After a signal to stop, the block ends in KeyboardInterrupt. One that is ignored, as under `nohup`, stays so."""
    report = sys.unraisablehook

    def report_others(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is not KeyboardInterrupt:
            report(dropped)

    sys.unraisablehook = report_others
    try:
        for number in _SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _interrupt)
        yield
    finally:
        sys.unraisablehook = report
        stop_if_interrupted()
