"""What an editor, a type checker and a reader of an error see of the public calls."""

import ast
import doctest
import inspect
import re

import pytest

import gdviz
from gdviz.options.settings import OneRunSettings
from gdviz.solver.optimizers.presets import PRESETS
from tests.support import ROOT, gdviz_command

CALLS = {name: call for name in gdviz.__all__ if inspect.isfunction(call := getattr(gdviz, name))}
METHODS = {"save": gdviz.Scene.save, "rebuild": gdviz.Scene.rebuild}


@pytest.mark.parametrize("call", [*CALLS.values(), *METHODS.values()], ids=lambda call: call.__qualname__)
def test_a_docstring_has_every_parameter_its_result_and_an_example_that_runs(call):
    parameters, _, rest = inspect.getdoc(call).partition("Parameters\n----------")[2].partition("Returns\n-------")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"^\S.*", parameters, re.MULTILINE))))
    assert named == set(inspect.signature(call).parameters) - {"self"} and "Examples\n--------" in rest
    example = doctest.DocTestParser().get_doctest(rest, {"gdviz": gdviz}, call.__name__, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed


def test_the_stub_has_every_keyword():
    stub = ast.parse((ROOT / "gdviz" / "__init__.pyi").read_text(encoding="utf-8"))
    typed = {node.name: node.args for node in stub.body if isinstance(node, ast.FunctionDef)}
    assert typed.keys() == {name for name, call in CALLS.items() if hasattr(call, "__wrapped__")}
    for name, arguments in typed.items():
        assert {one.arg for one in arguments.args + arguments.kwonlyargs} >= set(
            inspect.signature(CALLS[name]).parameters
        )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_size": "big"}, '^max_size must be a size such as 3MB or 500KB, not "big".$'),
        ({"steps": 5, "epochs": 1}, "^Give steps= or epochs=, not both.$"),
        ({"learning_rate": 0.1}, 'as in optimizer="adam:lr=0.1"'),
        ({"label": "--steps"}, '^iris has no column "--steps"'),
    ],
)
def test_errors_name_keywords_in_python(settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.boundary(**settings)


def test_errors_name_flags_on_the_command_line():
    assert "Give --steps or --epochs, not both." in gdviz_command("boundary", "--steps", 5, "--epochs", 1).stderr


def test_the_help_names_every_optimizer():
    [text] = (one.metadata["help"] for one in OneRunSettings.keywords() if one.name == "optimizer")
    assert set(PRESETS) <= set(re.findall(r"\w+", text))


@pytest.mark.parametrize(
    ("with_flags", "with_keywords"),
    [
        ("So --start zero starts from zero.", 'So start="zero" starts from zero.'),
        ("So --column-names no makes it data.", "So column_names=False makes it data."),
        ("Give --order=-1,0,1 or --degree 2.", 'Give order="-1,0,1" or degree=2.'),
        ('Column "--label" is new; --label names another.', 'Column "--label" is new; label= names another.'),
    ],
)
def test_flags_become_keywords_with_their_values(with_flags, with_keywords):
    assert str(gdviz.InputError(with_flags)) == with_keywords


def test_notes_name_keywords_in_python_and_flags_in_a_command(capsys):
    assert "; features= chooses others." in gdviz.boundary(steps=1).notes[0] in capsys.readouterr().err
    assert "; --features chooses others." in gdviz_command("boundary", "--steps=1", "-o", "a.png").stderr
