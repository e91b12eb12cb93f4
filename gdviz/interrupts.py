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


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Signals often come in pairs, one to the process and one to its group. The second must not cut tidying short."""
    global _interrupted_at
    if _interrupted_at is None or time.monotonic() >= _interrupted_at + SECONDS_TO_TIDY:
        _interrupted_at = time.monotonic()
        raise KeyboardInterrupt


def stop_if_interrupted() -> None:
    """Raise KeyboardInterrupt if this command has had a signal to stop."""
    if _interrupted_at is not None:
        raise KeyboardInterrupt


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
