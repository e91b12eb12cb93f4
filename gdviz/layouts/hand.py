"""Dragging a threshold in the live window."""

import math

import numpy as np

from gdviz.draw.plot import Plot
from gdviz.grading.searches import Trial
from gdviz.grading.study import Contest

_REACH = 10  # pixels within which a threshold can be picked up


class Hand:
    """Stands between one search and its picture: while it holds a threshold, the picture shows its trial."""

    def __init__(self, contest: Contest, which: int) -> None:
        self._contest, self._which = contest, which
        self._index = 0
        self.held: Trial | None = None

    def trial(self, k: int) -> Trial:
        return self.held or self._contest.frames[k][self._which]

    def shows_own(self, k: int) -> bool:
        """Whether the panel shows the user's thresholds, and not its search's."""
        return self.held is not None or self._contest.shows_own(k, self._which)

    def best(self, k: int) -> tuple[float, ...]:
        return tuple(self.trial(k).best_thresholds.tolist())

    def tried(self, k: int) -> tuple[float, ...]:
        return tuple(self.trial(k).thresholds.tolist())

    def point(self, plot: Plot, event: str, x: float, y: float, k: int) -> bool | dict[str, str | int]:
        thresholds, box = self.trial(k).best_thresholds.copy(), plot.box
        if event == "press":
            distance = np.abs(plot.across(thresholds).clip(box.left, box.right) - x)
            if not box.grown(_REACH).contains(x, y) or distance.min() > _REACH:
                return False
            self._index = int(distance.argmin())
        elif not self.held:
            return False
        elif event == "move":
            index, decimals = self._index, 3 - math.floor(math.log10(plot.x.high - plot.x.low))
            value = thresholds[index] = round(float(np.clip(plot.data_at(x, y)[0], *plot.x[:2])), decimals)
            # It pushes its neighbours along, so the thresholds stay in order.
            thresholds[:index] = thresholds[:index].clip(max=value)
            thresholds[index:] = thresholds[index:].clip(min=value)
        else:
            self.held = None
            return {"thresholds": self._contest.standards.written(thresholds), "thresholds_in": self._which + 1}
        self.held = self._contest.by_hand(thresholds)
        return True
