"""Default learning rates that do not ruin a run."""

from bisect import bisect_left
from dataclasses import replace
from functools import cache

from gdviz.report import note
from gdviz.solver.descent import Descent
from gdviz.solver.history import History, Thinning, history_of
from gdviz.solver.objective import Objective

ROUND_RATES = [float(f"{digit}e{power}") for power in range(3, -300, -1) for digit in (3, 1)]  # falling
_RUINOUS_RISE = 0.1  # of the loss at the start
_TRIAL_STEPS, _FEWEST_TRIAL_STEPS = 1_000, 20
_TRIAL_OPERATIONS = 30_000_000
_LONGEST_LOOK_AHEAD = 20_000


def at_rate(descent: Descent, rate: float) -> Descent:
    """The same run with another default learning rate."""
    return replace(descent, spec=replace(descent.spec, usual_lr=rate))


def is_ruined(run: History) -> bool:
    if run.descent and run.descent.objective.may_rise and not run.losses[0]:  # a perceptron from zero can only rise
        return run.blew_up_at is not None
    return run.late_loss > run.above_start(_RUINOUS_RISE)


def _trial(descent: Descent, on_sample: Objective) -> History:
    """The run or, if that is long or its steps are costly, the beginning of it."""
    cost = descent.spec.batch(descent.objective.rows) * len(descent.start)
    cost *= 1 if descent.spec.is_first_order else len(descent.start)
    steps = min(descent.steps, _TRIAL_STEPS, max(_FEWEST_TRIAL_STEPS, _TRIAL_OPERATIONS // cost))
    return history_of(replace(descent, steps=steps), on_sample)


def _lower_rate(descent: Descent, on_sample: Objective) -> float | None:
    """The highest round rate under the run's own at which a trial goes well; None if no rate helps."""
    rates = [rate for rate in ROUND_RATES if rate < descent.spec.lr]

    @cache
    def trial(index: int) -> History:
        return _trial(at_rate(descent, rates[index]), on_sample)

    # Raw polynomial terms can need a rate of 1e-80, so the search doubles its stride and then bisects.
    reach = 1
    while reach < len(rates) and is_ruined(trial(reach - 1)):
        reach *= 2
    first = bisect_left(range(min(reach, len(rates))), True, reach // 2, key=lambda i: not is_ruined(trial(i)))
    if first == len(rates):
        return None
    # A rate that is only just sound may still swing without learning, where the next one down learns.
    return rates[min(range(first, min(first + 2, len(rates))), key=lambda index: trial(index).late_loss)]


def sound_history(descent: Descent, on_sample: Objective, thinning: Thinning | None = None) -> History:
    """The run, with its default rate lowered if its late loss would be over a tenth above its start."""
    run = history_of(descent, on_sample, thinning)
    is_short = descent.spec.has_natural_rate and descent.objective.rows == 1 and descent.steps < _FEWEST_TRIAL_STEPS
    if is_short and not is_ruined(history_of(replace(descent, steps=_FEWEST_TRIAL_STEPS), on_sample)):
        return run  # on its way down a function, Newton's method often leaps up first
    while "lr" not in descent.spec.keys and is_ruined(run) and (rate := _lower_rate(descent, on_sample)):
        descent = at_rate(descent, rate)
        run = history_of(descent, on_sample, thinning)
    return run


def note_if_lowered(name: str, usual: float, used: float) -> None:
    if used < usual:
        note(
            f"The loss of {name} would rise at its default learning rate of {usual:g}, so that is lowered to {used:g}."
        )


def with_sound_rate(descent: Descent, on_sample: Objective) -> Descent:
    """The same choice of rate for a run that is made lazily, looking only a bounded way ahead."""
    if "lr" in descent.spec.keys or not is_ruined(_trial(descent, on_sample)):
        return descent
    ahead = sound_history(replace(descent, steps=min(descent.steps, _LONGEST_LOOK_AHEAD)), on_sample).descent
    assert ahead is not None
    note_if_lowered(descent.spec.caption, descent.spec.lr, ahead.spec.lr)
    return at_rate(descent, ahead.spec.lr)
