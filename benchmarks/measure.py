"""Timing, memory, and the form that results take."""

import gc
import subprocess
import sys
import time
from typing import NamedTuple

_PEAK = """
import resource, sys
from pathlib import Path
status = Path("/proc/self/status")  # on Linux, getrusage would count the parent's peak too
if status.exists():
    print(1024 * int(status.read_text().split("VmHWM:")[1].split()[0]))
else:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


class Result(NamedTuple):
    name: str
    ours: float
    peer: float
    unit: str
    at_least: float | None = None  # the target for peer ÷ ours
    at_most: float | None = None  # or for ours ÷ peer
    faster: bool = True  # which way round to give a ratio that has no target
    headline: str = ""  # its row in docs/performance.md, if it has one

    @property
    def ratio(self):
        return self.peer / self.ours if self.faster and not self.at_most else self.ours / self.peer

    @property
    def met(self):
        return (self.at_least or 0) <= self.ratio <= (self.at_most or float("inf"))

    def cells(self):
        target = f"≥ {self.at_least:g}×" if self.at_least else f"≤ {self.at_most:g}×" if self.at_most else ""
        ours, peer = (f"{two_digits(value)} {self.unit}".strip() for value in (self.ours, self.peer))
        return [ours, peer, f"{two_digits(self.ratio)}×", target + ("" if self.met else ", missed")]


def two_digits(value):
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def seconds(job, repeats=1):
    """The least time of some runs."""
    times = []
    for _ in range(repeats):
        gc.collect()  # so that no job pays for the garbage of the one before
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def peak_megabytes(code):
    """Of a fresh process that runs the code."""
    return int(python("-c", code + _PEAK).split()[-1]) / 1e6
