"""Other people's machines: notebooks, old Pythons, and Windows as far as it can be simulated."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gdviz.shell import command_text
from tests.support import ROOT, gdviz_command, require, strict_json

AS_ON_WINDOWS = """
import os, types, click.core
from gdviz.cli import main

click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
main()
"""


@pytest.mark.parametrize("backend", ["inline_of_another_environment", "module://not_installed.backend"])
def test_a_backend_inherited_from_a_notebook_does_no_harm(backend):
    Path("s.py").write_text("import gdviz, matplotlib.pyplot as plt\nplt.figure()\nscene = gdviz.boundary(steps=2)")
    for arguments in (["boundary", "--steps=2"], ["render", "s.py"]):
        result = gdviz_command(*arguments, "-o", "a.png", env=os.environ | {"MPLBACKEND": backend})
        assert result.returncode == 0, result.stderr


def test_on_windows_a_title_stays_as_typed_and_wildcards_still_find_scenes():
    Path("one.py").write_text("import gdviz\nscene = gdviz.boundary(steps=2)")
    command = [sys.executable, "-c", AS_ON_WINDOWS, "render", "*.py", "--title", "~/ $PATH", "--json", "-o", "a.csv"]
    [scene] = strict_json(subprocess.run(command, capture_output=True, text=True).stdout)["scenes"]
    assert scene["scene"] == "one.py" and "~/ $PATH" in scene["alt"]


@pytest.mark.parametrize(
    ("word", "for_cmd"),
    [
        (r"C:\data\a.csv", r"C:\data\a.csv"),
        ("it's a & b", '"it\'s a & b"'),
        ("", '""'),
        ('"a, b",c|d', '"""a, b"",c|d"'),
        ("my folder\\", '"my folder\\\\"'),
        ("30%", "30%"),
        ("a %PATH% b", '"a "^%PATH^%" b"'),
    ],
)
def test_printed_commands_are_quoted_for_cmd_on_windows(monkeypatch, word, for_cmd):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_text(["gdviz", word]) == f"gdviz {for_cmd}"


@pytest.mark.parametrize("target", ["demo", "test-oldest", "check-install"])
def test_make_names_the_python_it_needs_and_leaves_nothing(target):
    make = require(shutil.which("make"), "make")
    shutil.copytree(ROOT / "tools", "tools")
    shutil.copy(ROOT / "Makefile", ".")
    Path("pyproject.toml").write_text('requires-python = ">=3.99"')
    before = set(Path().rglob("*"))
    result = subprocess.run([make, target, f"PYTHON={sys.executable}", "VENV=.venv"], capture_output=True, text=True)
    assert result.returncode and result.stderr.startswith("gdviz needs Python 3.99 or later")
    assert set(Path().rglob("*")) == before
