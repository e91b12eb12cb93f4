"""`vary`, `seeds` and `tune`, each against single scenes made one by one."""

import pickle

import numpy as np
import pytest
from scipy.stats import binomtest

import gdviz
from gdviz.solver import workers
from tests.inputs import blobs
from tests.support import gdviz_command, strict_json


def outcome(run):
    return [run[key] for key in ("lr", "steps", "loss", "test_loss", "b") if key in run]


@pytest.mark.parametrize(
    ("data", "name", "values", "single"),
    [
        ("moons", "degree", [1, 3, 9], lambda n: {"degree": n}),
        ("moons", "l2", [0, 0.01], lambda x: {"l2": x}),
        ("iris", "lr", [0.01, 2], lambda x: {"optimizer": f"minibatch:lr={x}"}),
        ("iris", "momentum", [0.5, 0.9], lambda x: {"optimizer": f"momentum:momentum={x}"}),
        ("iris", "standardize", [False, True], lambda yes: {"standardize": yes}),
        ("spirals", "hidden", ["2", "8x6"], lambda sizes: {"model": f"mlp:hidden={sizes}"}),
        ("moons", "activation", ["relu", "tanh"], lambda name: {"model": f"mlp:activation={name}"}),
    ],
)
@pytest.mark.parametrize("command", [gdviz.compare, gdviz.landscape])
def test_each_run_is_the_single_scene_with_its_value(command, data, name, values, single):
    runs = command(data, vary={name: values}).summary["runs"]
    assert [run[name] for run in runs] == values and len({run["name"] for run in runs}) == len(values)
    assert list(map(outcome, runs)) == [outcome(gdviz.boundary(data, **single(x)).summary["runs"][0]) for x in values]


def test_batches_that_differ_share_the_single_scenes_epochs():
    summary = gdviz.compare("iris", vary="batch=1,10,all").summary
    assert summary["clock"] == "epoch" and [run["steps"] for run in summary["runs"]] == [3000, 300, 20]
    assert outcome(summary["runs"][1]) == outcome(gdviz.boundary("iris").summary["runs"][0])


@pytest.mark.parametrize("settings", [{"classes": "Adelie,Gentoo"}, {"label": "body_mass_g"}])
def test_raw_and_standardised_runs_share_one_starting_line(settings):
    scene = gdviz.compare("penguins", vary="standardize=no,yes", **settings)
    raw, standardised = scene.frames[0]
    assert raw.w.all() and [*raw.w, raw.b] == pytest.approx([*standardised.w, standardised.b])
    assert pickle.loads(pickle.dumps(scene)).summary == scene.summary


def test_optimizers_cross_with_the_values_on_the_command_line():
    flags = "--optimizer gd --optimizer momentum:name=Heavy --vary momentum=0.5,0.9 --vary degree=1,2 --frames 3 --json"
    runs = strict_json(gdviz_command("compare", *flags.split()).stdout)["runs"]
    assert [(run["optimizer"], run.get("momentum"), run["degree"]) for run in runs] == [
        *(("gd", None, degree) for degree in (1, 2)),
        *(("momentum", momentum, degree) for momentum in (0.5, 0.9) for degree in (1, 2)),
    ]
    assert runs[-1]["name"] == "Heavy momentum=0.9 degree 2"


@pytest.mark.parametrize("function", ["double-well", "x^4/4 - x^2 - x/2"])
def test_starts_on_a_curve(function):
    runs = gdviz.landscape(function, vary="start=-2,0.3,2").summary["runs"]
    singles = [gdviz.landscape(function, optimizers=["gd"], start=run["start"]).summary["runs"][0] for run in runs]
    assert [run["x"] for run in runs] == [run["x"] for run in singles] and runs[0]["x"] < 0 < runs[1]["x"]


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ("iris", {"vary": "degree"}, "two or more values"),
        ("iris", {"vary": "degre=1,2"}, 'Did you mean "degree"'),
        ("iris", {"vary": "degree=1,11"}, "limit of 10"),
        ("iris", {"vary": "lr=1,-1"}, "lr must be a number above 0"),
        ("iris", {"vary": "seed=1,2"}, "seeds= repeats"),
        ("iris", {"vary": "hidden=2,4", "model": "linear"}, "Only the built-in network"),
        ("iris", {"vary": "beta1=0.1,0.5", "optimizers": ["gd"]}, 'Add one of "adam"'),
        ("iris", {"vary": "degree=1,2,3,4,5", "optimizers": ["gd", "adam"]}, "limit of 9 runs"),
        ("iris", {"seeds": 31}, "limit of 30"),
        ("ravine", {"vary": "start=1,2"}, "function of one variable"),
        ("parabola", {"vary": "degree=1,2"}, "applies to a table"),
    ],
)
def test_refusals(data, settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.landscape(data, **settings)


@pytest.mark.parametrize("settings", [{}, {"l2": 0.05}, {"model": "mlp:hidden=3"}])
def test_each_seed_is_the_single_scene_and_wins_go_by_held_out_loss(settings):
    optimizers, settings = ["minibatch", "adam:batch=10"], settings | {"steps": 40}
    summary = gdviz.compare("moons", optimizers=optimizers, seeds=7, seed=3, **settings).summary
    losses = np.array(
        [
            [
                gdviz.boundary("moons", optimizer=one, seed=s, **settings).summary["runs"][0]["test_loss"]
                for s in range(3, 10)
            ]
            for one in optimizers
        ]
    )
    assert [[one["test_loss"] for one in run["seeds"]] for run in summary["runs"]] == losses.tolist()
    assert [one["seed"] for one in summary["runs"][0]["seeds"]] == list(range(3, 10))
    wins, [lead] = np.bincount(losses.argmin(axis=0), minlength=2).tolist(), summary["leads"]
    assert [run["wins"] for run in summary["runs"]] == wins
    assert (lead["ahead"], lead["within_noise"]) == (max(wins), binomtest(max(wins), 7).pvalue > 0.05)


def test_seeds_keep_the_split_and_wins_leave_the_penalty_out():
    split = gdviz.compare("iris", optimizers=["gd", "adam"], steps=9, test=0.3, seeds=3)
    assert all(len({one["test_loss"] for one in run["seeds"]}) == 1 for run in split.summary["runs"])
    assert any("every seed gives the same" in note for note in split.notes) and "no seed changes" in split.report
    scene = gdviz.compare("iris", optimizers=["gd", "adam"], l2=0.1, steps=30, seeds=2)
    for run, losses in zip(scene.result.runs, scene.result.final_losses):
        assert losses[0] == pytest.approx(run.losses[-1] - 0.05 * (run.params[-1].reshape(3, 3)[:, :2] ** 2).sum())


def test_equals_tie_and_a_run_that_blows_up_never_wins():
    twins = gdviz.compare("iris", optimizers=["sgd:lr=0.3", "sgd:lr=0.3,name=Twin"], steps=30, seeds=8)
    assert "tie on every seed" in twins.report and twins.summary["leads"][0]["within_noise"]
    lost, sound = gdviz.compare("wave", optimizers=["sgd:lr=900", "sgd"], steps=200, seeds=3).summary["runs"]
    assert (lost["wins"], sound["wins"], lost["seeds"][1]["loss"], lost["seeds"][1]["diverged"]) == (0, 3, None, True)


@pytest.mark.parametrize(("data", "settings"), [("moons", {}), ("penguins", {"standardize": False}), ("ravine", {})])
def test_a_tuned_rate_is_as_good_as_a_grid_finds(data, settings):
    def loss(optimizer, **more):
        return gdviz.landscape(data, optimizers=[optimizer], steps=15, frames=2, **settings, **more).summary["runs"][0]

    tuned = loss("gd", tune=True)
    grid = [loss(f"gd:lr={tuned['lr'] * 10.0**power}")["loss"] or np.inf for power in (-2, -1, -0.5, 0.5, 1)]
    assert tuned["loss"] <= 1.02 * min(grid) and tuned["loss"] <= loss("gd")["loss"]


def test_tuning_spares_a_rate_that_is_given_and_never_sees_the_seeds_that_are_shown():
    class Spy:
        batch, seen = 10, []

        def init(self, params):
            self.seen.append(tuple(params))

        def update(self, gradient, state, lr):
            return -lr * gradient, state

    scene = gdviz.compare(blobs(), optimizers=["gd:lr=0.123", Spy()], steps=5, start="random", tune=True, seeds=30)
    shown = {tuple(np.random.RandomState(seed).standard_normal(9)) for seed in range(30)}
    assert set(Spy.seen[-30:]) == shown and len(set(Spy.seen[:-30]) - shown) == len(set(Spy.seen[:-30])) == 3
    assert scene.summary["runs"][0]["lr"] == 0.123 and "learning rates tuned on other seeds" in scene.subtitle


def test_other_processes_give_the_same_numbers(monkeypatch):
    settings = {"optimizers": ["sgd", "adam"], "epochs": 1, "seeds": 5, "tune": True}
    alone = gdviz.compare("moons", **settings).summary
    monkeypatch.setattr(workers, "_WORTH_STARTING", 0)
    assert gdviz.compare("moons", **settings).summary == alone and workers._pool.cache_info().currsize
