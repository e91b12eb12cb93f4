"""When a run has diverged, and default learning rates that never ruin one."""

import numpy as np
import pytest

import gdviz
from gdviz.solver.optimizers.presets import PRESETS

RAW_PENGUINS = {"classes": "Adelie,Chinstrap", "features": "bill_length_mm,body_mass_g", "standardize": False}


def late_mean(frames):
    return np.mean([frame.loss for frame in frames[-max(2, (len(frames) - 1) // 4) :]])


@pytest.mark.parametrize(("lr", "diverged"), [(0.5, False), (3, True)])
def test_a_steady_swing_gets_one_verdict_at_any_number_of_steps(lr, diverged):
    settings = {"classes": "versicolor,virginica", "features": "Petal.Length", "standardize": False}
    runs = [
        gdviz.landscape("iris", optimizer=f"gd:lr={lr}", steps=steps, **settings).summary["runs"][0]
        for steps in (57, 58, 59, 60, 61)
    ]
    assert {(run["diverged"], run["diverged_at"]) for run in runs} == {(diverged, runs[0]["diverged_at"])}


@pytest.mark.parametrize("steps", [20_000, 20_001])
def test_a_thinned_run_is_judged_on_both_sides_of_its_swing(steps):
    def swing(x, y):  # from x = 0.5, steps of 2 swing between losses of 0.5 and 1.5 × `steep`
        return x if x > 0 else -x * steep

    class Stride:
        lr = 2

        def init(self, params):
            return None

        def update(self, gradient, state, lr):
            return -lr * np.sign(gradient), None

    for steep, diverged in ((0.95, False), (1.05, True)):  # noqa: B007
        [run] = gdviz.landscape(swing, optimizer=Stride(), start=(0.5, 0), steps=steps).summary["runs"]
        assert run["diverged"] is diverged


@pytest.mark.parametrize(("shift", "at"), [(0, 2), (-18, 2), (100, 8)])
def test_a_function_diverges_once_it_has_risen_by_the_size_of_its_start(shift, at):
    scene = gdviz.landscape(lambda x, y: x * x + y * y + shift, optimizer="gd:lr=1.1", start=(3, 0), steps=9)
    assert scene.summary["runs"][0]["diverged_at"] == at


def test_a_large_rate_that_swings_has_not_diverged():
    scene = gdviz.compare("iris", features="Sepal.Length,Sepal.Width", optimizers=["gd:lr=3", "gd:lr=18"], steps=40)
    assert not any(run["diverged"] for run in scene.summary["runs"])


def test_the_pictures_of_a_diverged_run_end_soon_after_and_its_numbers_go_on():
    scene = gdviz.boundary("penguins", optimizer="gd:lr=0.5", **RAW_PENGUINS)
    [run] = scene.summary["runs"]
    assert run["steps"] == 300 and scene.frames[-1].step == run["diverged_at"] + 10
    beside = gdviz.compare("penguins", optimizers=["gd:lr=0.5", "adam:lr=1e-5"], steps=300, **RAW_PENGUINS)
    assert [frame.step for frame in beside.frames[-1]] == [run["diverged_at"] + 10, 300]


@pytest.mark.parametrize("degree", [1, 3, 10])
@pytest.mark.parametrize("name", PRESETS)
def test_no_default_rate_ruins_a_run_on_raw_features(name, degree):
    birds = gdviz.load("penguins").dropna(subset="body_mass_g").query("species != 'Gentoo'")
    X, y = birds[["bill_length_mm", "body_mass_g"]], birds.species
    scene = gdviz.boundary("penguins", optimizer=name, degree=degree, steps=60, **RAW_PENGUINS)
    [run] = scene.summary["runs"]
    frames = list(gdviz.descend(X, y, f"{name}:lr={run['lr']}", degree=degree, steps=60, standardize=False))
    assert late_mean(frames) <= 1.1 * frames[0].loss and run["loss"] == pytest.approx(frames[-1].loss)
    is_lowered = any(f"lowered to {run['lr']:g}" in note for note in scene.notes)
    assert is_lowered or (name in ("newton", "lbfgs") and run["lr"] == 1)
    *_, lazily = gdviz.descend(X, y, name, degree=degree, steps=60, standardize=False)
    assert lazily.loss == frames[-1].loss


def test_sound_default_rates_and_given_ones_stay():
    scene = gdviz.compare("iris", optimizers=list(PRESETS)[:9], steps=50)
    assert [run["lr"] for run in scene.summary["runs"]] == [preset.lr for preset in PRESETS.values()][:9]
    assert not any("lowered" in note for note in scene.notes)
    assert gdviz.boundary("penguins", optimizer="gd:lr=0.5", **RAW_PENGUINS).summary["runs"][0]["lr"] == 0.5


def test_a_built_in_function_from_a_steep_start_gets_lower_rates():
    summary = gdviz.landscape("rosenbrock", start=(8, -8)).summary
    assert all(run["loss"] < 100 * 72**2 and not run["diverged"] for run in summary["runs"])
