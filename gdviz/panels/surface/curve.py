"""A function of one variable: for each run, a point on the curve with its tangent, its hops and its next move."""

import math
from collections.abc import Sequence

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.arrows import arrow
from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Entry
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import DASHED, DOTTED, Mark, Pen, joined
from gdviz.draw.plot import Plot, Scale
from gdviz.draw.points import solid
from gdviz.options.settings import Limits
from gdviz.panels.run_marks import GHOST_TINT, run_entries
from gdviz.panels.surface.contours import Locate
from gdviz.panels.tiles import tiled
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import FunctionExperiment
from gdviz.solver.functions import Function
from gdviz.solver.hops import Hop, hops_of
from gdviz.solver.naming import rate_phrase, tight
from gdviz.solver.optimizers.second_order import Newton
from gdviz.solver.surface import LossSurface
from gdviz.wording.numbers import fixed, significant

_TANGENT = 40  # pixels on each side of the point
_ARC = np.linspace(0, 1, 17)
_FIRST_HOPS = _LATEST_HOPS = 30  # a longer run shows no others
_SHORTER = {
    "lands where there is no curve": "off the curve",
    "rests at the bottom": "at the bottom",
    "nearly at the bottom": "nearly there",
    "stands on level ground": "level ground",
    "stuck in a local minimum": "stuck",
    "overshoots, lands no lower": "overshoots",
    "overshoots, lands higher": "lands higher",
    "overshoots, lands lower": "overshoots",
}
_MOST_EXPLAINED_STEPS = 100  # beyond, the words would change too fast to read


def _height_scale(surface: LossSurface) -> Scale:
    """From under the lowest point, where the arrow goes, to no more than a few times the start's height above it."""
    start = max(path[0, 1] for path in surface.paths)
    heights = np.append(surface.heights[np.isfinite(surface.heights)], start)
    low, high = heights.min(), heights.max()
    usual_low, usual_high = np.quantile(heights, [0.05, 0.6])
    low = min(start, max(low, usual_low - 3 * (usual_high - usual_low)))  # a pole cannot flatten the rest
    top = min(high, max(low + 2.8 * (start - low), usual_high))
    span = top - low or abs(low) or 1.0
    return Scale(low - 0.16 * span, max(low + span, start + 0.08 * span))


def _near(plot: Plot, points: Array) -> Array:
    """Points on the page, with runaways brought near enough to draw."""
    return plot.at(points).clip(-1e4, 1e4)


def _draw_function(page: Page, plot: Plot, surface: LossSurface) -> None:
    theme, box = page.theme, plot.box
    curve = _near(plot, np.column_stack([np.linspace(*surface.limits[0], len(surface.heights)), surface.heights]))
    under = np.vstack([np.nan_to_num(curve, nan=box.bottom), box.corners[2:]])
    curve[1:][np.abs(np.diff(curve[:, 1].clip(box.top, box.bottom))) >= box.height] = np.nan  # across a pole
    page.fill(under, theme.tint(theme.surface, 0.13), box)
    page.line(curve, theme.surface, 2, clip=box)
    page.marks(plot.at(surface.minima[surface.are_lowest]), solid(theme.ink, "*", 11), box)
    page.marks(plot.at(surface.minima[~surface.are_lowest]), solid(theme.page, "*", 10, theme.ink), box)


def _arcs(spots: Array, shares: Array) -> Array:
    """For each step, the points at these shares of a hop from its place to the next."""
    moves = np.diff(spots, axis=0)[:, None]
    upward = moves[..., ::-1] * (1, -1) * np.sign(moves[..., :1])  # at right angles to the move, and as long
    bulge = np.minimum(0.2, 16 / np.hypot(moves[..., :1], moves[..., 1:]).clip(1))
    return spots[:-1, None] + shares[:, None] * moves + 4 * (shares * (1 - shares))[:, None] * bulge * upward


def _draw_run(page: Page, plot: Plot, path: Array, positions: Array, hops: dict[int, Hop], entry: Entry) -> None:
    theme, box, spots = page.theme, plot.box, _near(plot, path)
    colour, floor = entry.colour or theme.ink, box.bottom - 13
    faint, arcs = theme.tint(colour, 0.5), _arcs(spots, _ARC)
    inner, gone_style = box.grown(-7), page.coloured(colour, bold=True)._replace(halo=theme.page)
    gone = page.first_fitting([page.say("off the chart")], gone_style, box.width - 8)

    def paint(pen: Pen, k: int) -> None:
        index, share = int(positions[k]), positions[k] % 1
        hop, here = hops[index], spots[index]
        past = np.union1d(np.arange(min(index, _FIRST_HOPS)), np.arange(max(0, index - _LATEST_HOPS), index))
        flown = _arcs(spots[index : index + 2], share * _ARC) if share else [here[None]]
        pen.line(joined([*arcs[past], *flown]), faint, 1.3, clip=box)
        pen.marks(spots[np.append(past, index) if share else past], Mark("o", 7, faint), box)
        if box.contains(*here) and np.isfinite(hop.slope):
            along = np.array(
                [box.width / (plot.x.high - plot.x.low), -hop.slope * box.height / (plot.y.high - plot.y.low)]
            )
            along *= _TANGENT / np.hypot(*along)
            pen.line([here, (here[0], floor)], theme.rule, 1, DOTTED, box)
            pen.line([here - along, here + along], theme.far, 2.8, clip=box)
        tail, tip = (np.array([plot.across(x), floor]).clip(inner[:2], inner[2:]) for x in (hop.x, hop.x + hop.move))
        if abs(tip[0] - tail[0]) > 0.3:
            pen.line(arrow(tail, tip), colour, 2, clip=box)
        head = flown[0][-1] if np.isfinite(flown[0]).all() else here
        if box.contains(*head):
            pen.marks([head], entry.mark._replace(size=1.25 * entry.mark.size, edge=theme.page, edge_width=1.2))
        else:  # it points to where the run has gone
            way = "^" if head[1] < box.top else "v" if head[1] > box.bottom else "<" if head[0] < box.left else ">"
            pen.marks([head.clip(inner[:2], inner[2:])], Mark(way, 11, theme.page, colour, 1.8))
        if not box.contains(*here):
            pen.text(box.center, box.top + 14, gone, gone_style, "center")

    page.animate(paint)


def _draw_ghost(page: Page, plot: Plot, path: Array, entry: Entry) -> None:
    spots, faint = _near(plot, path[: _FIRST_HOPS + 1]), page.theme.tint(entry.colour or page.theme.ink, GHOST_TINT)
    page.line(joined(_arcs(spots, _ARC)), faint, 1.2, DOTTED, plot.box)
    page.marks(spots, Mark("o", 6, None, faint, 1.2), plot.box)


def _draw_parabolas(page: Page, plot: Plot, function: Function, hops: Sequence[Hop], entry: Entry) -> None:
    """In each picture, the parabola with the curve's height, slope and curvature, and a mark where it is level."""
    colour, across = entry.colour or page.theme.ink, np.linspace(plot.x.low, plot.x.high, 120)

    @np.errstate(all="ignore")
    def paint(pen: Pen, k: int) -> None:
        x, slope = hops[k].x, hops[k].slope
        height, curvature = function.value(np.array([x])), function.hessian(np.array([x]))[0, 0]
        places = np.append(across, x - slope / curvature)
        points = _near(plot, np.column_stack([places, height + (places - x) * (slope + curvature * (places - x) / 2)]))
        pen.line(points[:-1], colour, 1.5, DASHED, plot.box)
        pen.marks(points[-1:], Mark("o", 8, page.theme.page, colour, 1.5), plot.box)

    page.animate(paint)


def _written(values: Sequence[float], width: float, sign: str = "") -> list[str]:
    """With the decimals that a view of this width can show."""
    decimals = max(2 if width < 30 else 1, 2 - math.floor(math.log10(width)))
    texts = [fixed(value, decimals) if decimals < 6 and abs(value) < 1e3 else significant(value) for value in values]
    return [sign + text if text[0].isdigit() and text.strip("0.") else text for text in texts]


def _draw_words(
    page: Page, box: Box, plot: Plot, variable: str, entry: Entry, hops: Sequence[Hop], explain: bool
) -> None:
    """The name and the place; then, as far as there are lines, the slope with the move, and what comes of it."""
    say, width = page.say, plot.x.high - plot.x.low
    draw_heading(
        page,
        box._replace(bottom=box.top + LINE),
        entry,
        Value.of(variable, _written([hop.x for hop in hops], width)),
        [],
    )
    slopes = _written([hop.slope for hop in hops], (plot.y.high - plot.y.low) / width)
    moves = _written([hop.move for hop in hops], width, "+")
    amber, own = (page.coloured(colour) for colour in (page.theme.far, entry.colour or page.theme.ink))
    lines = [box.top + 10 + LINE * line for line in range(1, int(box.height // LINE))]
    numbers = page.width(slopes, page.digits) + page.width(moves, page.digits) + 22
    wordings = [(say("slope"), say("next move")), (say("slope"), say("move")), ("", say("move"))]
    fitting = [names for names in wordings[:2] if sum(page.width(name, own) for name in names) + numbers <= box.width]
    slope, move = (fitting or wordings)[0 if fitting else -1]
    if lines and (len(lines) > 1 or not explain):
        y, left = lines.pop(0), box.left + page.width(slope, amber) + 6
        right = box.right - page.width(moves, page.digits) - 6
        page.text(box.left, y, slope, amber)
        page.text(right, y, page.first_fitting([move], own, right - box.left), own, "right")
        page.animate(
            lambda brush, k: brush.text(left, y, slope and slopes[k], page.digits._replace(colour=amber.colour))
        )
        page.animate(
            lambda brush, k: brush.text(box.right, y, moves[k], page.digits._replace(colour=own.colour), "right")
        )
    if lines and explain:
        fitted = {
            outcome: page.first_fitting([say(outcome), say(_SHORTER.get(outcome, outcome))], page.small, box.width)
            for outcome in {hop.outcome for hop in hops}
        }
        page.animate(lambda brush, k: brush.text(box.left, lines[0], fitted[hops[k].outcome], page.small))


def draw_curve(
    page: Page, experiment: FunctionExperiment, timeline: Timeline, limits: tuple[Limits, Limits], box: Box
) -> Locate:
    function, say, plots = experiment.function, page.say, []
    surface = experiment.surface((across := limits[0] or experiment.usual_limits[0],))
    scales = (
        Scale(*across),
        Scale(*limits[1]) if limits[1] else _height_scale((experiment.first or experiment).surface((across,))),
    )
    explain = experiment.end <= _MOST_EXPLAINED_STEPS
    rates = [tight(rate_phrase(spec, say)) for spec in experiment.specs]
    names = [name if rate in name else f"{name} {rate}" for name, rate in zip(experiment.names(say), rates)]
    is_one_rate = experiment.varies("start") and len(set(rates)) == 1  # the subtitle gives it
    entries = run_entries(page, experiment, names if box.width / len(names) > 280 and not is_one_rate else None)
    for which, (top, plot) in enumerate(tiled(page, box, len(names), scales, ("", ""), 2 + explain)):
        at = timeline.heads[which]
        hops = hops_of(function, experiment.runs[which], at, surface)
        _draw_function(page, plot, surface)
        if experiment.earlier and experiment.ghost_of(which):
            _draw_ghost(page, plot, experiment.earlier.surface((across,)).paths[which], entries[which])
        if isinstance(experiment.specs[which].optimizer, Newton):
            _draw_parabolas(page, plot, function, [hops[index] for index in at], entries[which])
        _draw_run(page, plot, surface.paths[which], timeline.positions[which], hops, entries[which])
        _draw_words(page, top, plot, function.variables[0], entries[which], [hops[index] for index in at], explain)
        plots.append(plot)
    return lambda x, y, k: next((plot.data_at(x, y)[:1] for plot in plots if plot.box.contains(x, y)), None)
