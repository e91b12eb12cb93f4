"""The built-in network and the losses with a margin, against brute force and scikit-learn."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Perceptron, SGDClassifier
from sklearn.metrics import hinge_loss, log_loss

import gdviz
from gdviz.solver.optimizers.presets import PRESETS
from tests.inputs import blobs, through_layers


@pytest.mark.parametrize("name", ["spirals", "xor"])
def test_every_seed_learns_the_built_in_tables(name):
    scene = gdviz.boundary(name, frames=2)
    assert min(scene.rebuild(seed=seed).summary["runs"][0]["test_accuracy"] for seed in range(20)) >= 0.9


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize(("classes", "loss"), [(2, None), (3, None), (2, "hinge"), (3, "squared")])
def test_a_step_goes_down_the_numerical_gradient(activation, classes, loss):
    random = np.random.RandomState(classes)
    X, y = random.standard_normal((12, 3)), np.arange(12) % classes
    settings = {"model": f"mlp:hidden=4x3,activation={activation}", "loss": loss, "l2": 0.1, "standardize": False}

    def first_frames(start):
        return list(gdviz.descend(X, y, "gd:lr=1", steps=1, start=start, **settings))

    def numbers(frame):
        return np.concatenate([part.ravel() for part in (*frame.w, *frame.b)])

    start, stepped = map(numbers, first_frames(None))
    nudges = 1e-6 * np.eye(len(start))
    slopes = [(first_frames(start + one)[0].loss - first_frames(start - one)[0].loss) / 2e-6 for one in nudges]
    assert start - stepped == pytest.approx(slopes, abs=1e-7)


def test_weights_take_and_give_the_units_of_the_data():
    table = gdviz.load("penguins").dropna()
    X = table[["bill_length_mm", "body_mass_g"]].to_numpy()
    [run] = gdviz.boundary((X, table.species), model="mlp", steps=40).summary["runs"]
    assert [np.shape(w) for w in run["w"]] == [(8, 2), (6, 8), (3, 6)]
    odds = np.exp(through_layers(X, run["w"], run["b"])[-1])
    assert run["loss"] == pytest.approx(log_loss(table.species, odds / odds.sum(axis=1, keepdims=True)))
    scene = gdviz.regression((X[:, :1], X[:, 1]), model="mlp:hidden=3", steps=40, output="a.csv")
    [run], last = scene.summary["runs"], pd.read_csv("a.csv").iloc[-1]
    assert run["loss"] == pytest.approx(
        ((through_layers(X[:, :1], run["w"], run["b"])[-1][:, 0] - X[:, 1]) ** 2).mean()
    )
    assert (last.w2_1_3, last.b1_2) == pytest.approx((run["w"][1][0][2], run["b"][0][1]))
    again = scene.rebuild(start=np.concatenate([np.ravel(part) for part in (*run["w"], *run["b"])]))
    assert again.frames[0].loss == pytest.approx(run["loss"])


@pytest.mark.parametrize("hidden", ["8x6", "128x128"])
@pytest.mark.parametrize(("command", "data"), [(gdviz.compare, "moons"), (gdviz.landscape, "wave")])
def test_every_optimizer_trains_a_network_at_its_default_rate(command, data, hidden):
    scene = command(data, model=f"mlp:hidden={hidden}", optimizers=list(PRESETS)[:9], steps=150, frames=2)
    for first, last in zip(*scene.frames):
        assert last.loss < 0.9 * first.loss


def test_the_surface_of_a_network_has_no_minimum_and_its_path_has_its_true_loss():
    scene = gdviz.landscape("spirals", optimizers=["adam"], steps=100, frames=101)
    surface = scene.result.surface(tuple(scene.result.usual_limits))
    assert scene.summary["minimum"] is None and not len(surface.minima)
    assert surface.paths[0][:, 2] == pytest.approx([frame.loss for frame in scene.frames])


def test_the_best_held_out_step_is_where_the_frames_have_it():
    scene = gdviz.boundary("moons", model="mlp:hidden=16x16", steps=300, frames=301)
    best = min(scene.frames, key=lambda frame: frame.test_loss)
    assert 0 < best.step == scene.summary["runs"][0]["best_test_step"] < 300
    assert pickle.loads(pickle.dumps(scene)).summary == scene.summary


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("loss", ["perceptron", "hinge"])
def test_the_perceptron_and_the_hinge_equal_scikit_learn(loss, seed):
    random = np.random.RandomState(seed)
    X = random.randint(-3, 4, (40, 3)).astype(float)  # whole numbers, so that scores of exactly 0 and 1 occur
    y = X @ [1, -2, 0.5] + random.standard_normal(40) > 0
    fixed = {"shuffle": False, "max_iter": 4, "tol": None, "eta0": 1}
    theirs = (
        Perceptron(**fixed) if loss == "perceptron" else SGDClassifier(penalty=None, learning_rate="constant", **fixed)
    )
    theirs.fit(X, y)
    *_, last = gdviz.descend(X, y, "sgd:lr=1", loss=loss, epochs=4, shuffle=False, standardize=False)
    assert (last.w.tolist(), last.b) == (theirs.coef_[0].tolist(), theirs.intercept_[0])
    if loss == "hinge":
        assert last.loss == pytest.approx(hinge_loss(y, theirs.decision_function(X)))


def test_a_perceptron_from_zero_keeps_its_rate_and_has_not_diverged():
    [run] = gdviz.boundary(classes="versicolor,virginica", loss="perceptron", start="zero").summary["runs"]
    assert (run["optimizer"], run["lr"], run["diverged"]) == ("sgd", 0.3, False) and run["loss"] > 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"loss": "hinge"}, "for two classes, and there are 3"),
        ({"model": "mlp:hidden=257"}, "1 to 256 neurons"),
        ({"model": "mlp:hidden=1x1x1x1x1x1x1"}, "up to 6 layers"),
        ({"model": "mlp:hidden=8,6"}, "an x between"),
        ({"model": "cnn"}, "no model"),
        ({"model": Perceptron()}, "not a Perceptron"),
        ({"hidden": 8}, 'model="mlp:hidden=8"'),
        ({"model": "mlp", "start": "aside"}, "cannot be aside"),
        ({"panels": "hidden"}, "needs a hidden layer"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.boundary(blobs(), **settings)


def test_pytorch_is_not_imported():
    code = (
        "import gdviz, sys; gdviz.boundary('xor', steps=2, output='a.png'); gdviz.watch; print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
