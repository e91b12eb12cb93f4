"""Typed formulas: their values and derivatives, what is refused, and that none is run as Python."""

import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser

import gdviz
from gdviz.solver.formulas import formula_function
from tests.support import gdviz_command, strict_json


@pytest.mark.parametrize(
    ("text", "value", "slope"),
    [
        ("-x^2", -4, -4),
        ("2^-x", 0.25, -0.25 * math.log(2)),
        ("x^3^2 / 512", 1, 4.5),
        ("8/x/2", 2, -1),
        ("1 - x - x", -3, -2),
        ("x² − 3×x", -2, 1),
        ("ｘ＊＊２", 4, 4),
        ("abs(1 - x) + relu(x - 3)", 1, 1),
        ("sigmoid(x - 2) * 1e1", 5, 2.5),
        ("ln(lambda) + log2(lambda)", math.log(2) + 1, 0.5 + 0.5 / math.log(2)),
        ("cos(pi*t) + e^t", 1 + math.e**2, math.e**2),
    ],
)
def test_values_and_slopes_at_two(text, value, slope):
    function = formula_function(text)
    assert function.losses(np.array([[2.0]]))[0] == pytest.approx(value, rel=1e-13)
    assert function.gradient(np.array([2.0]))[0] == pytest.approx(slope, rel=1e-13)


def random_formula(random, depth):
    if not depth:
        return random.choice(["x", "y", "2", "0.5"])
    one, other = random_formula(random, depth - 1), random_formula(random, depth - 1)
    forms = ["{0}+{1}", "{0}-{1}", "{0}*{1}", "-({0})**2", "({0})/(2+cos({1}))", "sin({0})", "tanh({0})*{1}"]
    return random.choice(forms).format(one, other)


@pytest.mark.parametrize("seed", range(25))
def test_random_formulas_agree_with_python_and_with_complex_steps(seed):
    text = f"x*y+{random_formula(np.random.RandomState(seed), 3)}"
    function = formula_function(text)

    def python(x, y):
        return eval(text, {"x": x, "y": y, "sin": np.sin, "cos": np.cos, "tanh": np.tanh})

    slopes = [python(0.7 + 1e-30j, -1.3).imag * 1e30, python(0.7, -1.3 + 1e-30j).imag * 1e30]
    assert function.losses(np.array([[0.7, -1.3]]))[0] == pytest.approx(python(0.7, -1.3), rel=1e-11)
    assert function.gradient(np.array([0.7, -1.3])) == pytest.approx(slopes, rel=1e-10, abs=1e-12)
    assert not function.typeset or MathTextParser("path").parse(function.typeset).width > 0


@pytest.mark.parametrize(("text", "order"), [("y^2+x", "xy"), ("(w*2+b)^2", "wb"), ("theta1^2+theta0", ("θ₀", "θ₁"))])
def test_the_order_of_variables(text, order):
    assert formula_function(text).variables == tuple(order)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2x^2", "character 2.*put \\*"),
        ("x^2 +", "character 6"),
        ("(x+1", "character 1.*never closed"),
        ("sinn(x)", "sin"),
        ("x+y+z", "two are the most"),
        ("x^9^9^9^9", "exponent"),
        ("x+999^999", "too large"),
        ("x/0", "no real number"),
        ("(" * 50 + "x" + ")" * 50, "nests"),
        ("x+" * 5000 + "x", "limit of 500"),
        ("2+2", "no variable"),
        ("__import__('pathlib').Path('ran').touch()", "fault at character 1"),
        ("x+open('ran','w')", "no function or variable"),
        ("rosenbrok", "rosenbrock"),
        ("my-data.csv", "[Nn]o such file|no file"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.landscape(text)
    assert not Path("ran").exists()


def test_the_three_rates_follow_their_closed_form_and_the_scene_pickles():
    rates = (0.02, 0.2, 1.04)
    scene = gdviz.landscape("x^2", start=-2, optimizers=[f"gd:lr={rate}" for rate in rates])
    runs = pickle.loads(pickle.dumps(scene)).rebuild(steps=20).summary["runs"]
    assert [run["x"] for run in runs] == pytest.approx([-2 * (1 - 2 * rate) ** 20 for rate in rates], rel=1e-12)
    assert [run["diverged"] for run in runs] == [False, False, True]


def test_momentum_leaves_the_local_minimum_in_which_descent_stays():
    local, _, lowest = np.sort(np.roots([1, 0, -2, -0.5]))
    plain, momentum = gdviz.landscape("double-well", steps=300).summary["runs"]
    assert (plain["x"], momentum["x"]) == pytest.approx((local, lowest), abs=1e-4)
    assert gdviz.landscape("double-well").summary["runs"][1]["x"] > 0.5


def test_a_formula_may_begin_with_a_minus_on_the_command_line():
    result = gdviz_command("landscape", "-cos(x)", "--start", "-1", "--steps", "2", "--json", "-o", "a.png")
    assert strict_json(result.stdout)["start"] == [-1]


def test_sympy_is_loaded_only_for_a_formula():
    code = "import sys, gdviz; gdviz.landscape('parabola'); assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_named_formula_and_a_function_with_a_default_are_curves():
    for function in ("f(x) = (x-2)^2", "y=(x-2)^2", lambda x, a=2: (x - a) ** 2):
        [run] = gdviz.landscape(function, optimizer="gd:lr=0.25", start=0, steps=1).summary["runs"]
        assert run["x"] == pytest.approx(1) and "y" not in run


def test_a_very_short_run_gets_the_rate_of_a_usual_one():
    short, usual = (gdviz.landscape("x^2", optimizer="gd", steps=steps).summary["runs"][0]["lr"] for steps in (3, 20))
    assert short == usual
