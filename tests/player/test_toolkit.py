"""Which toolkit opens the window on macOS, which is simulated."""

import sys
from importlib.util import find_spec
from types import ModuleType

import pytest

import gdviz
from gdviz.player import backend
from tests.support import require


@pytest.fixture
def after_a_native_figure(monkeypatch):
    monkeypatch.setattr(backend, "sys", ModuleType("sys"))
    vars(backend.sys).update(platform="darwin", modules={"matplotlib.backends._macosx": None})


def test_qt_is_used_where_tk_would_abort(after_a_native_figure):
    require(find_spec("PySide6"), "PySide6")
    assert isinstance(backend.toolkit(), backend.Qt)
    backend.sys.modules.clear()
    assert isinstance(backend.toolkit(), backend.Tk)


def test_without_qt_it_is_one_line(after_a_native_figure, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.backends.backend_qtagg", None)
    with pytest.raises(gdviz.InputError, match=r"macosx backend.*gdviz\[qt\]"):
        gdviz.boundary(steps=2).show()
