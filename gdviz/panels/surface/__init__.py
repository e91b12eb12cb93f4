"""The loss over the parameters, with each run's path on it."""

import math
from collections.abc import Callable
from functools import partial
from itertools import takewhile

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.heading import draw_name
from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Mark
from gdviz.draw.plot import Scale, equal_scales
from gdviz.options.settings import LandscapeSettings, Modelled
from gdviz.panels.run_marks import run_entries, run_looks
from gdviz.panels.surface.contours import Locate, draw_contours
from gdviz.panels.surface.curve import draw_curve
from gdviz.panels.surface.relief import draw_relief
from gdviz.panels.surface.terrain import Terrain
from gdviz.panels.tiles import tile_shape
from gdviz.scene.slots import Slot, Span, first_that_fits
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment, Experiment, FunctionExperiment
from gdviz.solver.runs import Run
from gdviz.wording.words import Words


def _axis_names(experiment: Experiment[Run], say: Words, briefly: bool) -> list[str]:
    if isinstance(experiment, FunctionExperiment):
        return list(experiment.function.variables)
    if isinstance(experiment, DataExperiment) and experiment.answer is not None:
        return [say("The way to the answer"), say("Steepest across")]
    if not isinstance(experiment, DataExperiment) or experiment.parameter_plane.share is not None:
        return [say("Direction {n}", n=n) for n in (1, 2)]
    standardized = experiment.objective.model.terms.standardize
    if briefly:
        return [say("Slope"), say("Intercept")] if experiment.fits_numbers else ["w", "b"]
    if experiment.fits_numbers:
        return (
            [say("Slope, standardised"), say("Intercept, standardised")]
            if standardized
            else [say("Slope"), say("Intercept")]
        )
    if standardized:
        return [say("w, standardised"), say("b, standardised")]
    [feature] = experiment.plane.dataset.feature_names(say)
    return [say("w, the weight on {feature}", feature=feature), say("b, the bias")]


@np.errstate(all="ignore")
def _arrows(experiment: Experiment[Run], heads: list[Array]) -> list[Array]:
    """For each run and picture, the way down the loss of all the rows and the next step, on the plane."""
    objective, found = experiment.objective, []
    for run, at in zip(experiment.runs, heads):
        indices, back = np.unique(at, return_inverse=True)
        downhill = [-objective.gradient(params, np.arange(objective.rows)) for params in run.params[indices]]
        found.append((np.stack([downhill, run.next_moves(indices)], axis=1) @ experiment.parameter_plane.axes.T)[back])
    return found


def _draw_captions(page: Page, box: Box, experiment: Experiment[Run], arrows: bool) -> Box:
    """What ties the surface to the data beside it, and the key to the arrows. Returns the room between."""
    say, theme = page.say, page.theme
    if isinstance(experiment, DataExperiment) and experiment.has_network:
        box = page.caption(
            box, say("A slice of the loss"), say("the paths lie off it, at other losses"), say("paths lie off it")
        )
    elif "data" in page.shown and len(experiment.by_surface) == 1:
        tie = say("each point here is a boundary there")
        if experiment.fits_numbers:
            is_line = experiment.parameter_plane.share is None
            tie = say("each point here is a line there") if is_line else say("each point here is a fit there")
        box = page.caption(box, say("The parameters"), tie)
    if arrows:
        colour = run_looks(page, experiment)[0][0]
        entries = [Entry(say("downhill"), Mark(">", 10, theme.far)), Entry(say("next step"), Mark(">", 10, colour))]
        box, foot = box.split_bottom(LINE, 2)
        Legend(page, entries, foot.width).draw(foot)
    return box


def _draw_surface(
    page: Page, whole: Experiment[Run], timeline: Timeline, settings: Modelled, which: int, box: Box
) -> Locate:
    """One of the surfaces that the runs are on."""
    experiment, places = whole.by_surface[which]
    given, in_relief = settings.limits_for("surface"), isinstance(settings, LandscapeSettings) and settings.is_3d
    names = _axis_names(experiment, page.say, briefly=in_relief and min(box.width, box.height) < 500)
    x, y = (Scale(*(limits or usual)) for limits, usual in zip(given, experiment.usual_limits))
    if experiment.has_same_units and not in_relief:
        x, y = (Scale(*limits) if limits else wide for limits, wide in zip(given, equal_scales(page, box, x, y, names)))
    looks, view = [run_looks(page, whole)[i] for i in places], (x[:2], y[:2])
    before = experiment.earlier.surface(view).paths if experiment.earlier else ()
    terrain = Terrain(
        experiment.surface(view),
        names,
        looks,
        [timeline.positions[i] for i in places],
        page.say("best fit") if experiment.fits_numbers else page.say("minimum"),
        _arrows(experiment, [timeline.heads[i] for i in places]) if settings.arrows else (),
        [(path, looks[i][0]) for i, path in enumerate(before) if experiment.ghost_of(i)],
    )
    if isinstance(settings, LandscapeSettings) and in_relief:
        return draw_relief(page, box, terrain, settings.camera, settings.spin)
    return draw_contours(page, box, terrain)


def _surface_entry(page: Page, experiment: Experiment[Run], places: list[int]) -> Entry:
    """Its run's name or, for several runs, the words that their names end in."""
    first, *others = (run_entries(page, experiment)[i] for i in places)
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*(one.name.split()[::-1] for one in (first, *others))))
    name = " ".join(reversed([words[0] for words in shared])) or ", ".join(one.name for one in (first, *others))
    return Entry(name, Mark("o", 0, None)) if others else first


def _draw_surfaces(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Modelled, box: Box) -> Locate:
    box, count = _draw_captions(page, box, experiment, settings.arrows), len(experiment.by_surface)
    draw = partial(_draw_surface, page, experiment, timeline, settings)
    if count == 1:
        return draw(0, box)
    for which, cell in enumerate(box.grid(*tile_shape(count, box), 20, 8)[:count]):
        top, cell = cell.split_top(LINE, 4)
        draw_name(page, top, _surface_entry(page, experiment, experiment.by_surface[which][1]))
        draw(which, cell)
    return lambda x, y, k: None


def _draw(page: Page, experiment: Experiment[Run], draw: Callable[[Box], Locate], box: Box) -> None:
    locate = draw(box)

    def click(event: str, x: float, y: float, k: int) -> bool | dict[str, object]:
        if event != "release" or (point := locate(x, y, k)) is None:
            return False
        return {"start": [float(f"{number:.4g}") for number in experiment.start_at(np.array(point))]}

    is_network = isinstance(experiment, DataExperiment) and experiment.has_network
    if experiment.specs and len(experiment.by_surface) == 1 and not (is_network or experiment.varies("start")):
        page.pointers.append(click)
        page.hint = f"{page.hint} Click the surface to start from there.".strip()


def slot(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Modelled) -> Slot:
    if isinstance(experiment, FunctionExperiment) and experiment.is_curve:
        curves = partial(draw_curve, page, experiment, timeline, settings.limits_for("surface"))
        return Slot(partial(_draw, page, experiment, curves), Span(360, 4.7), Span(230, 5), "surface")
    draw = partial(_draw, page, experiment, partial(_draw_surfaces, page, experiment, timeline, settings))
    if (count := len(experiment.by_surface)) > 1:
        return first_that_fits(
            *(
                Slot(draw, Span(230 * across, 4.7), Span(210 * math.ceil(count / across), 4.6), "surface")
                for across in range(min(count, 4), 0, -1)
            )
        )
    return Slot(draw, Span(360, 4.7), Span(min(340, 0.45 * page.box.height), 4.6), "surface")
