"""What an output may not replace, and where it cannot go."""

import errno
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gdviz
from tests.support import gdviz_command

posix = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")


def refusal(*arguments, **options):
    result = gdviz_command(*arguments, "--quiet", **options)
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and line.startswith("gdviz: error: ")
    return line


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("in.csv", "boundary - -o in.csv"),
        ("oof.csv", "ordinal - --out-dir ."),
        ("scores_graded.csv", "thresholds other.csv --apply - --out-dir ."),
    ],
)
def test_no_output_replaces_the_file_on_standard_input(name, arguments):
    grades = np.arange(90) % 3
    table = pd.DataFrame({"prediction": grades + np.random.default_rng(0).normal(0, 0.3, 90), "label": grades})
    for file in (name, "other.csv"):
        table.to_csv(file, index=False)
    with Path(name).open() as piped:
        assert "never writes over" in refusal(*arguments.split(), stdin=piped)
    assert Path(name).read_bytes() == Path("other.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("a.gif", "boundary -o a.gif"), ("oof.csv", "ordinal --out-dir ."), ("s.gif", "render s.py --out-dir .")],
)
def test_a_read_only_file_is_kept_though_its_folder_is_writable(name, arguments):
    Path("s.py").write_text("import gdviz\nscene = gdviz.boundary(steps=2)")
    Path(name).write_text("mine")
    Path(name).chmod(0o444)
    assert "read-only" in refusal(*arguments.split())
    assert Path(name).read_text() == "mine"


@posix
@pytest.mark.parametrize("output", ["loop.gif", "loop.gif/a.gif", "absent/../loop.gif"])
def test_a_loop_of_links_is_one_line(output):
    Path("loop.gif").symlink_to("loop.gif")
    assert "form a loop" in refusal("boundary", "-o", output)


@posix
def test_a_link_is_written_through_and_a_pipe_is_not_replaced():
    scene = gdviz.boundary(steps=2, size=200)
    Path("link.png").symlink_to("real")
    scene.save("link.png")
    assert Path("link.png").is_symlink() and Path("real").read_bytes().startswith(b"\x89PNG")
    os.mkfifo("pipe.png")
    with pytest.raises(gdviz.InputError, match="a pipe"):
        scene.save("pipe.png")


def test_a_folder_that_refuses_is_asked_once(monkeypatch):
    """On Windows `os.access` calls every folder writable, and `tempfile` then takes a refusal for a name in use."""
    scene, tries = gdviz.boundary(steps=2), []

    def refuse(path, *arguments, **options):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as windows, pytest.raises(gdviz.InputError, match="Permission denied"):
        windows.setattr(os, "open", refuse)
        scene.save("a.gif")
    assert len(tries) == 1
