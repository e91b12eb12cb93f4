"""Dragging a threshold in the live window."""

import numpy as np

from gdviz.draw.plot import Plot
from gdviz.panels.search_marks import SearchView

_REACH = 10  # pixels within which a threshold can be picked up


class Dragging:
    """The Pointer of one search's plot."""

    def __init__(self, view: SearchView, plot: Plot) -> None:
        self._view, self._plot, self._index = view, plot, 0

    def __call__(self, event: str, x: float, y: float, k: int) -> bool | dict[str, object]:
        view, plot, box = self._view, self._plot, self._plot.box
        thresholds, dragged = np.array(view.cuts(k)), view.page.dragged
        if event == "press":
            distance = np.abs(plot.across(thresholds).clip(box.left, box.right) - x)
            if not box.grown(_REACH).contains(x, y) or distance.min() > _REACH:
                return False
            self._index = int(distance.argmin())
        elif view.which not in dragged:
            return False
        elif event == "move":
            index, decimals = self._index, view.study.baselines.space.shown.decimals
            value = thresholds[index] = round(float(np.clip(plot.data_at(x, y)[0], *plot.x[:2])), decimals)
            # It pushes its neighbours along, so the thresholds stay in order.
            thresholds[:index] = thresholds[:index].clip(max=value)
            thresholds[index:] = thresholds[index:].clip(min=value)
        else:
            del dragged[view.which]
            return {"thresholds": view.study.baselines.written(thresholds), "thresholds_in": view.which + 1}
        dragged[view.which] = view.study.baselines.by_hand(thresholds)
        return True


def let_drag(view: SearchView, plot: Plot) -> None:
    view.page.pointers.append(Dragging(view, plot))
    view.page.hint = f"Drag {'the' if view.study.baselines.is_binary else 'a'} threshold to try your own."
