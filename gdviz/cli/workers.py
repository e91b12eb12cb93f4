"""Work shared among processes, one for each core, that stop when the command does."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

from gdviz.interrupts import SECONDS_TO_TIDY, interruptible

Task = TypeVar("Task")
Result = TypeVar("Result")
_TIMES_TO_ASK = 3


def _serve(work: Callable[[Task], Result], pipe: Connection) -> None:
    """A worker: does each task that arrives, until its pipe closes or it is told to stop."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the command stops its workers with this, so it is never ignored
    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError), interruptible():
        while True:
            pipe.send(work(pipe.recv()))


def _stop(workers: Sequence[BaseProcess]) -> None:
    """Ask them all to stop, again whenever their time to tidy up is over, and at last kill any that has not."""
    for _ in range(_TIMES_TO_ASK):
        for worker in workers:
            worker.terminate()
        deadline = time.monotonic() + SECONDS_TO_TIDY + 1
        for worker in workers:
            worker.join(max(0.0, deadline - time.monotonic()))
    for worker in workers:
        worker.kill()


def in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Generator[Result | None, None, None]:
    """Each task's result in order, or None where it killed its process. A process pool would then lose them all."""
    context, starting, stopped = get_context("spawn"), threading.Lock(), False
    idle: list[Connection] = []
    workers: list[BaseProcess] = []

    def attend(task: Task) -> Result | None:
        with starting:
            if stopped:
                return None
            if idle:
                pipe = idle.pop()
            else:
                pipe, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(work, theirs))
                worker.start()
                workers.append(worker)
                theirs.close()
        try:
            pipe.send(task)
            result = pipe.recv()
        except (EOFError, OSError):
            return None
        idle.append(pipe)
        return result

    threads = ThreadPoolExecutor(getattr(os, "process_cpu_count", os.cpu_count)())
    try:
        yield from threads.map(attend, tasks)
    finally:
        with starting:
            stopped = True
        threads.shutdown(wait=False, cancel_futures=True)
        _stop(workers)
