"""What the scenes that train on a table share: their course, their panels and their summary."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from gdviz.layouts.problem import Problem
from gdviz.layouts.race import Course, Race
from gdviz.layouts.runs import Classifier, Linear, Run
from gdviz.layouts.view import View
from gdviz.panels import points
from gdviz.panels.banner import draw_banner
from gdviz.panels.curves import Curve
from gdviz.panels.legend import Entry
from gdviz.panels.regions import BOUNDARY_WIDTH, draw_chances, draw_regions
from gdviz.report import note
from gdviz.scene.numbers import significant
from gdviz.scene.pacing import Array
from gdviz.scene.page import Page
from gdviz.scene.pen import DASHED
from gdviz.scene.plot import Plot
from gdviz.scene.words import Words

_NEAR_GUESSING = 0.1  # of the way from always guessing the commonest class to being always right


def course_of(problem: Problem, start: Array) -> Course[Linear]:
    advice = "Try a smaller lr" + ("." if problem.standardize else ", or standardising.")
    return Course(problem.objective, problem.judge, start, partial(Linear, problem=problem), advice)


def note_if_guessing(problem: Problem, runs: Sequence[Linear]) -> None:
    y = problem.judge.y
    guessing = np.bincount(y).max() / len(y)
    finals = [run.metrics(np.array([-1])).accuracy[0] for run in runs if run.diverged_at is None]
    if finals and max(finals) < guessing + _NEAR_GUESSING * (1 - guessing):
        note(
            f"Accuracy ends at {max(finals):.1%}, and always guessing the commonest class gives {guessing:.1%}."
            f" Try --degree {problem.degree + 1}, more steps or other --features."
        )


def shows_batches(run: Classifier) -> bool:
    batch = run.trace.batches[-1]
    return 0 < len(batch) < run.view.dataset.rows == len(run.view.points)


def draw_decision(page: Page, plot: Plot, race: Race[Any], which: int, rings: bool = False) -> None:
    """One run's regions and boundary, under the rows of the data."""
    run, at, box, theme = race.runs[which], race.at[which], plot.box, page.theme
    view: View = run.view
    dataset = view.dataset

    def field_at(k: int) -> Any:
        return run.field(at[k])

    draw_regions(page, box, field_at, BOUNDARY_WIDTH if box.width > 260 else 1.8)
    if view.width == 1:
        draw_chances(page, plot, field_at)
    spots = plot.at(view.points)
    test = None if dataset.drawn_test is None else (plot.at(view.test_points), dataset.drawn_test.y)
    size = points.point_size(box, len(spots) + (len(test[1]) if test else 0))
    points.draw_points(page, spots, dataset.drawn.y, size, test)
    if view.width > 2:
        points.draw_marked(page, spots, lambda k: run.wrong(at[k]), points.cross(theme, size), box)
    if rings:
        points.draw_marked(page, spots, lambda k: run.trace.batches[at[k]], points.ring(theme, size + 9), box)
    if run.diverged_at is not None:
        draw_banner(page, box, diverged_phrases(run, page.say), race.lost(run).tolist())


def diverged_phrases(run: Run, say: Words) -> list[str]:
    return [say("diverged at step {n}", n=run.diverged_at), say("diverged: {n}", n=run.diverged_at), say("diverged")]


def mark_entries(page: Page, view: View, rings: bool = False) -> list[Entry]:
    """The key to the marks that are no class."""
    theme, say = page.theme, page.say
    entries = [Entry(say("this step’s batch"), points.ring(theme, 15))] * rings
    entries += [Entry(say("held out"), points.hollow(theme, theme.secondary, "o", 11))] * bool(view.dataset.test)
    return entries + [Entry(say("wrong"), points.cross(theme))] * (view.width > 2)


def run_entries(page: Page, names: Sequence[str]) -> list[Entry]:
    looks = map(page.theme.run_look, range(len(names)))
    return [Entry(name, points.solid(colour, shape, 12), colour) for name, (colour, shape) in zip(names, looks)]


def race_curves(page: Page, race: Race[Any], names: Sequence[str], room: float) -> list[Curve]:
    """A named loss curve for each run, and a dashed one for its held-out rows."""
    curves = []
    names = page.fit_all(names, page.small._replace(bold=True), room)
    for which, (run, at, name) in enumerate(zip(race.runs, race.at, names)):
        colour, shape = page.theme.run_look(which)
        style = page.coloured(colour, bold=True)
        curves.append(Curve(*race.curve(which, run.losses), colour, shape, [name] * len(at), style))
        if getattr(run, "test_losses", None) is not None:
            curves.append(Curve(*race.curve(which, run.test_losses), colour, "", dashes=DASHED))
    return curves


def loss_details(say: Words, view: View | None, l2: float = 0.0) -> list[str]:
    """Wordings for the loss panel's heading, longest first."""
    if view is None:
        return []
    name = say("cross-entropy") + " + L2" * bool(l2)
    return [f"{name}, {say('dashed: held out')}", say("dashed: held out")] if view.dataset.test else [name]


def race_alt(race: Race[Any], names: Sequence[str], title: str, say: Words) -> str:
    ends = [
        f"{name} {say('diverged') if run.diverged_at is not None else significant(run.outcome()['loss'])}"
        for run, name in zip(race.runs, names)
    ]
    return say("{title}. Final loss: {ends}.", title=title, ends=", ".join(ends))
