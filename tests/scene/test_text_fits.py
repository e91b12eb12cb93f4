"""No text overlaps other text or leaves the frame, over scenes, sizes, themes and languages."""

import warnings
from functools import cache

import pytest

import gdviz
from gdviz.solver.optimizers.presets import PRESETS
from tests.inputs import blobs, predictions
from tests.support import text_faults

LONG = [
    "_a very long class name that costs $5 or $6 and goes on to 60",
    "とても長い日本語のクラス名がここに入りますとても長い",
    "b",
]
LONG_COLUMNS = {"f0": "_" + "a long column name $x$ " * 3, "f1": "花弁の長さをセンチメートルで測ったもの" * 2}
QUICK = {"search": "nelder-mead", "trials": 30}

SCENES = {
    "boundary": gdviz.boundary,
    "two classes": lambda: gdviz.boundary("moons", optimizer="adamw:schedule=cosine", l2=0.01, degree=5),
    "one feature": lambda: gdviz.boundary(features=["Petal.Width"], steps=12_000),
    "all features": lambda: gdviz.boundary("penguins", features="all", test=0.3, optimizer="adam"),
    "long names": lambda: gdviz.boundary(blobs(names=LONG).rename(columns=LONG_COLUMNS), title="A long title " * 9),
    "six classes": lambda: gdviz.boundary(blobs(6).assign(f0=lambda table: 1e7 * table.f0), optimizer="adam"),
    "twenty classes": lambda: gdviz.boundary(blobs(20, 400)),
    "diverged": lambda: gdviz.boundary(optimizer="gd:lr=50", l2=1),
    "compare": gdviz.compare,
    "nine": lambda: gdviz.compare(blobs(names=LONG), optimizers=list(PRESETS)[:9], epochs=2),
    "sweep": lambda: gdviz.compare("moons", optimizers=["gd:lr=0.01", "gd:lr=1", "gd:lr=900"], steps=40),
    "standardising": lambda: gdviz.compare(vary="standardize=no,yes", steps=40),
    "crossed": lambda: gdviz.compare("xor", optimizers=["adam", "lbfgs"], vary="hidden=2,8,16x16x8", steps=9),
    "seeds": lambda: gdviz.compare("moons", seeds=3, tune=True, epochs=1),
    "surfaces": lambda: gdviz.landscape("moons", vary="l2=0,0.01,0.1", steps=20),
    "starts": lambda: gdviz.landscape("double-well", vary="start=-2,0.3,2"),
    "rules": lambda: gdviz.compare(optimizers=["gd", "newton", "adadelta"], panels="data,rule"),
    "landscape": gdviz.landscape,
    "nine routes": lambda: gdviz.landscape("rosenbrock", optimizers=[*list(PRESETS)[-8:], "gd:lr=0.1"]),
    "relief": lambda: gdviz.landscape("himmelblau", view="3d"),
    "line": gdviz.regression,
    "long line": lambda: gdviz.regression(1e7 * blobs()[["f0", "f1"]].rename(columns=LONG_COLUMNS), test=0.3),
    "polynomial": lambda: gdviz.regression("wave", degree=10),
    "predicted": lambda: gdviz.regression(features="all", test=0.3),
    "lines": lambda: gdviz.compare("penguins", label="body_mass_g", epochs=1),
    "bowl": lambda: gdviz.landscape("penguins", label="body_mass_g", view="3d", arrows=True),
    "curves": lambda: gdviz.landscape("x^2", start=-2, optimizers=["gd:lr=0.02", "gd:lr=0.2", "gd:lr=1.04"]),
    "nine curves": lambda: gdviz.landscape("double-well", optimizers=[*list(PRESETS)[-8:], "gd:lr=3"]),
    "long formula": lambda: gdviz.landscape("sqrt(1+theta1^2) + exp(-theta2^2)/3 + log(1+theta2^2) + sin(theta1)/5"),
    "network": lambda: gdviz.boundary("spirals", steps=60),
    "deep network": lambda: gdviz.boundary(
        blobs(10, features=12), model="mlp:hidden=30x9x9x2x9x100", features="all", steps=5
    ),
    "network fit": lambda: gdviz.regression("wave", model="mlp:hidden=20x20", degree=2),
    "hidden": lambda: gdviz.boundary(blobs(names=LONG), model="mlp", steps=20, panels="data,hidden"),
    "margin": lambda: gdviz.boundary("moons", loss="hinge", degree=1),
    "loops": lambda: gdviz.replay(blobs(2), {name: [([1, 0], 0), ([-1, 0], 0)] for name in LONG}, readings=LONG[1:]),
    "thresholds": lambda: gdviz.thresholds(trials=20),
    "two grades": lambda: gdviz.thresholds(predictions(2), search="exact"),
    "thirty grades": lambda: gdviz.thresholds(predictions(30), **QUICK),
    "hundred grades": lambda: gdviz.thresholds(predictions(100), **QUICK),
    "race": lambda: gdviz.thresholds(search=["tpe", "nelder-mead", "exact"], trials=20),
}
SIZES = [480, 640, 800, 960, 1920, (480, 480), (800, 800), (480, 800), (600, 900), (1080, 1920), (1280, 480)]


@cache
def solved(name):
    return SCENES[name]().rebuild(frames=5)


@pytest.mark.parametrize(("theme", "lang"), [("light", "en"), ("dark", "ja")])
@pytest.mark.parametrize("name", SCENES)
def test_text_fits(name, theme, lang):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        faults = {size: text_faults(solved(name).rebuild(size=size, theme=theme, lang=lang)) for size in SIZES}
    assert not {size: found for size, found in faults.items() if found}


def test_the_measure_notices_overlap_and_overflow():
    scene = solved("boundary").rebuild()
    page = scene.stage.page
    page.text(40, 37, "intruder", page.small)
    page.text(930, 300, "too far right", page.small)
    faults = " ".join(text_faults(scene))
    assert "overlaps 'intruder'" in faults
    assert "'too far right' leaves the frame" in faults
