"""A run's decision plot and its key, as `boundary`, `compare` and `replay` draw them."""

from typing import Any

import numpy as np

from gdviz.draw import points
from gdviz.draw.banner import draw_banner
from gdviz.draw.legend import Entry
from gdviz.draw.page import Page
from gdviz.draw.plot import Plot
from gdviz.layouts.race import Race
from gdviz.panels.data.regions import BOUNDARY_WIDTH, draw_probabilities, draw_regions
from gdviz.solver.projection import View
from gdviz.solver.runs import Classifier, Run
from gdviz.wording.words import Words


def shows_batches(run: Classifier) -> bool:
    batch = run.history.batches[-1]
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
        draw_probabilities(page, plot, field_at)
    size = points.point_size(box, len(view.all_points))
    every = points.inside_edge(plot.at(view.all_points), view.beyond, size)
    spots, test_spots = np.split(every, [len(view.points)])
    test = None if dataset.drawn_test is None else (test_spots, dataset.drawn_test.y)
    points.draw_points(page, spots, dataset.drawn.y, size, test)
    if view.outside.any():
        points.draw_beyond(page, every, view.beyond, size)
    if view.width > 2:
        points.draw_marked(page, spots, lambda k: run.wrong(at[k]), points.cross(theme, size), box)
    if rings:
        points.draw_marked(page, spots, lambda k: run.history.batches[at[k]], points.ring(theme, size + 9), box)
    if run.diverged_at is not None:
        draw_banner(page, box, diverged_phrases(run, page.say), race.lost(run).tolist())


def diverged_phrases(run: Run, say: Words) -> list[str]:
    return [say("diverged at step {n}", n=run.diverged_at), say("diverged: {n}", n=run.diverged_at), say("diverged")]


def mark_entries(page: Page, view: View, rings: bool = False) -> list[Entry]:
    """The key to the marks that are no class."""
    theme, say = page.theme, page.say
    entries = [Entry(say("this step’s batch"), points.ring(theme, 15))] * rings
    entries += [Entry(say("held out"), points.hollow(theme, theme.secondary, "o", 11))] * bool(view.dataset.test)
    if view.outside.any():
        entries.append(Entry(say("outside the view"), points.arrowhead(theme)))
    return entries + [Entry(say("wrong"), points.cross(theme))] * (view.width > 2)
