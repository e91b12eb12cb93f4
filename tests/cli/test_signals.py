"""Ctrl-C, `kill` and a closed terminal, sent to the real command while it writes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import gdviz_command

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
OUTPUTS = {"boundary": ["-o", "a.gif", "-o", "a.mp4"], "render": ["-o", "{name}.gif", "-o", "{name}.mp4"]}


def has_grown(draft):
    with suppress(FileNotFoundError):  # the one that only tries the folder is gone at once
        return draft.stat().st_size > 50_000


@pytest.fixture
def writing():
    """Starts a command in a process group of its own, and returns it once a draft has begun to grow."""
    processes = []

    def start(name, steps=9000, ignoring=()):
        for file in ("a.py", "b.py", "c.py"):
            Path(file).write_text(f"import gdviz\nscene = gdviz.boundary(steps={steps})")
        Path("a.gif").write_text("mine")
        inputs = ["."] if name == "render" else [f"--steps={steps}"]

        def set_signals():
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_IGN if number in ignoring else signal.SIG_DFL)

        command = [sys.executable, "-m", "gdviz", name, *inputs, "--frames=9000", "--quiet", *OUTPUTS[name]]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0, preexec_fn=set_signals)
        processes.append(process)
        while process.poll() is None and not any(map(has_grown, Path().glob(".*.gif"))):
            time.sleep(0.02)
        return process

    yield start
    for process in processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("command", OUTPUTS)
@pytest.mark.parametrize(
    ("name", "to_group"), [("SIGINT", True), ("SIGTERM", False), ("SIGTERM", True), ("SIGHUP", False), ("SIGHUP", True)]
)
def test_a_signal_leaves_the_old_file_no_draft_and_no_process(writing, command, name, to_group):
    process = writing(command)
    (os.killpg if to_group else os.kill)(process.pid, getattr(signal, name))
    # Workers share this pipe, so it ends only when they all have.
    assert process.communicate(timeout=30)[1].strip() == "gdviz: error: interrupted; no file was left half written."
    assert process.returncode == 130 and Path("a.gif").read_text() == "mine"
    assert sorted(path.name for path in Path().iterdir()) == ["a.gif", "a.py", "b.py", "c.py"]
    group = subprocess.run(["ps", "-A", "-o", "pgid=,comm="], capture_output=True, text=True).stdout.splitlines()
    assert not [row for row in group if row.split()[0] == str(process.pid) and "ffmpeg" in row]


def test_under_nohup_a_closed_terminal_changes_nothing(writing):
    process = writing("boundary", steps=300, ignoring=[signal.SIGHUP])
    os.killpg(process.pid, signal.SIGHUP)
    assert process.communicate(timeout=120)[1] == "" and Path("a.gif").read_bytes().startswith(b"GIF")


# Each scene signals its own process, from a place where the KeyboardInterrupt does not get through.
MISLAID = {
    "dropped in a finalizer": "class Garbage:\n    def __del__(self): interrupt()\nhappen = Garbage",
    "turned into another error": (
        "def happen():\n    try: interrupt()\n    except KeyboardInterrupt: raise ValueError('Invalid box') from None"
    ),
    "swallowed": "def happen():\n    with contextlib.suppress(KeyboardInterrupt): interrupt()",
}
MISLAYING_SCENE = """
import contextlib, os, pathlib, signal, time
import gdviz
from gdviz.export.gif import GifWriter

def interrupt():
    os.killpg(0, signal.SIGINT)
    time.sleep(5)
{how}
add = GifWriter.add
def add_interrupted(writer, *arguments):
    GifWriter.add = lambda *_: pathlib.Path("went on").touch()
    happen()
    add(writer, *arguments)
GifWriter.add = add_interrupted
scene = gdviz.boundary()
"""


@pytest.mark.parametrize("how", MISLAID)
@pytest.mark.parametrize("others", [[], ["b.py", "c.py"]], ids=["alone", "in workers"])
def test_an_interrupt_that_a_library_mislays_still_stops_the_command(how, others):
    Path("a.py").write_text(MISLAYING_SCENE.format(how=MISLAID[how]))
    for file in others:
        Path(file).write_text("import gdviz\nscene = gdviz.boundary(steps=9000, frames=9000)")
    Path("a.gif").write_text("mine")
    done = gdviz_command("render", "a.py", *others, "--quiet", "-o", "{name}.gif", process_group=0)
    assert done.stderr.strip() == "gdviz: error: interrupted; no file was left half written."
    assert done.returncode == 130 and Path("a.gif").read_text() == "mine"
    assert sorted(path.name for path in Path().iterdir()) == ["a.gif", "a.py", *others]


# It signals its own process just as the encoder's thread pool has taken a lock.
LOCKING_SCENE = """
import signal, sys, threading
import gdviz

enter = threading.Condition.__enter__
def enter_interrupted(condition):
    entered = enter(condition)
    if sys._getframe(2).f_code.co_name == "_adjust_thread_count" and threading.active_count() > 1:
        signal.raise_signal(signal.SIGINT)
    return entered
threading.Condition.__enter__ = enter_interrupted
scene = gdviz.boundary()
"""


def test_an_interrupt_leaves_no_lock_held():
    Path("a.py").write_text(LOCKING_SCENE)
    command = [sys.executable, "-m", "gdviz", "render", "a.py", "--quiet", "-o", "a.gif"]
    assert subprocess.run(command, capture_output=True, timeout=60).returncode == 130
    assert [path.name for path in Path().iterdir()] == ["a.py"]
