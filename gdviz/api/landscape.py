"""`gdviz.landscape`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gdviz.api.command import command
from gdviz.data.builtin import is_built_in
from gdviz.data.dataset import dataset_of
from gdviz.data.inputs import Input
from gdviz.layouts.several_runs import LandscapeScene
from gdviz.options.settings import LandscapeSettings
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.experiment import DataExperiment, FunctionExperiment
from gdviz.solver.functions import FUNCTIONS, Function, built_in_function, function_of
from gdviz.solver.optimizers.spec import specs_of
from gdviz.solver.training import descend_function, train

_OPTIMIZERS = ("gd", "adagrad", "momentum", "adam")
_STEPS = 60


def _budgeted(settings: LandscapeSettings) -> LandscapeSettings:
    return settings if settings.steps or settings.epochs else replace(settings, steps=_STEPS)


def _on_function(
    source: Function | Callable[..., float], settings: LandscapeSettings, cache: Cache
) -> FunctionExperiment:
    function = source if isinstance(source, Function) else function_of(source)
    specs = specs_of(settings.optimizers or _OPTIMIZERS, settings.l2)
    return descend_function(function, specs, _budgeted(settings), cache)


def _on_table(data: Input, settings: LandscapeSettings, cache: Cache) -> DataExperiment:
    specs = specs_of(settings.optimizers or _OPTIMIZERS, settings.l2)  # refused before a large table is read
    experiment = train(dataset_of(data.table(settings), settings, cache), specs, _budgeted(settings), cache)
    if experiment.parameter_plane.share is None and settings.standardize:
        note("The picture's w and b are for the standardised feature; the summary's are in the data's own units.")
    return experiment


def _on_usual_table(data: Input, settings: LandscapeSettings, cache: Cache) -> DataExperiment:
    if not settings.label:
        note("With no DATA this is penguins: Adelie and Chinstrap, which overlap, by flipper length and mass.")
        classes, features = ("Adelie", "Chinstrap"), ("flipper_length_mm", "body_mass_g")
        settings = replace(settings, classes=settings.classes or classes, features=settings.features or features)
    return _on_table(data, settings, cache)


@command(LandscapeSettings)
def landscape(settings: LandscapeSettings, data: object = None) -> Scene:
    """Optimizers' paths over a loss surface.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
        Or a test function's name, or a function f(x, y). By default, two kinds of penguin.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.landscape(lambda x, y: x**2 + 10 * y**2, optimizers=["gd:lr=0.05"], start=(-3, 1), steps=1)
    >>> round(scene.summary["runs"][0]["x"], 6)
    -2.7
    """
    if is_built_in(data, FUNCTIONS):
        return LandscapeScene.of(partial(_on_function, built_in_function(str(data))), settings)
    if callable(data):
        return LandscapeScene.of(partial(_on_function, data), settings)
    compute = partial(_on_usual_table, Input("penguins")) if data is None else partial(_on_table, Input(data))
    return LandscapeScene.of(compute, settings)
