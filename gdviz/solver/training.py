"""Making an Experiment: several optimizers from one start, on data or on a function."""

import numpy as np

from gdviz.arrays import Array
from gdviz.data.choosing import rival_labels
from gdviz.data.dataset import Dataset
from gdviz.errors import InputError, plural, quoted
from gdviz.options.settings import OneRunSettings, Training
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.solver.descent import DEFAULT_STEPS, NETWORK_STEPS, Descent, budget, budgeted
from gdviz.solver.experiment import DataExperiment, Experiment, FunctionExperiment
from gdviz.solver.functions import Function, Point
from gdviz.solver.history import History, Thinning, cost_of
from gdviz.solver.landmarks import surveyed
from gdviz.solver.models.spec import ModelSpec, usual_optimizer
from gdviz.solver.objective import Objective
from gdviz.solver.optimizers.spec import OptimizerSpec, specs_of
from gdviz.solver.problem import loss_for, model_for, problem_of
from gdviz.solver.rates import note_if_lowered, sound_history
from gdviz.solver.routes import rated, start_on_a_slope
from gdviz.solver.runs import LAST, DataRun, FunctionRun, ModelRun, Run
from gdviz.solver.starts import starting_params
from gdviz.wording.words import Words

_ONLY_FOR_TABLES = ("label", "features", "classes", "test", "model", "degree", "loss", "l2", "epochs")
_FIT_STEPS = 80
_NEAR_GUESSING = 0.1  # of the way from always guessing the commonest class to being always right


def _histories(
    objective: Objective,
    on_sample: Objective,
    specs: list[OptimizerSpec],
    start: Array,
    settings: Training,
    cache: Cache,
) -> list[History]:
    rows, cost, histories = objective.rows, cost_of(on_sample), []
    longest = max(spec.steps_per_epoch(rows) for spec in specs)
    for spec in specs:
        steps = budget(settings, spec, rows, fewest=1 if len(specs) == 1 else 0)
        # On the step clock all runs keep the same steps, so that each picture shows them all at its step.
        thinning = Thinning.suited(cost, settings.frames, spec.steps_per_epoch(rows) if settings.epochs else longest)
        descent = Descent(objective, spec, tuple(start.tolist()), steps, settings.shuffle, settings.seed)
        histories.append(cache.call(sound_history, descent, on_sample, thinning))
    return histories


def _note_troubles(experiment: Experiment[Run], asked: list[OptimizerSpec], advice: str) -> None:
    for run, name, usual, used in zip(experiment.runs, experiment.names(Words("en")), asked, experiment.specs):
        note_if_lowered(name, usual.lr, used.lr)
        if run.diverged_at is not None:
            note(f"{name} diverged at step {run.diverged_at:,}. {advice}")
        elif run.steps[-1] == 0:
            note(f"{name} takes no step in {experiment.epochs:g} epochs; --steps compares by steps.")


def check_early(settings: Training, *optimizers: object) -> None:
    """Refuse a wrong model or optimizer before a large table is read."""
    ModelSpec.of(settings.model)
    specs_of([one for one in optimizers if one is not None], fewest=0)


def train(
    dataset: Dataset, specs: list[OptimizerSpec], settings: Training, cache: Cache, by_epoch: bool = True
) -> DataExperiment:
    """A budget in epochs is the clock too, unless `by_epoch` is off."""
    problem = problem_of(dataset, settings, cache)
    specs = [spec.suited(problem.objective) for spec in specs]
    start = settings.start
    if start is None and problem.model.is_linear:
        start = "aside" if len(dataset.classes) <= 2 and settings.standardize else "zero"
    if start == "aside" and not settings.start:
        note("Starting away from the answer, so that the model has a way to go; --start zero starts from zero.")
    params = starting_params(problem.on_sample, start, settings.seed)
    histories = _histories(problem.objective, problem.on_sample, specs, params, settings, cache)
    runs: list[DataRun] = [cache.call(ModelRun, history, problem) for history in histories]
    experiment = DataExperiment(runs=runs, epochs=settings.epochs if by_epoch else None, start=start)
    _note_troubles(experiment, specs, "Try a smaller lr" + ("." if settings.standardize else ", or standardising."))
    return experiment


def train_one(dataset: Dataset, settings: OneRunSettings, cache: Cache) -> DataExperiment:
    """With the optimizer and the budget that suit the model and the label, unless the settings have their own."""
    model, built_in = model_for(dataset.table, settings), dataset.table.built_in
    optimizer, steps = usual_optimizer(model, loss_for(dataset, settings)), DEFAULT_STEPS
    if model.is_network:
        steps = NETWORK_STEPS
    elif dataset.is_continuous:
        optimizer, steps = (built_in and built_in.optimizer) or optimizer, (built_in and built_in.steps) or _FIT_STEPS
    spec = OptimizerSpec.of(settings.optimizer or optimizer)
    return train(dataset, [spec], budgeted(settings, steps), cache, by_epoch=False)


def note_if_guessing(experiment: DataExperiment, settings: Training) -> None:
    """Say so if no run ends much better than always guessing the commonest class."""
    dataset, y = experiment.plane.dataset, experiment.plane.train.y
    if dataset.is_continuous:
        return
    guessing = np.bincount(y).max() / len(y)
    finals = [run.metrics(LAST)["accuracy"][0] for run in experiment.runs if run.diverged_at is None]
    if finals and max(finals) < guessing + _NEAR_GUESSING * (1 - guessing):
        rivals = [] if settings.label else rival_labels(dataset.table, dataset.train.label)[:3]
        names = " or ".join(quoted(column.name) for column in rivals)
        other_label = f" If the label should be {names}, name it with --label." if rivals else ""
        model = experiment.objective.model
        remedy = f"--degree {model.terms.degree + 1}" if model.is_linear else "another learning rate or network"
        remedy = remedy if settings.standardize else "standardising"
        note(
            f"Accuracy ends at {max(finals):.1%}, and always guessing the commonest class gives {guessing:.1%}."
            f"{other_label} Try {remedy}, more steps or other --features."
        )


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


def descend_function(
    function: Function, specs: list[OptimizerSpec], settings: Training, cache: Cache
) -> FunctionExperiment:
    if misplaced := [name for name in _ONLY_FOR_TABLES if name in settings.given()]:
        raise InputError(f"--{misplaced[0]} applies to a table, and this is a function. Leave it out.")
    point = _function_start(function, settings)
    if not np.isfinite(function.losses((start := np.array(point))[None])).all():
        raise InputError("The function is not defined at the start. Choose another place with --start.")
    if not function.gradient(start).any():
        note("The start is level, so no run will move from it; --start chooses another place.")
    function = function if function.window else cache.call(surveyed, function, point)
    specs = [rated(spec, function, start, settings.steps or 0) for spec in specs]
    if swept := [f"{spec.caption} {spec.lr:g}" for spec in specs if "lr" not in spec.keys and not function.rates]:
        note(f"Learning rates from a short sweep: {', '.join(swept)}.")
    histories = _histories(function, function, specs, start, settings, cache)
    experiment = FunctionExperiment(runs=[FunctionRun(history, function) for history in histories], function=function)
    _note_troubles(experiment, specs, "Try a smaller lr.")
    return experiment
