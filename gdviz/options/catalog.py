"""The losses and panels that settings can name. Each is a module of that name, loaded when it is first used."""

from importlib import import_module
from types import ModuleType

LOSSES = ("cross-entropy", "hinge", "perceptron", "squared")  # in gdviz/solver/losses/
TRAINING_PANELS = ("data", "surface", "loss", "readout", "rule", "network", "hidden")  # in gdviz/panels/
GRADING_PANELS = ("scores", "matrix", "trials", "scorecard", "metric", "precision-recall", "roc")


def module_for(package: str, name: str) -> ModuleType:
    return import_module(f"gdviz.{package}.{name.replace('-', '_')}")
