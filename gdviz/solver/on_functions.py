"""Making an Experiment on a function."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, plural
from gdviz.options.settings import CompareSettings, Training
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.solver.experiment import FunctionExperiment
from gdviz.solver.functions import Function, Point
from gdviz.solver.landmarks import surveyed
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.routes import rated, start_on_a_slope
from gdviz.solver.running import Plan, make_runs, note_troubles
from gdviz.solver.runs import FunctionRun
from gdviz.solver.variants import OF_TRAINING, variants_of

_ONLY_FOR_TABLES = ("label", "features", "classes", "test", "model", "degree", "loss", "l2", "epochs")


def _function_start(function: Function, settings: Training) -> Point:
    count = len(function.variables)
    if isinstance(settings.start, tuple):
        if len(settings.start) != count:
            names = " and ".join(function.variables)
            raise InputError(f"--start needs {plural(count, 'number')} here, for {names}, not {len(settings.start)}.")
        return settings.start
    if settings.start == "random":
        return tuple(np.random.RandomState(settings.seed).uniform(*np.transpose(function.window or [(-2, 2)] * count)))
    if settings.start == "zero":
        return (0.0,) * count
    start = start_on_a_slope(function, settings.limits_for("surface"))
    if function.window is None or start != function.start:
        place = ", ".join(f"{name} = {at:g}" for name, at in zip(function.variables, start))
        note(f"Starting from {place}; --start chooses another place.")
    return start


def _checked_start(function: Function, settings: Training, seed: int) -> Array:
    start = np.array(_function_start(function, replace(settings, seed=seed)))
    if not np.isfinite(function.value(start)):
        raise InputError("The function is not defined at the start. Choose another place with --start.")
    if not function.gradient(start).any():
        note("The start is level, so no run will move from it; --start chooses another place.")
    return start


def _check(function: Function, settings: CompareSettings) -> None:
    varied = [one.name for one in settings.vary]
    if misplaced := [name for name in _ONLY_FOR_TABLES if name in settings.given()]:
        raise InputError(f"--{misplaced[0]} applies to a table, and this is a function. Leave it out.")
    if misplaced := [name for name in varied if name in (*OF_TRAINING, "batch") and name != "start"]:
        raise InputError(f"--vary names {misplaced[0]}, which applies to a table, and this is a function. Try lr.")
    if "start" in varied and len(function.variables) > 1:
        raise InputError("--vary takes starts for a function of one variable. Here, give one --start at a time.")


def descend_function(
    function: Function, specs: Sequence[OptimizerSpec], settings: CompareSettings, cache: Cache
) -> FunctionExperiment:
    _check(function, settings)
    variants, plans, surveys = variants_of(specs, settings), [], {}
    for variant in variants:
        start_for = partial(_checked_start, function, variant.settings)
        point = tuple((start := start_for(settings.seed)).tolist())
        known = surveys[point] = function if function.window else cache.call(surveyed, function, point)
        spec = rated(variant.spec, known, start, settings.steps or 0)
        plans.append(Plan(known, known, None, spec, start_for, variant.settings))
    swept = [one.spec for one in plans if "lr" not in one.spec.keys and not one.spec.has_natural_rate]
    if swept and not (function.rates or settings.tune):
        note(f"Learning rates from a short sweep: {', '.join(f'{spec.caption} {spec.lr:g}' for spec in swept)}.")
    if len(surveys) > 1 and not function.window:
        found = {tuple(np.round(one, 5)): one for survey in surveys.values() for one in survey.minima}
        known = replace(known, minima=tuple(found.values()))
    made = make_runs(plans, cache)
    experiment = FunctionExperiment(
        runs=[FunctionRun(one.history, known) for one in made],
        function=known,
        variants=variants,
        repeats=[one.repeats for one in made if one.repeats],
    )
    note_troubles(experiment, made, "Try a smaller lr.")
    return experiment
