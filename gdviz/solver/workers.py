"""Many independent runs, shared among the machine's cores once that would pay."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from gdviz.report import listening, progress

Job = TypeVar("Job")
Result = TypeVar("Result")
_WORTH_STARTING, _WORTH_SHARING = 3.0, 0.5  # seconds of work left: to start the processes, and once they are there


def _quietly(function: Callable[[Job], Result], job: Job) -> Result:
    with listening(quiet=True):
        return function(job)


@cache
def _pool() -> Callable[..., Any]:
    """joblib's processes do not run the user's script again, as multiprocessing's would. They leave Ctrl-C to us."""
    from joblib import Parallel

    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    return partial(Parallel, -1, return_as="generator", max_nbytes=None, initializer=deaf)


def _results(function: Callable[[Job], Result], jobs: Sequence[Job], may_share: bool) -> Iterator[Result]:
    start, worth = time.perf_counter(), _WORTH_SHARING if _pool.cache_info().currsize else _WORTH_STARTING
    for done, job in enumerate(jobs):
        left = len(jobs) - done
        if may_share and done and left > 1 and (time.perf_counter() - start) / done * left > worth:
            yield from _pool()()((_quietly, (function, job), {}) for job in jobs[done:])
            return
        yield _quietly(function, job)


def mapped(function: Callable[[Job], Result], jobs: Sequence[Job], label: str, may_share: bool) -> dict[Job, Result]:
    """Each distinct job's result. The first ones are timed here, to tell whether the rest are worth sharing."""
    distinct = list(dict.fromkeys(jobs))
    return dict(zip(distinct, list(progress(_results(function, distinct, may_share), label, len(distinct), "runs"))))
