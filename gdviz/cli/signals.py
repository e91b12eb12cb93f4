"""Ctrl-C, `kill` and a closed terminal all end a command in one way, which removes its drafts and stops ffmpeg."""

import signal
import time
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_SECONDS_TO_TIDY = 2.0


def interrupt_on_signals() -> None:
    """Raise KeyboardInterrupt on each signal to stop, except one that is being ignored, as under `nohup`.

    Signals often come in pairs, one to the process and one to its group. The second must not cut the tidying short.
    """
    tidying_until = 0.0

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal tidying_until
        if time.monotonic() >= tidying_until:
            tidying_until = time.monotonic() + _SECONDS_TO_TIDY
            raise KeyboardInterrupt

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
