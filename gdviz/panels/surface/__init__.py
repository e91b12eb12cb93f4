"""The loss over the parameters, with each run's path on it."""

from functools import partial

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.options.settings import Look
from gdviz.panels.run_marks import run_looks
from gdviz.panels.surface.contours import draw_contours
from gdviz.panels.surface.relief import draw_relief
from gdviz.panels.surface.terrain import Terrain
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment, Experiment
from gdviz.solver.runs import Run
from gdviz.wording.words import Words


def _axis_names(experiment: Experiment[Run], say: Words) -> list[str]:
    if not isinstance(experiment, DataExperiment):
        return ["x", "y"]
    if experiment.parameter_plane.share is not None:
        return [say("Direction {n}", n=n) for n in (1, 2)]
    if experiment.objective.model.terms.standardize:
        return [say("w, standardised"), say("b, standardised")]
    [feature] = experiment.plane.dataset.feature_names(say)
    return [say("w, the weight on {feature}", feature=feature), say("b, the bias")]


def _draw(page: Page, experiment: Experiment[Run], terrain: Terrain, view: str, box: Box) -> None:
    locate = (draw_relief if view == "3d" else draw_contours)(page, box, terrain)

    def click(event: str, x: float, y: float, k: int) -> bool | dict[str, object]:
        if event != "press" or (point := locate(x, y)) is None:
            return False
        return {"start": [float(f"{number:.4g}") for number in experiment.start_at(np.array(point))]}

    if experiment.specs:
        page.pointers.append(click)
        page.hint = "Click the surface to start from there."


def slot(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Look) -> Slot:
    terrain = Terrain(
        experiment.surface, _axis_names(experiment, page.say), run_looks(page, experiment), timeline.heads
    )
    draw = partial(_draw, page, experiment, terrain, getattr(settings, "view", "2d"))
    return Slot(draw, Span(360, 4.7), Span(min(340, 0.45 * page.box.height), 4.6), "surface")
