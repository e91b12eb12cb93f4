"""`gdviz.landscape`."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gdviz.api.command import command
from gdviz.data.builtin import BUILT_IN, is_built_in
from gdviz.data.inputs import Input
from gdviz.data.table import no_file
from gdviz.errors import InputError
from gdviz.export.files import expanded
from gdviz.layouts.several_runs import FunctionLandscapeScene, TableLandscapeScene
from gdviz.options.settings import LandscapeSettings
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.budgets import train_varied
from gdviz.solver.built_in import FUNCTIONS, built_in_function
from gdviz.solver.descent import NETWORK_STEPS, budgeted
from gdviz.solver.experiment import DataExperiment, FunctionExperiment
from gdviz.solver.formulas import formula_function, looks_like_formula
from gdviz.solver.functions import Function, function_of
from gdviz.solver.on_functions import descend_function
from gdviz.solver.optimizers.spec import specs_of
from gdviz.solver.problem import dataset_for, model_for
from gdviz.solver.training import check_early, train
from gdviz.solver.variants import check_names, optimizer_to_vary, variants_of

_OPTIMIZERS, _STEPS = ("gd", "adagrad", "momentum", "adam"), 60
_CURVE_OPTIMIZERS, _CURVE_STEPS = ("gd", "momentum"), 20


def _on_function(
    source: Function | Callable[..., float], settings: LandscapeSettings, cache: Cache
) -> FunctionExperiment:
    function = source if isinstance(source, Function) else function_of(source, settings.start)
    is_curve = len(function.variables) == 1
    if is_curve and settings.is_3d:
        flag = (
            "--view cannot be 3d" if settings.view == "3d" else "--spin is not" if settings.spin else "--camera is not"
        )
        raise InputError(f"{flag} for a function of one variable, which is a curve. Leave that out.")
    check_names(settings.vary)
    usual = _CURVE_OPTIMIZERS if is_curve else _OPTIMIZERS
    specs = specs_of(settings.optimizers or ([optimizer_to_vary("gd", settings.vary)] if settings.vary else usual))
    return descend_function(function, specs, budgeted(settings, _CURVE_STEPS if is_curve else _STEPS), cache)


def _on_table(data: Input, settings: LandscapeSettings, cache: Cache) -> DataExperiment:
    check_early(settings, *settings.optimizers or ())
    dataset = dataset_for(data.table(settings), settings, cache)
    if settings.vary:
        experiment = train_varied(dataset, settings, cache)
    else:
        steps = NETWORK_STEPS if model_for(dataset.table, settings).is_network else _STEPS
        variants = variants_of(specs_of(settings.optimizers or _OPTIMIZERS), budgeted(settings, steps))
        experiment = train(dataset, variants, cache)
    if experiment.problem and experiment.parameter_plane.share is None and settings.standardize:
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
        Or a test function's name, a formula such as "x^2", or a function f(x) or f(x, y).
        By default, two kinds of penguin.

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
        return FunctionLandscapeScene.of(partial(_on_function, built_in_function(str(data))), settings)
    # Unlike Path.exists, this takes a text that is too long to be a file's name.
    if isinstance(data, str) and not (data == "-" or data.lower() in BUILT_IN or os.path.exists(expanded(data))):  # noqa: PTH110
        if not looks_like_formula(data):
            raise no_file(data, FUNCTIONS, " a formula such as x*y or sin(x),")
        return FunctionLandscapeScene.of(partial(_on_function, formula_function(data)), settings)
    if callable(data):
        return FunctionLandscapeScene.of(partial(_on_function, data), settings)
    compute = partial(_on_usual_table, Input("penguins")) if data is None else partial(_on_table, Input(data))
    return TableLandscapeScene.of(compute, settings)
