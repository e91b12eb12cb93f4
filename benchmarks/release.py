"""Saving, against gdviz's own first release."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median

from benchmarks.measure import Result

COMMIT = "4d4187b"
# Texts that were drawn for one file must not be remembered for the next, which a user would not make.
TIMER = """
import gc, sys, time, gdviz
from gdviz.draw import text
for command in sys.stdin:
    text._drawn.cache_clear(), text.sprite_of.cache_clear(), gc.collect()
    start = time.perf_counter()
    getattr(gdviz, command.strip())(quiet=True).save("a.gif")
    print(time.perf_counter() - start, flush=True)
"""


def _timer(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", TIMER], env=os.environ | {"PYTHONPATH": str(folder)}, **pipes)


def _seconds(timer, command):
    print(command, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def first_release():
    """The default GIFs from the data, against the first release, taking turns"""
    root = Path(__file__).parents[1]
    archive = subprocess.run(["git", "archive", COMMIT, "gdviz"], cwd=root, capture_output=True)
    if archive.returncode:
        print("This clone does not have the first release, so it is not timed.")
        return
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall("release", filter="data")
    with _timer(root) as now, _timer(Path("release").resolve()) as then:
        for command in ("boundary", "compare"):
            times = zip(*([_seconds(timer, command) for timer in (now, then)] for _ in range(9)))
            yield Result(command, *map(median, times), "s", 1.5, headline=f"`{command}` GIF, against the first release")
