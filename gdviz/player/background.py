"""Long work done beside the window, so that the window still answers and can be closed."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
_SECONDS_BETWEEN_LOOKS = 0.05


class Background:
    """One thread for all of a window's work, because matplotlib loads its fonts anew in each thread."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)

    def run(self, work: Callable[[], T], still_wanted: Callable[[], bool]) -> T | None:
        """The result of `work`, or None if `still_wanted`, which is asked often meanwhile, says no.

        Unwanted work is interrupted as Ctrl-C would interrupt it, and has ended by the time this returns.
        """
        thread = self._pool.submit(threading.get_ident).result()
        future = self._pool.submit(copy_context().run, work)
        try:
            while wait([future], _SECONDS_BETWEEN_LOOKS).not_done:
                if not still_wanted():
                    return None
            return future.result()
        finally:
            if not future.done():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))
                wait([future])

    def close(self) -> None:
        self._pool.shutdown()
