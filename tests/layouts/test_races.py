"""`compare` and `landscape`."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import gdviz
from tests.inputs import blobs
from tests.support import words


def test_runs_share_a_start_and_shuffles_and_each_sees_the_same_data():
    scene = gdviz.compare()
    birds = gdviz.load("penguins").dropna(subset="bill_length_mm")
    X, y = birds[scene.summary["features"]], birds.species
    runs = [list(gdviz.descend(X, y, spec, epochs=8)) for spec in ("gd", "sgd", "minibatch", "adam:batch=10")]
    losses = [np.array([frame.loss for frame in run]) for run in runs]
    goal = losses[0][0] - 0.95 * (losses[0][0] - min(map(min, losses)))
    for entry, run, curve in zip(scene.summary["runs"], runs, losses):
        assert (entry["steps"], entry["loss"]) == (run[-1].step, pytest.approx(run[-1].loss))
        assert entry["settled_step"] == (None if curve[-1] > goal else np.flatnonzero(curve > goal)[-1] + 1)
    assert all(frame.epoch <= frames[1].epoch + 1e-9 for frames in scene.frames for frame in frames)
    assert {"epoch", "8.00/8", "batch 10 · η = 0.1"} <= set(words(scene))


def test_the_minimum_is_scikit_learns_and_separable_classes_have_none():
    table = blobs().assign(f0=lambda t: 1e4 * t.f0 + 1e10)
    X = (table[["f0", "f1"]] - table[["f0", "f1"]].mean()) / table[["f0", "f1"]].std()
    best = LogisticRegression(C=1e12, tol=1e-10, max_iter=5000).fit(X, table.label)
    for standardize in (True, False):
        summary = gdviz.compare(table, steps=2, standardize=standardize).summary
        assert summary["minimum"] == pytest.approx(log_loss(table.label, best.predict_proba(X)), abs=1e-7)
    separable = gdviz.compare("iris", classes="setosa,virginica", steps=2)
    assert separable.summary["minimum"] is None and not any("minimum" in text for text in words(separable))


def test_a_sweep_is_told_apart_on_the_step_clock():
    scene = gdviz.compare("iris", optimizers=["adam:lr=0.1", "adam:lr=1", "adam:lr=1,beta1=0.5"], steps=9)
    assert [run["name"] for run in scene.summary["runs"]] == ["η=0.1 beta1=0.9", "η=1 beta1=0.9", "η=1 beta1=0.5"]
    assert [(run["steps"], run["batch"]) for run in scene.summary["runs"]] == [(9, 150)] * 3
    scene.save("steps.csv")
    assert pd.read_csv("steps.csv").groupby("run").size().tolist() == [10] * 3


def test_the_default_budget_is_cut_for_a_large_table():
    summary = gdviz.compare(blobs(rows=60_000), optimizers=["gd", "minibatch:batch=3"]).summary
    assert [run["steps"] for run in summary["runs"]] == [5, 100_000]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("wild", ["gd:lr=400", "gd:lr=1e30", "momentum:lr=1e308"])
@pytest.mark.parametrize("command", ["compare", "landscape"])
def test_a_run_that_diverges_spoils_nothing(command, wild):
    make = getattr(gdviz, command)
    scene, alone = (make("iris", optimizers=["adam", other], steps=40, l2=0.1) for other in (wild, "gd"))
    good, bad = json.loads(json.dumps(scene.summary, allow_nan=False))["runs"]
    assert good["w"] == alone.summary["runs"][0]["w"] and not good["diverged"]
    assert any(f"diverged at step {bad['diverged_at']}" in text for text in words(scene))
    assert all(np.abs([*ax.get_xlim(), *ax.get_ylim()]).max() < 50 for ax in scene.figure.axes)
    scene.save("a.gif", "a.csv")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("view", ["2d", "3d"])
def test_a_lone_run_that_blows_up_on_a_function(view):
    scene = gdviz.landscape(lambda x, y: math.exp(x * x) + y * y, optimizer="gd:lr=5", view=view)
    scene.save("a.gif")
    assert scene.summary["runs"][0]["diverged"] and scene.summary["runs"][0]["loss"] is None


def test_a_function_of_ones_own_gets_a_swept_rate():
    scene = gdviz.landscape(
        lambda x, y: 1000 * math.hypot(x - 3, 2 * (y + 1)) ** 2, optimizers=["gd", "adam:lr=0.25"], start=(0, 0)
    )
    gd, adam = scene.summary["runs"]
    assert (gd["x"], gd["y"]) == pytest.approx((3, -1), abs=1e-3) and (gd["lr"], adam["lr"]) == (1e-4, 0.25)
    assert scene.frames[1][0][1:3] == pytest.approx((0.6, -0.8))


def test_two_parameters_are_exact_and_more_say_what_the_plane_holds():
    exact = gdviz.landscape("iris", classes="versicolor,virginica", features="Petal.Width")
    assert exact.summary["plane_share"] == 1 and any("exact surface" in text for text in words(exact))
    scene = gdviz.landscape("iris", optimizers=["gd", "adam", "rmsprop"])
    points = np.array([frame.params for frames in [*scene.frames, scene.frames[-1]] for frame in frames])
    variances = np.linalg.eigvalsh(np.cov(points.T))
    assert scene.summary["plane_share"] == pytest.approx(variances[-2:].sum() / variances.sum())
    assert any(f"holds {scene.summary['plane_share']:.1%}" in text for text in words(scene))


@pytest.mark.parametrize(
    ("command", "settings", "message"),
    [
        ("compare", {"optimizers": ["gd"]}, "2 to 9"),
        ("compare", {"optimizers": ["gd"] * 10}, "limit of 9"),
        ("landscape", {"data": "beale", "epochs": 3}, "applies to a table"),
        ("landscape", {"data": "beale", "start": "1,2,3"}, "needs 2 numbers"),
        ("landscape", {"data": lambda x, y, z: 0}, "must take x, or x and y"),
    ],
)
def test_bad_settings(command, settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        getattr(gdviz, command)(**settings)


def test_a_very_large_table_gives_every_run_eight_epochs_on_a_sample():
    scene = gdviz.compare(blobs(rows=150_000), optimizers=["gd", "minibatch:batch=2"])
    assert (scene.summary["rows"], scene.summary["sampled_from"]) == (25_000, 150_000)
    assert [run["steps"] for run in scene.summary["runs"]] == [8, 100_000]
    assert any("a stratified sample of 150,000 rows" in text for text in words(scene))


@pytest.mark.parametrize("command", ["compare", "landscape"])
def test_runs_are_compared_on_held_out_rows_and_the_setting_that_differs_is_named(command):
    scene = getattr(gdviz, command)("moons", degree=9, optimizers=["adam", "adamw:weight_decay=0.1"], steps=3000)
    shown = words(scene)
    assert {"held out", "90.0%", "96.0%"} <= set(shown) and not {"100%", "98.0%"} & set(shown)
    assert any("weight_decay=0.1" in text for text in shown)
    assert "held-out rows: Adam 0.263 (90.0%), AdamW weight_decay=0.1 0.122 (96.0%)" in scene.summary["alt"]


def test_standardised_axes_say_so():
    settings = {"classes": "versicolor,virginica", "features": "Petal.Width"}
    scene = gdviz.landscape("iris", **settings)
    assert {"w, standardised", "b, standardised"} <= set(words(scene))
    assert any("the summary's are in the data's own units" in note for note in scene.notes)
    assert "w, the weight on Petal width (cm)" in words(gdviz.landscape("iris", standardize=False, **settings))
