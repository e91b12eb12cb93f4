"""A scene can be rebuilt, pickled and saved from threads, and is never stale."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import matplotlib
import numpy as np
import pytest

import gdviz
from gdviz.solver.descent import Descent
from tests.inputs import blobs, predictions


class Scaled:
    scale = 1.0

    def init(self, params):
        return None

    def update(self, gradient, state, lr):
        return -lr * self.scale * gradient, None


def trained_by(rebuild):
    """The optimizers that are run while a scene is rebuilt."""
    with patch.object(Descent, "__iter__", autospec=True, side_effect=Descent.__iter__) as spy:
        rebuild()
    return [call.args[0].spec.name for call in spy.call_args_list]


def test_only_what_a_change_affects_is_run_again():
    blobs().to_csv("t.csv", index=False)
    blobs(seed=1).to_csv("new.csv", index=False)
    scene = gdviz.compare("t.csv", optimizers=["gd", "adam", Scaled()], steps=9, test="new.csv")
    assert trained_by(lambda: scene.rebuild(theme="dark", lang="ja").rebuild(size=480)) == ["Scaled"] * 2
    assert trained_by(lambda: scene.rebuild(optimizers=["gd", "adam:lr=1"], test=blobs(seed=2))) == ["adam"]
    assert trained_by(lambda: scene.rebuild(optimizers=["gd", "adam"], l2=0.1)) == ["gd", "adam"]


def test_an_optimizer_or_a_function_that_has_changed_is_run_again():
    optimizer, centre = Scaled(), [0.0]
    scene = gdviz.landscape(lambda x, y: (x - centre[0]) ** 2 + y * y, optimizer=optimizer)
    optimizer.scale, centre[0] = 0.5, 2.0
    fresh = gdviz.landscape(lambda x, y: (x - 2) ** 2 + y * y, optimizer=optimizer)
    assert scene.rebuild().summary["runs"] == fresh.summary["runs"] != scene.summary["runs"]


@pytest.mark.parametrize("changed", ["t.csv", "new.csv"])
def test_a_file_that_has_changed_is_read_again_and_its_old_notes_go(changed):
    for name in ("t.csv", "new.csv"):
        blobs().assign(f0=lambda table, name=name: table.f0.where((table.index > 2) | (name != changed))).to_csv(
            name, index=False
        )
    scene = gdviz.boundary("t.csv", test="new.csv", steps=9)
    assert any("Dropped 3" in note for note in scene.rebuild(title="The same").notes)
    blobs(seed=5).to_csv(changed, index=False)
    again, fresh = scene.rebuild(), gdviz.boundary("t.csv", test="new.csv", steps=9)
    assert (again.summary, again.notes) == (fresh.summary, fresh.notes) and again.summary != scene.summary
    Path(changed).unlink()
    assert again.rebuild().summary == fresh.summary


def test_a_note_goes_with_its_cause():
    scene = gdviz.boundary(optimizer="gd:lr=50", l2=1)
    assert any("diverged" in note for note in scene.notes)
    assert not any("diverged" in note for note in scene.rebuild(optimizer="gd").notes)


def from_a_file():
    blobs().to_csv("t.csv.gz", index=False)
    return gdviz.boundary("t.csv.gz", steps=9)


SCENES = {
    "boundary": from_a_file,
    "compare": lambda: gdviz.compare("moons", optimizers=["gd", Scaled()], steps=9),
    "landscape": lambda: gdviz.landscape("beale", steps=9),
    "own function": lambda: gdviz.landscape(np.hypot, steps=9),
    "thresholds": lambda: gdviz.thresholds(predictions(), search="nelder-mead", trials=9),
    "replay": lambda: gdviz.replay(blobs(2), (([-k, 0], 0) for k in range(5))),
}


@pytest.mark.parametrize("name", SCENES)
def test_a_pickled_scene_saves_and_rebuilds_the_same(name):
    scene = SCENES[name]().rebuild(size=480)
    scene.save("one.gif")
    copy = pickle.loads(pickle.dumps(scene))
    copy.save("copy.gif")
    copy.save("rebuilt.gif", lang="en")
    assert Path("one.gif").read_bytes() == Path("copy.gif").read_bytes() == Path("rebuilt.gif").read_bytes()


def test_threads_save_the_same_bytes_and_leave_matplotlibs_settings_alone():
    scene, before = gdviz.boundary(steps=12, size=480), dict(matplotlib.rcParams)
    changes = [{}, {}, {"theme": "dark"}, {"lang": "ja"}, {"theme": "dark", "lang": "ja"}, {}]

    def saved(index, prefix="thread"):
        scene.save(path := Path(f"{prefix}{index}.gif"), **changes[index])
        return path.read_bytes()

    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(saved, range(6)))
    assert together == [saved(index, "alone") for index in range(6)] and dict(matplotlib.rcParams) == before


def test_saving_in_another_theme_does_not_train_again():
    calls = []
    scene = gdviz.landscape(lambda x, y: calls.append(0) or x * x + y * y, optimizer="gd:lr=0.1", steps=3, size=480)
    scene.save("light.png")
    calls.clear()
    scene.save("dark.png", theme="dark")
    assert len(calls) < 10
