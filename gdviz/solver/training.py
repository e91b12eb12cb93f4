"""Making an Experiment on data: some variants, from one start."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gdviz.arrays import Array
from gdviz.data.choosing import rival_labels
from gdviz.data.dataset import Dataset
from gdviz.errors import quoted
from gdviz.options.settings import Training
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.models.spec import ModelSpec
from gdviz.solver.optimizers.second_order import Newton
from gdviz.solver.optimizers.spec import specs_of
from gdviz.solver.problem import Problem, problem_of
from gdviz.solver.running import Plan, make_runs, note_troubles
from gdviz.solver.runs import LAST, DataRun, ModelRun
from gdviz.solver.starts import Start, starting_params
from gdviz.solver.variants import Variant, check_names

_NEAR_GUESSING = 0.1  # of the way from always guessing the commonest class to being always right


def check_early(settings: Training, *optimizers: object) -> None:
    """Refuse a wrong model, optimizer or setting to vary before a large table is read."""
    ModelSpec.of(settings.model)
    specs_of([one for one in optimizers if one is not None], fewest=0)
    check_names(getattr(settings, "vary", ()))


def _usual_start(problem: Problem, variants: Sequence[Variant]) -> Start | None:
    """Newton's method would leap away from a classifier that is sure of a wrong answer."""
    if not problem.model.is_linear:
        return None
    classes, has_newton = problem.plane.classes, any(isinstance(one.spec.optimizer, Newton) for one in variants)
    return "aside" if classes <= 2 and problem.terms.standardize and not (classes and has_newton) else "zero"


def _shared_start(problem: Problem, standardized: Problem, start: Start | None, seed: int) -> Array:
    """The parameters of the model that a run on standardised features starts as."""
    params = starting_params(standardized.on_sample, start, seed)
    if problem is standardized or not problem.model.sizes:
        return params
    return problem.model.from_numbers(tuple(standardized.model.numbers(params)))


def train(dataset: Dataset, variants: Sequence[Variant], cache: Cache, by_epoch: bool = True) -> DataExperiment:
    """A budget in epochs is the clock too, unless `by_epoch` is off."""
    problems, plans, starts = [], [], []
    for variant in variants:
        settings = variant.settings
        problem = origin = problem_of(dataset, settings, cache)
        if "standardize" in variant.varied:
            origin = problem_of(dataset, replace(settings, standardize=True), cache)
        start = settings.start or _usual_start(origin, variants)
        if start == "aside" and not settings.start:
            note("Starting away from the answer, so that the model has a way to go; --start zero starts from zero.")
        spec, start_for = variant.spec.suited(problem.objective), partial(_shared_start, problem, origin, start)
        plans.append(Plan(problem.objective, problem.on_sample, problem.on_test, spec, start_for, settings))
        problems.append(problem)
        starts.append(start)
    made = make_runs(plans, cache)
    runs: list[DataRun] = [cache.call(ModelRun, one.history, problem) for one, problem in zip(made, problems)]
    experiment = DataExperiment(
        runs=runs,
        epochs=settings.epochs if by_epoch else None,
        start=start if len(set(starts)) == 1 else None,
        variants=variants,
        repeats=[one.repeats for one in made if one.repeats],
    )
    is_raw = not any(variant.settings.standardize for variant in variants)
    note_troubles(experiment, made, "Try a smaller lr" + (", or standardising." if is_raw else "."))
    return experiment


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
        model = experiment.problems[-1].model
        remedy = f"--degree {model.terms.degree + 1}" if model.is_linear else "another learning rate or network"
        remedy = remedy if settings.standardize else "standardising"
        note(
            f"Accuracy ends at {max(finals):.1%}, and always guessing the commonest class gives {guessing:.1%}."
            f"{other_label} Try {remedy}, more steps or other --features."
        )
