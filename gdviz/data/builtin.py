"""The built-in tables. tables/CREDITS.md says where each comes from."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class BuiltIn:
    name: str
    frame: Callable[[], pd.DataFrame]
    counted: str  # how a subtitle counts its rows
    label: str
    captions: Mapping[str, str] = field(default_factory=dict)
    degree: int = 1
    held_out: Callable[[], pd.DataFrame] | None = None
    order: tuple[str, ...] | None = None
    number: str | None = None  # the label for regression, if `label` is not it
    optimizer: str | None = None  # for regression, with its budget
    steps: int | None = None
    model: str = "linear"


def is_built_in(data: object, names: Container[str]) -> bool:
    """Whether DATA is one of these names, in any letter case. A file of the same name comes first."""
    return isinstance(data, str) and data.lower() in names and not Path(data).is_file()


def _bundled(file: str) -> pd.DataFrame:
    with (files("gdviz.data") / "tables" / file).open("rb") as stream:
        return pd.read_csv(stream, compression="gzip" if file.endswith(".gz") else None)


def _noisy(first: np.ndarray, second: np.ndarray, noise: float, seed: int) -> pd.DataFrame:
    """Two curves of complex points, as two noisy classes."""
    points = np.concatenate([first, second])
    jitter = np.random.RandomState(seed).normal(0, noise, (2, len(points)))
    return pd.DataFrame(
        {
            "x1": (points.real + jitter[0]).round(4),
            "x2": (points.imag + jitter[1]).round(4),
            "label": np.repeat(["A", "B"], len(first)),
        }
    )


def _moons(seed: int) -> pd.DataFrame:
    arc = np.exp(1j * np.linspace(0, np.pi, 50))
    return _noisy(arc, 1 + 0.5j - arc, 0.24, seed)


def _circles(seed: int) -> pd.DataFrame:
    ring = np.exp(2j * np.pi * np.arange(60) / 60)
    return _noisy(ring, 0.45 * ring, 0.13, seed)


def _spirals(seed: int) -> pd.DataFrame:
    """Two arms of one and a half turns."""
    along = np.sqrt(np.linspace(0.04, 1, 120))  # so that the points are evenly spaced
    arm = along * np.exp(3j * np.pi * (along - along[0]) / (1 - along[0]))
    return _noisy(arm, -arm, 0.03, seed)


def _xor(seed: int) -> pd.DataFrame:
    """Four squares, with opposite ones in one class."""
    square = np.random.RandomState(seed).uniform(0.1, 1, (2, 100, 2)) @ [1, 1j] * np.tile([1, -1], 50)
    return _noisy(square[0], 1j * square[1], 0.05, seed)


def _wave(seed: int) -> pd.DataFrame:
    random = np.random.RandomState(seed)
    x = np.linspace(0, 1, 24) + random.uniform(-0.02, 0.02, 24)
    return pd.DataFrame({"x": x.round(4), "y": (np.sin(2 * np.pi * x) + random.normal(0, 0.3, 24)).round(4)})


def _screening() -> pd.DataFrame:
    """A test's calibrated probabilities: its readings are normal in each class, and the classes overlap."""
    random, share, apart = np.random.RandomState(3), 0.12, 1.8
    is_yes = random.permutation(6000) < 6000 * share
    log_odds = apart * (random.normal(apart * is_yes) - apart / 2) + np.log(share / (1 - share))
    return pd.DataFrame({"label": is_yes.astype(int), "prediction": (1 / (1 + np.exp(-log_odds))).round(5)})


_PLANE = {"x1": "x₁", "x2": "x₂"}
_CLARITY = ("I1", "SI2", "SI1", "VS2", "VS1", "VVS2", "VVS1", "IF")
_IRIS = {
    "Sepal.Length": "Sepal length (cm)",
    "Sepal.Width": "Sepal width (cm)",
    "Petal.Length": "Petal length (cm)",
    "Petal.Width": "Petal width (cm)",
}
_PENGUINS = {
    "bill_length_mm": "Bill length (mm)",
    "bill_depth_mm": "Bill depth (mm)",
    "flipper_length_mm": "Flipper length (mm)",
    "body_mass_g": "Body mass (g)",
    "Adelie": "Adélie",
}

DIAMOND_SCORES = BuiltIn(
    "diamonds-oof", partial(_bundled, "diamonds-oof.csv.gz"), "{n} diamonds", "label", {"label": "clarity"}
)
SCREENING = BuiltIn("screening", _screening, "{n} rows", "label", number="prediction")
BUILT_IN = {
    table.name: table
    for table in (
        BuiltIn("iris", partial(_bundled, "iris.csv"), "{n} irises", "Species", _IRIS, number="Petal.Width"),
        BuiltIn(
            "penguins", partial(_bundled, "penguins.csv"), "{n} penguins", "species", _PENGUINS, number="body_mass_g"
        ),
        BuiltIn("moons", partial(_moons, 3), "{n} points", "label", _PLANE, 3, partial(_moons, 4), number="x2"),
        BuiltIn("circles", partial(_circles, 1), "{n} points", "label", _PLANE, 2, partial(_circles, 2), number="x2"),
        *(
            BuiltIn(
                name, partial(rows, 1), "{n} points", "label", _PLANE, 1, partial(rows, 2), number="x2", model="mlp"
            )
            for name, rows in (("spirals", _spirals), ("xor", _xor))
        ),
        BuiltIn(
            "diamonds", partial(_bundled, "diamonds.csv.gz"), "{n} diamonds", "clarity", order=_CLARITY, number="price"
        ),
        BuiltIn(
            "wave",
            partial(_wave, 8),
            "{n} points",
            "y",
            {},
            3,
            partial(_wave, 9),
            optimizer="nesterov:lr=0.1,momentum=0.98",
            steps=2500,
        ),
        DIAMOND_SCORES,
        SCREENING,
    )
}
