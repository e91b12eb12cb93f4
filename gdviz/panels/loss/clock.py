"""The loss panel's axis of time."""

import re
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np

from gdviz.draw.plot import Scale
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import Experiment
from gdviz.solver.runs import Run
from gdviz.wording.words import Words

_EARLY, _NEARLY_ALL = 0.04, 0.75  # of the clock, and of the fall in the loss
_FEWEST_STEPS = 500


def _is_early(experiment: Experiment[Run], run: Run, end: float) -> bool:
    """Whether nearly all of a run's fall would be one upright line."""
    early = run.losses[experiment.time_of(run, run.steps) <= _EARLY * end]
    late = early[len(early) * 3 // 4 :]
    return bool(run.losses[0] - np.median(late) > _NEARLY_ALL * (run.losses[0] - run.losses.min()))


def _without_common_words(readings: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """An axis's name and its labels: `k`, `1` and `3` for `k = 1` and `k = 3`."""
    common = re.sub("[^ =]*$", "", commonprefix(readings))  # noqa: RUF071
    return common.rstrip(" ="), tuple(text.removeprefix(common) for text in readings)


def clock_axis(experiment: Experiment[Run], timeline: Timeline, pace: str, say: Words) -> tuple[str, Scale]:
    """Its name and its scale. On a logarithmic one, the start stands at half the time of the first step."""
    end = (timeline.end if timeline.is_live or experiment.first else timeline.times[-1]) or 1
    if experiment.readings:
        name, labels = _without_common_words(experiment.readings)
        return name, Scale(0, end, whole=True, names=labels)
    name, viewed = say("Epochs") if experiment.epochs else say("Steps"), experiment.first or experiment
    runs = [run for run in viewed.runs if len(run.steps) > 1 and run.diverged_at is None]
    is_long = max((run.steps[-1] for run in runs), default=0) >= _FEWEST_STEPS
    is_early = pace == "auto" and is_long and all(_is_early(viewed, run, end) for run in runs)
    first = min((float(viewed.time_of(run, run.steps[1])) for run in runs), default=end)
    if (is_early or pace == "log") and end >= 4 * first and not timeline.is_live:
        return say("{clock}, log scale", clock=name), Scale(first / 2, end, log=True, least=first)
    return name, Scale(0, end, whole=end >= 4 or not experiment.epochs)
