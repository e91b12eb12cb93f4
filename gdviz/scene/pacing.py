"""Which steps or trials get a picture: the making of a Timeline."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from gdviz.arrays import Array
from gdviz.grading.study import Study
from gdviz.scene.directing import Direction, spread
from gdviz.scene.timeline import FPS, Timeline
from gdviz.solver.experiment import Experiment
from gdviz.solver.runs import Run
from gdviz.wording.numbers import brief, fixed
from gdviz.wording.words import Words

_BY_MOVEMENT = 0.7  # the rest of the frames are spread evenly
_MOST_WAITING, _OVERFITTING = 0.235, 0.5  # shares of the frames
_CLEAR_RISE = 1.1  # of the held-out loss, from its lowest to its end
_WAY_BACK = 0.16  # the share of the pictures that a sweep takes to cross all its range again
_KNOTS = 60
_STEPS_AFTER_DIVERGING = 10
_GLIDING_SECONDS, _LONGEST_GLIDE = 6.0, 0.6  # of a whole short run, and of one step


def _choose(
    times: Array,
    state: Callable[[int], Array],
    count: int,
    epoch: float = 0,
    cyclic: bool = False,
    wait: float = 0,
    turn: float | None = None,
) -> Array:
    """Indices of at most `count` of the rising `times`, most of them where `state(index)` moves most.

    `epoch` is an epoch's length on the same clock. Frames further apart than that go on epoch ends, since a
    model swings within an epoch and frames that caught it at random points would strobe. Unshuffled
    (`cyclic`) rows swing it so far that a long run is shown only at epoch ends.

    `wait` is when the last run takes its first step. At most a quarter of the frames come before that. `turn` is when
    overfitting sets in. A model then moves little, but what follows is the lesson, and gets its share.
    """
    waiting = int(times.searchsorted(wait - 1e-9))
    count = count if waiting < 2 or waiting == len(times) else min(count, max(4, int((len(times) - waiting) / 0.75)))
    if len(times) <= count:
        return np.arange(len(times))
    on_end = np.abs(times / epoch - np.round(times / epoch)) < 1e-9 if epoch else np.ones(len(times), bool)
    on_end[-1] = True
    allowed = on_end.copy() if cyclic and times[-1] >= epoch * count / 4 else np.ones(len(times), bool)
    # Movement is measured between a few knots, or noise would count as progress.
    pool = np.flatnonzero(on_end | (allowed & (times < 3 * epoch)) if times[-1] > 12 * epoch else allowed)
    knots = pool[spread(np.log(times[pool] + times[pool[1]]), _KNOTS)]
    moves = np.nan_to_num(np.abs(np.diff([state(int(i)) for i in knots], axis=0)).mean(axis=1))
    moved = np.concatenate([[0], np.cumsum(moves)]) / (moves.sum() or 1)
    along = _BY_MOVEMENT * np.interp(times, times[knots], moved) + (1 - _BY_MOVEMENT) * times / times[-1]
    if turn is not None and (turned := np.interp(turn, times, along)) > (1 - _OVERFITTING) * along[-1]:
        along = np.interp(along, [0, turned, along[-1]], [0, 1 - _OVERFITTING, 1])
    if 1 < waiting < len(times) - 1 and along[waiting] > _MOST_WAITING * along[-1]:
        along = np.interp(along, [0, along[waiting], along[-1]], [0, _MOST_WAITING, 1])
    while True:
        pool = np.flatnonzero(allowed)
        chosen = pool[spread(along[pool], count)]
        astray = np.flatnonzero((np.diff(times[chosen]) > epoch * (1 + 1e-9)) & ~on_end[chosen[1:]])
        if not len(astray):
            return chosen
        allowed[chosen[astray[0]] + 1 :] &= on_end[chosen[astray[0]] + 1 :]


def _last_shown(experiment: Experiment[Run], run: Run) -> float:
    """When a run's pictures stop: at the end of the clock, or soon after it has diverged.

    On a curve the runaway is the lesson, so it is shown for as long as it has numbers.
    """
    if run.diverged_at is None or (experiment.is_curve and run.history.blew_up_at is None):
        return experiment.end
    step = min(run.diverged_at + max(_STEPS_AFTER_DIVERGING, run.diverged_at // 4), run.history.blew_up_at or math.inf)
    return min(experiment.end, float(experiment.time_of(run, step)))


def _overfits_from(experiment: Experiment[Run]) -> float | None:
    """The earliest time after which a run's held-out loss clearly rises while its training loss falls."""
    turns = []
    for run in experiment.runs:
        if run.held_out_losses is not None and (best := run.best_index) and run.diverged_at is None:
            late = max(best, len(run.steps) - len(run.steps) // 10 - 1)
            has_risen = np.median(run.held_out_losses[late:]) > _CLEAR_RISE * run.held_out_losses[best]
            if has_risen and np.median(run.losses[late:]) < run.losses[best]:
                turns.append(float(experiment.time_of(run, run.steps[best])))
    return min(turns, default=None)


def training_timeline(experiment: Experiment[Run], direction: Direction, say: Words) -> Timeline:
    runs, end, descent = experiment.runs, experiment.end, experiment.runs[0].history.descent
    stops = [_last_shown(experiment, run) for run in runs]
    clocks = [
        clock[clock <= stop + 1e-9] for run, stop in zip(runs, stops) for clock in [experiment.time_of(run, run.steps)]
    ]
    times = np.unique(np.concatenate([*clocks, [max(stops)]]).round(10))
    heads = [(clock.searchsorted(times + 1e-9, side="right") - 1).clip(0) for clock in clocks]

    def state(i: int) -> Array:
        return np.concatenate([run.state(at[i]) for run, at in zip(runs, heads)])

    longest = max((spec.steps_per_epoch(experiment.rows) for spec in experiment.specs), default=1)
    epoch = 0 if longest == 1 else 1 if experiment.epochs else longest
    wait = max((clock[1] for clock in clocks if len(clock) > 1), default=0) if experiment.epochs else 0
    cyclic, turn = descent is not None and not descent.shuffle, _overfits_from(experiment)
    chosen = direction.chosen(times, partial(_choose, times, state, epoch=epoch, cyclic=cyclic, wait=wait, turn=turn))
    times = times[chosen]
    decimals = 0 if (times % 1 == 0).all() else 2 if end >= 0.5 else 4
    last = brief(round(end, max(2, decimals))) if experiment.epochs else end
    readings = [f"{time:.{decimals}f}/{last}" for time in times]
    if experiment.readings:
        readings = [experiment.readings[int(time)] for time in times]
    unit = "" if experiment.readings else say(experiment.unit)
    return Timeline(unit, readings, times, end, [at[chosen] for at in heads], shares=direction.shares(times))


def with_glides(timeline: Timeline, runs: Sequence[Run], direction: Direction) -> Timeline:
    """A run so short that each step has a picture gets more between them."""
    moves = len(timeline) - 1
    if not moves or any(np.diff(run.steps[at]).max() > 1 for run, at in zip(runs, timeline.heads)):
        return timeline
    glide, settings = (direction.most - 1) // moves, direction.settings
    if not settings.seconds:
        glide = min(glide, round((settings.fps or FPS) * min(_GLIDING_SECONDS / moves, _LONGEST_GLIDE)))
    return timeline.gliding(glide) if glide > 1 else timeline


def search_timeline(study: Study, direction: Direction, say: Words) -> Timeline:
    """A lone exact solver jumps from the baseline, which is trial 0. The user's thresholds get a last picture."""

    def state(i: int) -> Array:
        scores = np.array([study.trial(search, i + 1).best_score for search in range(len(study.runs))])
        return scores**4 if study.metric.sign > 0 else np.log1p(scores)  # so that late gains count

    automatic, spare = partial(_choose, np.arange(study.end), state), 0 if study.own is None else 1
    trials = np.array([0, 1]) if study.end == 1 else direction.chosen(np.arange(study.end) + 1, automatic, spare) + 1
    trials = trials if study.own is None else np.append(trials, trials[-1])
    heads = [trials.clip(1, len(run)) - 1 for run in study.runs]
    readings = [f"{trial}/{study.end}" for trial in trials]
    return Timeline(say("trial"), readings, trials, study.end, heads, shares=direction.shares(trials))


def sweep_timeline(study: Study, direction: Direction, say: Words) -> Timeline:
    """The clock is the threshold. It crosses the scores and then, beyond the clock's end, comes back to the optimum."""
    [run], shown = study.runs, study.baselines.space.shown
    values, best = np.array([trial.thresholds[0] for trial in run]), run[-1].best_trial - 1
    own = [] if study.own is None else study.own.thresholds.tolist()
    count = max(1, round(_WAY_BACK * direction.most * (1 - best / len(run))))
    out = direction.chosen(values, partial(spread, np.arange(len(run))), count + len(own))
    out = out[:1] if len(out) == 2 == direction.most else out
    share = np.arange(1, count + 1) / count
    back = np.unique(np.round(out[-1] + (best - out[-1]) * share**2 * (3 - 2 * share)).astype(int))[::-1]
    heads = np.concatenate([out, back, back[-1:].repeat(len(own))])
    times = np.append(values[out], np.full(len(heads) - len(out), np.inf))
    readings = [fixed(value, shown.decimals) for value in [*values[out], *values[back], *own]]
    start, end = min(shown.low, values[0]), max(shown.high, values[-1])
    shares = direction.shares(np.arange(len(heads)))
    return Timeline(say("threshold"), readings, times, end, [heads], start, shown.log, shares=shares)
