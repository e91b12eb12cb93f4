"""A network's neurons, each as a small picture of its output over the plane, and the weights between them."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from matplotlib.colors import to_rgba_array

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Mark, Pen, joined
from gdviz.options.settings import Look
from gdviz.panels.data.zones import LEVELS, log_odds
from gdviz.panels.neurons import network_run, params_at, sample_positions
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.losses import per_class
from gdviz.solver.runs import ModelRun

_MOST_SHOWN = 8  # neurons of a layer
_LARGEST, _SMALLEST, _GAP = 48, 22, 9  # a neuron's side, and the least room between two, in pixels
_MOST_SAMPLES = 64  # across a neuron
_BANDS = np.array([-0.6, -0.15, 0.15, 0.6])  # of a neuron's largest output
_LEAST_SHARE = 0.4  # of its layer's largest, so that a weak neuron looks faint
_WIDTHS = (0.6, 1.0, 1.5, 2.2, 3.2)  # of a weight's line, as its size goes from nothing to the layer's largest
_ALONG = np.linspace(0, 1, 15)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _colours(page: Page) -> tuple[str, str]:
    """For what is negative, and for what is positive."""
    return page.theme.exact, page.theme.accent


def _places(box: Box, sizes: Sequence[int], left_room: float) -> list[list[Box]]:
    """For each layer, a square for each neuron that is shown."""
    most = max(1, min(_MOST_SHOWN, int((box.height + _GAP) // (_SMALLEST + _GAP))))
    counts, width = [min(size, most) for size in sizes], box.width - left_room
    side = max(8, int(min(_LARGEST, (box.height + _GAP) / max(counts) - _GAP, 0.45 * width / len(sizes))))
    lefts, places = np.linspace(box.left + left_room, box.right - side - 1, len(sizes)).round(), []
    for left, count in zip(lefts.tolist(), counts):
        pitch = int(min((box.height - side) / max(1, count - 1), 1.7 * side))
        top = round(box.middle - (side + pitch * (count - 1)) / 2)
        places.append([Box(left, top + i * pitch, left + side, top + i * pitch + side) for i in range(count)])
    return places


def _links(sources: Sequence[Box], targets: Sequence[Box]) -> Array:
    """A (targets, sources, points, 2) curve for each weight, ending in a break."""
    across = sources[0].right + 1 + (targets[0].left - sources[0].right - 2) * (1.5 - 1.5 * _ALONG + _ALONG**2) * _ALONG
    starts, ends = (np.array([box.middle for box in boxes]) for boxes in (sources, targets))
    down = starts[None, :, None] + (ends[:, None] - starts)[..., None] * _ALONG**2 * (3 - 2 * _ALONG)
    curves = np.stack(np.broadcast_arrays(across, down), axis=-1)
    return np.pad(curves, ((0, 0), (0, 0), (0, 1), (0, 0)), constant_values=np.nan)


def _draw_weights(page: Page, run: ModelRun, positions: Array, places: list[list[Box]]) -> None:
    """A line's width is its weight's share of the largest that its layer has in the whole run."""
    model, links = run.problem.model, [_links(*pair) for pair in pairwise(places)]

    def shown(position: float) -> list[Array]:
        layers = model.layers(params_at(run, position))
        return [w[: len(curves), : curves.shape[1]] for (w, _), curves in zip(layers, links)]

    largest = np.max([[np.abs(w).max() for w in shown(at)] for at in sample_positions(run, positions, 12)], axis=0)
    curves = np.concatenate([one.reshape(-1, *one.shape[2:]) for one in links])
    colours = [page.theme.tint(colour, 0.6) for colour in _colours(page)]
    thickness = min(1, places[0][0].width / 36)

    def paint(pen: Pen, k: int) -> None:
        shares = np.concatenate([w.ravel() / (most or 1) for w, most in zip(shown(positions[k]), largest)])
        grades = np.minimum(np.abs(shares) * len(_WIDTHS), len(_WIDTHS) - 1).astype(int)
        for grade, width in enumerate(_WIDTHS):
            for colour, chosen in zip(colours, (shares < 0, shares > 0)):
                pen.line(curves[chosen & (grades == grade)].reshape(-1, 2), colour, width * thickness)

    page.animate(paint)


def _palette(colours: Sequence[str]) -> Array:
    """Each colour's four bytes as one number."""
    return (255 * to_rgba_array(colours)).round().astype(np.uint8).view(np.uint32).ravel()


def _outputs(run: ModelRun, params: Array, X: Array, places: list[list[Box]]) -> list[Array]:
    """For each layer, the (neurons, rows) outputs of those that are shown; the last layer's are the scores."""
    layers = [X[:, :-1].T, *run.problem.model.outputs_by_layer(params, X)]
    return [np.nan_to_num(layer[: len(boxes)]) for layer, boxes in zip(layers[:-1], places)] + layers[-1:]


def _draw_maps(page: Page, run: ModelRun, positions: Array, places: list[list[Box]]) -> None:
    """Each neuron's output over the plane, in five shades. The last layer's are in the colours of the classes."""
    theme, plane, side = page.theme, run.plane, min(_MOST_SAMPLES, round(places[0][0].width * page.scale))
    X = np.asfortranarray(run.problem.terms(plane.sheet((side, side))))
    negative, positive = _colours(page)
    shades = [(negative, 0.6), (negative, 0.28), (theme.card, 1), (positive, 0.28), (positive, 0.6)]
    signed = _palette([theme.tint(*shade) for shade in shades])
    by_class = [
        _palette([theme.tint(theme.class_look(i)[0], tint) for tint in theme.tints]) for i in range(plane.classes)
    ]

    def shaded(values: Array, least_share: float = _LEAST_SHARE) -> Array:
        largest = np.abs(values).max(axis=1, keepdims=True)
        return signed[_BANDS.searchsorted(values / largest.clip(max(least_share * largest.max(), 1e-300)))]

    def classes(scores: Array) -> Array:
        odds = log_odds(per_class(np.nan_to_num(scores).clip(-1e6, 1e6)))
        bands = np.searchsorted(LEVELS, odds) if run.margin is None else np.full(odds.shape, 2)
        won = np.array([palette[band] for palette, band in zip(by_class, bands)])
        if len(places[-1]) == 1:
            return np.where(odds[1] > 0, won[1], won[0])[None]
        return np.where(odds == odds.max(axis=0), won, signed[2])

    def paint_layer(pen: Pen, boxes: list[Box], colours: Array) -> None:
        for box, pixels in zip(boxes, colours):
            pen.image(box, pixels.view(np.uint8).reshape(side, side, 4))

    @np.errstate(all="ignore")
    def paint(pen: Pen, k: int) -> None:
        _, *hidden, scores = _outputs(run, params_at(run, positions[k]), X, places)
        last = classes(scores) if plane.classes else shaded(np.nan_to_num(scores - scores.mean()))
        for boxes, colours in zip(places[1:], [*map(shaded, hidden), last]):
            paint_layer(pen, boxes, np.ascontiguousarray(colours))

    inputs = X[:, : len(places[0])].T
    paint_layer(
        page, places[0], np.ascontiguousarray(shaded(inputs - inputs.mean(axis=1, keepdims=True), least_share=0))
    )
    page.animate(paint)


def _draw_graphs(page: Page, run: ModelRun, positions: Array, places: list[list[Box]]) -> None:
    """Over one feature, each neuron's output as a curve. A layer's curves share a scale with 0 in the middle."""
    X = run.problem.terms(run.plane.sheet((1, 48)))
    for box in (box for boxes in places for box in boxes):
        page.fill(box.corners, page.theme.card)
        page.line([(box.left, box.middle), (box.right, box.middle)], page.theme.rule, 1)

    @np.errstate(all="ignore")
    def paint(pen: Pen, k: int) -> None:
        layers, curves = _outputs(run, params_at(run, positions[k]), X, places), []
        if not run.problem.terms.standardize:  # raw inputs and numbers are far from 0
            layers[0], layers[-1] = (layers[end] - layers[end].mean(axis=1, keepdims=True) for end in (0, -1))
        for boxes, values in zip(places, layers):
            heights = np.nan_to_num(values / np.abs(values).max())
            for box, height in zip(boxes, heights):
                across = np.linspace(box.left, box.right, len(height))
                curves.append(np.column_stack([across, box.middle - height * (box.height / 2 - 3)]))
        pen.line(joined(curves), page.theme.ink, 1.5)

    page.animate(paint)


def _input_names(run: ModelRun) -> list[str]:
    """x₁, x₂ and so on, and for polynomial terms their products."""
    width = run.plane.width
    symbols = [f"x{i + 1}".translate(_SUBSCRIPTS) if width > 1 else "x" for i in range(width)]
    powers = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", "^ ")
    return [name.translate(powers) for name in run.problem.terms.names(symbols)]


def _draw(page: Page, run: ModelRun, timeline: Timeline, box: Box) -> None:
    say, theme, sizes, is_curve = page.say, page.theme, run.problem.model.sizes, run.plane.width == 1
    details = [say("each one’s output along x") if is_curve else say("each one’s output over the plane")]
    inner, foot = box.inset(top=30).split_bottom(LINE, 4)
    names = _input_names(run)[:_MOST_SHOWN]
    left_room = page.width(names, page.small) + 6
    places = _places(inner, sizes, left_room)
    if is_cut := any(len(boxes) < size for boxes, size in zip(places, sizes)):
        places = _places(inner.inset(bottom=LINE), sizes, left_room)
        counts = [(len(boxes), size) for boxes, size in zip(places, sizes)]
        shown, every = map(sum, zip(*counts[1:]))
        some = say("{shown} of {n} shown", shown=shown, n=every) if shown < every else say("some inputs shown")
        details = [f"{some}; {details[0]}", some]
    page.caption(box, say("The neurons"), *details)
    negative, positive = (Mark("_", 15, None, theme.tint(colour, 0.6), 3) for colour in _colours(page))
    Legend(page, [Entry(say("positive"), positive), Entry(say("negative"), negative)], foot.width).draw(foot)
    for name, place in zip(names, places[0]):
        page.text(place.left - 6, place.middle, name, page.small, "right")
    pitch = places[1][0].left - places[0][0].left
    for boxes, size in zip(places, sizes) if is_cut else ():
        if len(boxes) < size:
            wordings = [say("{shown} of {n}", shown=len(boxes), n=size), f"{len(boxes)}/{size}", "⋮"]
            room = min(pitch - 8, 2 * (box.right - boxes[0].center), 2 * (boxes[0].center - box.left))
            text = page.first_fitting(wordings, page.small, room)
            page.text(boxes[0].center, boxes[-1].bottom + 13, text, page.small, "center")
    frames = [box.inset(-1, -1) for boxes in places for box in boxes]
    page.line(joined([*frame.corners, frame.corners[0]] for frame in frames), theme.rule, 1)
    _draw_weights(page, run, timeline.positions[0], places)
    (_draw_graphs if is_curve else _draw_maps)(page, run, timeline.positions[0], places)


def slot(page: Page, experiment: object, timeline: Timeline, settings: Look) -> Slot:
    run = network_run(experiment, "network", fewest_layers=1)
    width = Span(max(200, 30 + 36 * len(run.problem.model.sizes)), 5)
    return Slot(partial(_draw, page, run, timeline), width, Span(200, 4), "network")
