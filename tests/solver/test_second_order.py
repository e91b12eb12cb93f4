"""Newton's method, L-BFGS and optimizers that see more than a gradient, and what their steps cost."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import rosen, rosen_der
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import gdviz
from tests.inputs import blobs

ROSENBROCKS = ["rosenbrock", "(1-x)^2 + 100*(y-x^2)^2", lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2]


def path(function, optimizer, **settings):
    scene = gdviz.landscape(function, optimizers=[optimizer], **settings)
    return np.array([(frame.x, frame.y) for frame in scene.frames])


@pytest.mark.parametrize(("function", "tolerance"), list(zip(ROSENBROCKS, (1e-8, 1e-8, 1e-5))))
def test_newton_takes_the_steps_that_autograd_gives(function, tolerance):
    expected = [(-1.17528090, 1.38067416), (0.76311487, -3.17503385), (0.76342968, 0.58282478)]
    assert path(function, "newton", start=(-1.2, 1), steps=3)[1:] == pytest.approx(np.array(expected), abs=tolerance)


@pytest.mark.parametrize(("optimizer", "steps"), [("newton", 10), ("lbfgs", 60)])
@pytest.mark.parametrize("units", [(1, 1), (1e4, 1e-3)])
def test_they_reach_scikit_learns_logistic_regression_in_any_units(iris, optimizer, steps, units):
    X, y = iris[["Petal.Length", "Petal.Width"]][50:].to_numpy() * units, iris.Species[50:]
    *_, frame = gdviz.descend(X, y, optimizer, steps=steps, standardize=optimizer == "lbfgs")
    assert [*frame.w * units, frame.b] == pytest.approx([5.75453232, 10.44669989, -45.27234377], rel=1e-6)


def test_a_singular_hessian_gets_the_least_norm_step():
    X = blobs()[["f0", "f1"]].assign(twice=lambda table: 2 * table.f0).to_numpy()
    y = X @ [1, 2, 3] + np.sin(np.arange(150))
    *_, frame = gdviz.descend(X, y, "newton", steps=1, standardize=False)
    assert [*frame.w, frame.b] == pytest.approx(np.linalg.pinv(np.column_stack([X, np.ones(150)])) @ y)


@pytest.mark.parametrize("l2", [0, 0.01])
def test_newton_stays_at_the_bottom_of_a_softmax_with_a_separable_class(iris, l2):
    X, y = iris[["Petal.Length", "Petal.Width"]], iris.Species
    *_, frame = gdviz.descend(X, y, "newton:lr=1", steps=200, l2=l2, standardize=False)
    theirs = LogisticRegression(C=1 / (150 * l2 or 1e-9), tol=1e-10, max_iter=10_000).fit(X, y)
    assert frame.loss == pytest.approx(
        log_loss(y, theirs.predict_proba(X)) + l2 / 2 * (theirs.coef_**2).sum(), rel=1e-5
    )


def test_lbfgs_follows_the_dense_bfgs_update_and_meets_the_wolfe_conditions():
    points = path("rosenbrock", "lbfgs:history=4", start=(-1.2, 1), steps=25)
    pairs = [(b - a, rosen_der(b) - rosen_der(a)) for a, b in pairwise(points)]
    for k, (here, (step, _)) in enumerate(zip(points, pairs)):
        inverse = np.eye(2) * (np.dot(*pairs[k - 1]) / (pairs[k - 1][1] @ pairs[k - 1][1]) if k else 1)
        for s, y in pairs[max(0, k - 4) : k]:
            turn = np.eye(2) - np.outer(s, y) / (s @ y)
            inverse = turn @ inverse @ turn.T + np.outer(s, s) / (s @ y)
        direction, slope = -inverse @ rosen_der(here), rosen_der(here) @ step
        assert step / np.linalg.norm(step) == pytest.approx(direction / np.linalg.norm(direction), abs=1e-7)
        assert rosen(here + step) <= rosen(here) + 1e-4 * slope and rosen_der(here + step) @ step >= 0.9 * slope
    assert path("rosenbrock", "lbfgs", start=(-1.2, 1), steps=80)[-1] == pytest.approx([1, 1])


class Halving:
    """Tries the whole step and half of it, which is three evaluations."""

    lr = 2

    def init(self, params):
        return None

    def step(self, objective, params, state, lr):
        objective.value(params)
        gradient = objective.gradient(params)
        return min((params - share * lr * gradient for share in (1, 0.5)), key=objective.value), state


def test_the_epoch_clock_charges_for_evaluations():
    scene = gdviz.compare(blobs(2), optimizers=["gd", Halving(), "newton"], epochs=13, output="steps.csv")
    assert [(run["steps"], run["evaluations"]) for run in scene.summary["runs"]] == [(13, 13), (4, 12), (3, 12)]
    assert pd.read_csv("steps.csv").query("optimizer == 'Halving'").epoch.tolist() == [0, 3, 6, 9, 12]
    assert [[frame.step for frame in frames] for frames in scene.frames if frames[0].step == 8] == [[8, 2, 2]]
    assert "evaluations" in scene.report


def test_the_default_budget_lets_newton_take_some_steps():
    gd, newton = gdviz.compare(optimizers=["gd", "newton"]).summary["runs"]
    assert (gd["steps"], newton["steps"], newton["lr"]) == (80, 8, 1) and newton["loss"] < gd["loss"]


@pytest.mark.parametrize("model", ["linear", "mlp:hidden=3x2", "mlp:hidden=4,activation=relu"])
@pytest.mark.parametrize(("classes", "loss"), [(2, None), (3, None), (3, "squared")])
def test_values_gradients_and_hessians_agree(model, classes, loss):
    class Checking(Halving):
        batch = 20

        def step(self, objective, params, state, lr):
            way = np.random.RandomState(0).standard_normal(len(params)) * 1e-6
            rise, turn = (ask(params + way) - ask(params - way) for ask in (objective.value, objective.gradient))
            assert rise == pytest.approx(2 * objective.gradient(params) @ way, rel=1e-6)
            assert turn == pytest.approx(2 * objective.hessian(params) @ way, rel=1e-5, abs=1e-13)
            return params, state

    table = blobs(classes)
    settings = {"model": model, "loss": loss, "l2": 0.1, "start": "random", "steps": 1}
    assert len(list(gdviz.descend(table[["f0", "f1"]], 7 * table.label.factorize()[0], Checking(), **settings))) == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimizer": "newton", "model": "mlp:hidden=30x30"}, "1,051 parameters for newton is past the limit of 500"),
        ({"optimizer": "newton", "loss": "hinge"}, "no curvature"),
        ({"optimizer": type("Lost", (Halving,), {"step": lambda *_: 0})()}, "Lost.step gives an int"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.boundary("moons", degree=1, **settings)


def test_a_run_that_is_alone_takes_a_step_on_any_budget():
    assert gdviz.boundary(optimizer="newton", epochs=2).summary["runs"][0]["steps"] == 1
    scene = gdviz.compare(optimizers=["gd", "newton"], epochs=2, output="a.gif", frames=3)
    assert scene.summary["runs"][1]["steps"] == 0 and any("takes no step" in note for note in scene.notes)
