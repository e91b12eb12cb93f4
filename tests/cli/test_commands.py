import dataclasses
import inspect
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import gdviz
from gdviz.cli.commands import group
from gdviz.cli.flags import command_line, keywords_of
from gdviz.cli.summary import markdown
from gdviz.options.settings import CompareSettings
from tests.support import decoded, gdviz_command, strict_json


@pytest.mark.parametrize("command", ["boundary", "compare", "landscape", "thresholds"])
def test_each_command_works_with_no_arguments(command):
    result = gdviz_command(command)
    assert result.returncode == 0, result.stderr
    assert Path(f"output/{command}.gif").stat().st_size < 3_000_000
    assert result.stdout.splitlines()[-1].endswith(f"](output/{command}.gif)") and " s)" in result.stdout
    assert all(line.startswith("gdviz: ") for line in result.stderr.splitlines())


def test_json_from_standard_input_equals_pythons_summary(iris):
    flags = [
        "--json",
        "--quiet",
        "--no-shuffle",
        "--steps",
        9,
        "--size",
        "500x400",
        "-o",
        "deep/er/a.png",
        "-o",
        "a.csv",
    ]
    result = gdviz_command("boundary", "-", *flags, input=iris.to_csv(sep=";", decimal=","))
    summary = strict_json(result.stdout)
    assert result.stderr == ""
    assert summary["runs"] == gdviz.boundary(iris, shuffle=False, steps=9).summary["runs"]
    assert [file["bytes"] for file in summary["files"]] == [
        Path(name).stat().st_size for name in ("deep/er/a.png", "a.csv")
    ]
    assert decoded("deep/er/a.png")[0][0].shape == (400, 500, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("boundary nothing.csv", "no file"),
        ("boundary t.csv --label speces", 'Did you mean "Species"'),
        ("boundary --optimizer adan", "no optimizer"),
        ("boundary --steps 10000000 -o a.avi", '".gif"'),
        ("boundary --steps 10000000 -o t.csv/a.gif", "Cannot write"),
        ("boundary t.csv -o ./t.csv", "never writes over"),
        ("boundary --optimizer gd --optimizer adam", "`compare` takes several"),
        ("boundary --size 4097", "limit of 4,096"),
        ("boundary --frames many", "--frames must be"),
        ("boundary --steps 3 --steps 4", '--steps takes one value, but was given "3", "4"'),
        ("thresholds --title a --title=", "--title takes one value"),
        ("render t.csv --out-dir a --out-dir b", "--out-dir takes one value"),
        ("boundary --stepz 3", "--steps"),
        ("boundry", "boundry"),
        ("render nothing.py", "no scene file"),
    ],
)
def test_bad_input_is_one_line_and_status_2_and_makes_nothing(iris, arguments, message):
    iris.to_csv("t.csv", index=False)
    result = gdviz_command(*arguments.split())
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (2, "") and line.startswith("gdviz: error: ") and message in line
    assert list(Path().iterdir()) == [Path("t.csv")]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar():
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    with subprocess.Popen([sys.executable, "-m", "gdviz", "compare"], stderr=theirs, stdout=subprocess.DEVNULL):
        os.close(theirs)
        seen = b""
        with suppress(OSError):  # the end of a terminal's output
            while chunk := os.read(ours, 4096):
                seen += chunk
    os.close(ours)
    assert b"Drawing" in seen and b"/200" in seen


@pytest.mark.parametrize("command", group.commands)
def test_the_help_has_every_flag_once_under_a_topic(command):
    text = CliRunner().invoke(group, [command, "--help"]).output
    listed = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
    assert sorted(listed) == sorted(
        ["--help", *(one.opts[-1] for one in group.commands[command].params if one.opts[0][0] == "-")]
    )
    assert text.index("Output:") < text.index("--output") < text.index("Other:")
    assert set(re.findall(r"--[\w-]+", text.partition("Other:")[2].partition("Example")[0])) <= {"--seed", "--help"}


def test_help_and_import_load_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gdviz", "compare", "--help"], capture_output=True, text=True
    )
    assert "--optimizer" in result.stdout and "click" in result.stderr and "numpy" not in result.stderr


@pytest.mark.parametrize("command", ["boundary", "compare", "landscape", "thresholds", "ordinal"])
def test_every_flag_has_a_keyword_and_a_help_text(command):
    options = group.commands[command].params[1:]
    assert {option.name for option in options} - {"as_json"} <= {*inspect.signature(getattr(gdviz, command)).parameters}
    assert all(option.help for option in options)


def test_a_printed_command_gives_back_its_settings():
    given = {"optimizers": ["gd", "adam:lr=1,batch=2"], "start": [-1, 2, 3], "size": (500, 400), "shuffle": False}
    settings = CompareSettings().changed(given | {"title": "it's $HOME", "classes": ["a, b", "c"], "max_size": "1MB"})
    flags = (
        group.commands["compare"]
        .make_context("x", shlex.split(command_line([], CompareSettings, settings.given())))
        .params
    )
    assert dataclasses.asdict(CompareSettings().changed(keywords_of(flags, CompareSettings))) == dataclasses.asdict(
        settings
    )


def test_a_list_given_twice_goes_on():
    result = gdviz_command(
        "boundary", "--features", "Sepal.Width", "--features", "Petal.Width", "--json", "-o", "a.csv"
    )
    assert strict_json(result.stdout)["features"] == ["Sepal.Width", "Petal.Width"]


def test_an_empty_title_is_passed_on():
    assert gdviz_command("boundary", "--title", "", "--steps", 2, "-o", "a.png").returncode == 0
    gdviz.boundary(title="", steps=2).save("none.png")
    gdviz.boundary(steps=2).save("usual.png")
    assert Path("a.png").read_bytes() == Path("none.png").read_bytes() != Path("usual.png").read_bytes()


def test_markdown_keeps_text_as_text():
    assert markdown("a](x) <b>", "my (1).gif") == r"![a\](x) \<b\>](my%20%281%29.gif)"


def test_render_reports_each_broken_file_at_its_own_line_and_goes_on():
    Path("s").mkdir()
    sources = {
        "bad_setting": "import gdviz\n\nscene = gdviz.boundary(optimizer='adan')",
        "dies": "import os\nos._exit(3)",
        "empty": "",
        "good": "import gdviz\nprint('chatter')\nscene = gdviz.boundary(steps=3)",
        "raises": "def f():\n    return 1 / 0\nf()",
        "syntax": "x = 1\nscene = (",
    }
    for name, source in sources.items():
        Path(f"s/{name}.py").write_text(source)
    result = gdviz_command("render", "s", "--theme", "dark", "--size", 480, "--json")
    assert result.returncode == 2 and "Traceback" not in result.stderr
    for expected in (
        "bad_setting.py, line 3",
        "dies.py: its process died",
        "no scene",
        "raises.py, line 2",
        "syntax.py, line 2",
    ):
        assert expected in result.stderr
    assert [Path(file["path"]) for file in strict_json(result.stdout)["files"]] == list(Path("output").iterdir())
    first = decoded("output/good.gif")[0][0]
    assert first.shape == (350, 480, 3) and first[0, 0].max() < 40
