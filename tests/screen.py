"""A virtual screen, for the tests and the benchmarks of the window."""

import os
import subprocess
import time
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def virtual_screen(size=(1600, 1200), dpi=96):
    """An Xvfb of our own, as DISPLAY."""
    command = f"Xvfb -displayfd 1 -screen 0 {size[0]}x{size[1]}x24 -dpi {dpi} -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            with patch.dict(os.environ, DISPLAY=f":{server.stdout.readline().strip()}"):
                yield os.environ["DISPLAY"]
        finally:
            server.terminate()


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, timeout=30).stdout


def until(condition, what, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)
    return result
