"""The loss of one run or several, against the clock."""

from collections.abc import Sequence

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.curves import Curve, draw_curves, label_room
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED
from gdviz.draw.plot import Scale, framed
from gdviz.wording.numbers import significant

_HIGHEST = 2.5  # times the start; a run that goes above leaves the panel and spoils it for nobody
_DEEPEST = 1e-7  # of the start, on a log scale


def _scale(curves: Sequence[Curve], floor: float | None, log: bool) -> Scale:
    # A log scale cannot reach a minimum of 0.
    values = np.concatenate([curve.y for curve in curves] + [[floor] if floor else []])
    values = values[np.isfinite(values)]
    start = float(curves[0].y[0])
    high = min(values.max(), start + (_HIGHEST - 1) * (abs(start) or 1))
    low = max(values.min(), start - 1e6 * (abs(start) or 1))
    if log and low >= 0 and high > 3 * low:
        low = max(low, high * _DEEPEST)
        return Scale(low * (low / high) ** 0.03, high * (high / low) ** 0.04, log=True)
    padded = Scale.around([low, high], 0.04)
    return padded._replace(low=0) if low >= 0 and not log else padded


def draw_loss(
    page: Page,
    box: Box,
    curves: Sequence[Curve],
    end: float,
    details: Sequence[str],
    clock: str = "",
    floor: float | None = None,
    log: bool = False,
) -> None:
    """`details` are wordings for the heading, longest first; `floor` is the true minimum."""
    say = page.say
    scale = _scale(curves, floor, log)
    if scale.log:
        details = [say("{loss}, log scale", loss=detail) for detail in details] + [say("log scale")]
    box = page.caption(box, say("Loss"), *details).inset(top=4)
    marked = floor is not None and floor >= scale.low
    if marked:  # room for its label under the line
        scale = scale._replace(low=scale.value(-26 / max(60, box.height - 75)))
    spare = label_room(page, curves)
    if spare > 0.45 * box.width:
        curves, spare = [curve._replace(labels=()) for curve in curves], 8
    plot = framed(
        page, box, Scale(0, end, whole=end >= 4), scale, (clock * (box.height > 170), ""), grid=True, spare=spare
    )
    lowest_label = None
    if floor is not None and marked:
        y = float(plot.down(floor))
        page.line([(plot.box.left, y), (plot.box.right, y)], page.theme.secondary, 1.2, DASHED)
        wordings = [say("minimum {loss}", loss=significant(floor)), significant(floor)]
        label = page.first_fitting(wordings, page.small, plot.box.width - 4)
        page.text(plot.box.left + 4, y + 13, label, page.small._replace(halo=page.theme.page))
        lowest_label = y - 5
    draw_curves(page, plot, curves, lowest_label)
