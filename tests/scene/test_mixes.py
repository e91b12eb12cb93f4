"""Any choice of panels, with or without the header, at any shape: it fills the picture, and keeps its labels."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest

import gdviz
from gdviz.draw.legend import Legend
from tests.support import redrawn, text_faults, words

SHAPES = [(960, 700), (1280, 720), (800, 800), (600, 900), (1280, 480), (640, 480)]
# For each scene, the labels that each of its panels cannot be read without.
SCENES = {
    "boundary": (
        lambda: gdviz.boundary(steps=20),
        {
            "data": ["Petal length (cm)", "Petal width (cm)", "setosa", "versicolor", "virginica"],
            "surface": ["Direction 1", "Direction 2"],
            "loss": ["Loss", "0"],
            "readout": ["accuracy"],
            "rule": ["Update rule"],
        },
    ),
    "compare": (
        lambda: gdviz.compare("xor", model="linear", optimizers=["gd", "adam"], steps=20),
        {"data": ["GD", "Adam", "A", "B"], "surface": ["GD", "Adam", "Direction 1"], "loss": ["Loss", "GD", "Adam"]},
    ),
    "network": (
        lambda: gdviz.boundary("xor", steps=20),
        {"network": ["x₁", "positive"], "hidden": ["Direction 1", "Direction 2"], "data": ["x₁", "x₂", "A", "B"]},
    ),
    "relief": (
        lambda: gdviz.landscape("himmelblau", view="3d", steps=3),
        {"surface": ["x", "y", "loss", "Adam"], "loss": ["Loss"], "readout": ["GD", "loss"]},
    ),
    "thresholds": (
        lambda: gdviz.thresholds(search="nelder-mead", trials=20),
        {"scores": ["Predicted score"], "matrix": ["IF"], "trials": ["QWK by trial"], "scorecard": ["exact optimum"]},
    ),
}


@cache
def solved(name):
    return SCENES[name][0]().rebuild(frames=3)


def mixes():
    random = np.random.RandomState(0)
    for name, (_, panels) in SCENES.items():
        longer = [mix for count in (2, 3, 4) for mix in permutations(panels, count)]
        for mix in [
            *((panel,) for panel in panels),
            *(longer[i] for i in random.choice(len(longer), 7, replace=False)),
        ]:
            yield pytest.param(name, mix, id=f"{name}: {','.join(mix)}")


def missing_labels(scene, name):
    """A long label may be cut, if most of it stays."""
    drawn = words(scene)
    left_out = " ".join(note for note in scene.notes if "no room" in note)
    return [
        label
        for panel in scene.settings.panels
        for label in SCENES[name][1][panel]
        if f'"{panel}"' not in left_out
        and not any(
            text == label
            or text.startswith(f"{label} ")
            or (text[-1] == "…" and label.startswith(text[:-1]) and len(text) > len(label) / 2)
            for text in drawn
        )
    ]


def largest_gap(scene):
    """The share of the picture that its largest empty rectangle takes, on a grid of 20 by 20 cells."""
    pixels = redrawn(scene, -1)
    for slot, box in scene.stage.panels:  # a plot is not empty for having few marks
        left, top, right, bottom = (round(side * scene.stage.page.scale) for side in box)
        pixels[top:bottom, left:right] *= slot.height.share == 0
    empty = np.array(
        [[(cell == 255).all() for cell in np.array_split(row, 20, 1)] for row in np.array_split(pixels, 20)]
    )
    spans = [(a, b) for a in range(20) for b in range(a + 1, 21)]
    return (
        max(
            (b - a) * max(map(len, "".join(" x"[int(e)] for e in empty[a:b].all(axis=0)).split()), default=0)
            for a, b in spans
        )
        / 400
    )


@pytest.mark.parametrize(("name", "panels"), list(mixes()))
def test_a_mix_fills_the_picture_and_keeps_its_labels(name, panels):
    faults = {}
    for i, size in enumerate(SHAPES):
        scene = solved(name).rebuild(panels=panels, size=size, header=(i + len(panels)) % 2 == 0)
        faults[size] = text_faults(scene) + [f"{label!r} is missing" for label in missing_labels(scene, name)]
        if not set(panels) <= {"readout", "rule", "scorecard"} and (gap := largest_gap(scene)) > 0.3:
            faults[size].append(f"{gap:.0%} is empty")
    assert not {size: found for size, found in faults.items() if found}


def test_the_measure_notices_a_dropped_label(monkeypatch):
    monkeypatch.setattr(Legend, "draw", lambda *_: None)
    assert missing_labels(solved("compare").rebuild(panels="data"), "compare") == ["A", "B"]
