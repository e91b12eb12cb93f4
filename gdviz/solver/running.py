"""Making one of a scene's runs: tuned if that is asked for, and repeated on other seeds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gdviz.arrays import Array
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.solver.descent import Descent, descent_of
from gdviz.solver.experiment import Experiment
from gdviz.solver.history import History, Thinning, cost_of
from gdviz.solver.objective import Objective
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.rates import at_rate, note_if_lowered, sound_history
from gdviz.solver.repeats import Repeat, repeats_of, seeds_from
from gdviz.solver.runs import Run
from gdviz.solver.tuning import TUNING_SEEDS, best_rate
from gdviz.wording.words import Words


class Plan(NamedTuple):
    """A run, for any seed."""

    objective: Objective
    on_sample: Objective
    on_test: Objective | None
    spec: OptimizerSpec
    start: Callable[[int], Array]
    settings: Training


class Made(NamedTuple):
    history: History  # on the first seed
    repeats: list[Repeat]  # on every seed, if there are several
    usual_lr: float  # the rate that it would have had, if none had been lowered
    is_seeded: bool = False  # whether the seeds change its start or its shuffles


def _made(plan: Plan, thinning: Thinning, fewest_steps: int, cache: Cache) -> Made:
    settings, on_sample = plan.settings, plan.on_sample

    def descents(seeds: Sequence[int]) -> tuple[Descent, ...]:
        return tuple(
            descent_of(plan.objective, plan.spec, plan.start(seed), replace(settings, seed=seed), fewest_steps)
            for seed in seeds
        )

    usual = plan.spec.lr
    if getattr(settings, "tune", False) and "lr" not in plan.spec.keys:
        usual = cache.call(best_rate, descents(seeds_from(settings.seed + limits.SEEDS, TUNING_SEEDS)), on_sample)
    shown, rate = descents(seeds_from(settings.seed, getattr(settings, "seeds", 1))), usual
    while True:  # if a default rate would ruin any seed, all get the lower one
        first, *others = (at_rate(descent, rate) for descent in shown)
        history = cache.call(sound_history, first, on_sample, thinning)
        if not others:
            return Made(history, [], usual)
        repeats = [Repeat.of(history, plan.on_test)]
        if repeats[0].lr == rate:
            repeats += cache.call(repeats_of, tuple(others), on_sample, plan.on_test, thinning)
        if (lowest := min(one.lr for one in repeats)) == rate:
            return Made(history, repeats, usual, len(set(shown)) > 1)
        rate = lowest


def make_runs(plans: Sequence[Plan], cache: Cache) -> list[Made]:
    rows, settings = plans[0].objective.rows, plans[0].settings
    cost = max(cost_of(plan.on_sample) for plan in plans)
    longest = max(plan.spec.steps_per_epoch(rows) for plan in plans)

    def thinning(spec: OptimizerSpec) -> Thinning:
        """On the step clock all runs keep the same steps, so that each picture shows them all at its step."""
        usual = Thinning.suited(cost, settings.frames, spec.steps_per_epoch(rows) if settings.epochs else longest)
        times = [time for time in settings.named_moments if not isinstance(time, str)]
        steps = {int(time) for time in times} | {spec.steps_within(time, rows) for time in times if settings.epochs}
        return replace(usual, also=tuple(sorted(step for step in steps if step > usual.dense)))

    return [_made(plan, thinning(plan.spec), 1 if len(plans) == 1 else 0, cache) for plan in plans]


def note_troubles(experiment: Experiment[Run], made: Sequence[Made], advice: str) -> None:
    for run, name, one, spec in zip(experiment.runs, experiment.names(Words("en")), made, experiment.specs):
        note_if_lowered(name, one.usual_lr, spec.lr)
        if run.diverged_at is not None:
            note(f"{name} diverged at step {run.diverged_at:,}. {advice}")
        elif run.steps[-1] == 0:
            note(f"{name} takes no step in {experiment.epochs:g} epochs; --steps compares by steps.")
    if experiment.repeats and not any(one.is_seeded for one in made):
        note("No run here shuffles rows or starts at random, so every seed gives the same; try --start random.")
    if getattr(experiment.variants[0].settings, "tune", False) and all("lr" in spec.keys for spec in experiment.specs):
        note("Every run has a learning rate of its own, so nothing is tuned.")
