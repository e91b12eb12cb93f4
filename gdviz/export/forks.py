"""Copies of this process, to draw on other cores.

matplotlib holds the GIL while it draws, so threads cannot do that. A fork starts in milliseconds, with the figure
already built. Forks only ever save time: what one fails to deliver is done by the process that made it.
"""

import gc
import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection

_PATIENCE = 5.0  # seconds without a word, after which a fork is taken to be stuck on a lock that it inherited
FAILURES = (EOFError, OSError)  # of making a fork, or of hearing from one


def usable_cores() -> int:
    """One where forking is unsafe, as on macOS, and in a process that is itself one of several workers."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" and not multiprocessing.parent_process() else 1


class Fork:
    """It runs `work` with its end of a line, and is killed when `stack` closes."""

    def __init__(self, work: Callable[[Connection], None], stack: ExitStack) -> None:
        self.line, theirs = multiprocessing.Pipe()
        # The fork keeps signals blocked for good. It ends when it is killed, or when it finds its line cut.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about inherited locks
                self._pid = os.fork()
            if not self._pid:
                try:
                    self.line.close()
                    gc.freeze()  # what the parent made is neither searched nor finalised here
                    work(theirs)
                    while True:  # leaving with messages unread would reset the line, and lose those still on it
                        theirs.recv()
                finally:
                    os._exit(0)
            stack.callback(self._stop)
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def receive(self) -> object:
        if not self.line.poll(_PATIENCE):
            raise TimeoutError
        return self.line.recv()

    def _stop(self) -> None:
        with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored, it may be gone
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
        self.line.close()
