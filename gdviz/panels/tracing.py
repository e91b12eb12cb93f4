"""A curve with a point for each threshold between two classes, and the searches' places on it."""

from collections.abc import Callable, Sequence

import numpy as np

from gdviz.arrays import Array, evenly
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.plot import Plot, Scale, framed
from gdviz.draw.points import solid
from gdviz.errors import InputError
from gdviz.grading.study import Study
from gdviz.grading.tally import Counts
from gdviz.panels.search_marks import SearchView, all_searches
from gdviz.scene.timeline import Timeline

_POINTS = 250  # spread over the scores, and as many again over each class
_MOST_DOTS = 500
Place = Callable[[Array], Array]  # from thresholds to rows of (x, y) in data


def two_class_searches(page: Page, study: Study, timeline: Timeline, panel: str) -> list[SearchView]:
    if not study.baselines.is_binary:
        raise InputError(
            f"The {panel} panel is for two classes, not {study.baselines.grades}. Take it out of --panels."
        )
    return all_searches(page, study, timeline)


def traced_thresholds(study: Study) -> Array:
    """Enough of all the thresholds to draw a curve of them, with every one that a sweep stops at."""
    baselines, space = study.baselines, study.baselines.space
    at_scores = [scores[evenly(len(scores), _POINTS)] for scores in baselines.scores_by_grade]
    just_under = np.nextafter(np.concatenate(at_scores), -np.inf)
    swept = [trial.thresholds[0] for trial in study.runs[0]] if study.is_sweep else space.shown.steps(_POINTS)
    ends = [space.shown.low, space.shown.high]
    # With few rows the steps are there to be seen, and each needs both of its corners.
    corners = [just_under] if len(baselines.predictions.y) <= 2 * _POINTS else [just_under.min(keepdims=True)]
    return np.unique(np.concatenate([*at_scores, *corners, swept, ends, space.optimum, space.baseline]))


def draw_traced(views: Sequence[SearchView], plot: Plot, thresholds: Array, place: Place) -> Array:
    """The whole curve, faint, with its optimum and its baseline. Returns its points on the page.

    A sweep colours it as it goes, and any other search leaves a dot for each trial.
    """
    page, study, timeline = views[0].page, views[0].study, views[0].timeline
    theme, box, clip = page.theme, plot.box, plot.box.grown(2)

    def spots(some: Array) -> Array:
        return plot.at(place(some)).clip((box.left, box.top), (box.right, box.bottom))

    curve = plot.at(place(thresholds)).clip(-1e4, 1e4)
    page.line(curve, theme.tint(theme.rule, 0.7), 1.6, clip=clip)
    tried = [spots(np.array([trial.thresholds[0] for trial in run])) for run in study.runs]
    reached = np.maximum.accumulate([views[0].searched(k).thresholds[0] for k in range(len(timeline))])
    reached[np.isinf(timeline.times)] = np.inf  # on its way back, a sweep has seen them all
    baseline, optimum = plot.at(place(study.baselines.space.baseline)), spots(study.baselines.best.thresholds)

    def paint(pen: Pen, k: int) -> None:
        if study.is_sweep:
            pen.line(curve[: thresholds.searchsorted(reached[k], "right")], theme.accent, 2.2, clip=clip)
        else:
            for view, dots, at in zip(views, tried, timeline.heads):
                faint = Mark("o", 4.5, theme.tint(view.look[0], 0.55))
                pen.marks(dots[: at[k] + 1 : len(dots) // _MOST_DOTS + 1], faint)
        if clip.contains(*baseline[0]):
            pen.marks(baseline, Mark("o", 9, theme.page, theme.secondary, 1.4))
        for view in views:
            pen.marks(spots(np.array(view.cuts(k))), solid(*view.look, 12, theme.page, 1.2))
        pen.marks(optimum, solid(theme.exact, "^", 10, theme.page, 0.8))

    page.animate(paint)
    return curve


def draw_rates(
    views: Sequence[SearchView],
    heading: str,
    names: Sequence[str],
    rates: Callable[[Counts], Sequence[Array]],
    box: Box,
) -> None:
    """One rate against another."""
    page, study = views[0].page, views[0].study
    plot = framed(page, page.caption(box, heading).inset(top=4, right=12), Scale(0, 1), Scale(0, 1), names, grid=True)
    draw_traced(
        views, plot, traced_thresholds(study), lambda some: np.column_stack(rates(study.baselines.space.counts(some)))
    )
