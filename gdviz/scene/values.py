"""The values of a Scene of the user's own, and its clock."""

from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np

from gdviz.arrays import evenly
from gdviz.errors import InputError
from gdviz.scene.directing import Direction
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import brief
from gdviz.wording.words import Words


def _step_of(value: object) -> object:
    """The `step` of a frame, or of the first in a tuple of frames."""
    first = value[0] if type(value) in (tuple, list) and value else None  # type: ignore[index]
    return getattr(value, "step", getattr(first, "step", None))


class Values(NamedTuple):
    values: Sequence[object]
    clock: str | None
    readings: Sequence[object] | None

    def timeline(self, direction: Direction, say: Words) -> Timeline:
        """The clock shows `readings`, or else the values' own steps, or else counts the values."""
        count, steps = len(self.values), list(map(_step_of, self.values))
        if self.readings is not None and len(self.readings) != count:
            raise InputError(f"There are {len(self.readings):,} readings for {count:,} values. Give one for each.")
        stepped = self.readings is None and all(isinstance(step, Real) for step in steps)
        readings = steps if stepped else range(1, count + 1) if self.readings is None else self.readings
        texts = [brief(one, 6) if isinstance(one, float) else str(one) for one in readings]
        numbers = np.array([one for one in readings if isinstance(one, Real)], dtype=float)
        rising = len(numbers) == count and numbers[0] >= 0 and (np.diff(numbers) > 0).all()
        times = numbers if rising else np.arange(1, count + 1)
        shown = direction.chosen(times, partial(evenly, count))
        usual = say("step") if stepped else say("frame") if self.readings is None else ""
        written = [f"{texts[i]}/{texts[-1]}" if rising else texts[i] for i in shown]
        unit = usual if self.clock is None else self.clock
        return Timeline(unit, written, times[shown], times[-1], [shown], shares=direction.shares(times[shown]))
