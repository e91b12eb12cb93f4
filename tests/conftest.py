import shutil
import signal

import pytest

import gdviz
from tests.screen import virtual_screen
from tests.support import require


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def iris():
    return gdviz.load("iris")


@pytest.fixture
def display():
    """A virtual screen of our own."""
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb or xdotool")
    with virtual_screen() as name:
        yield name
