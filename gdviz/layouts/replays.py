"""The scenes of training done elsewhere: one loop, or several side by side."""

from dataclasses import replace
from functools import partial

import numpy as np

from gdviz.data.naming import counted
from gdviz.layouts.one_run import OneRunScene
from gdviz.layouts.phrases import data_phrases, networks_phrase, surface_phrase
from gdviz.layouts.several_runs import CompareScene
from gdviz.options.settings import Look, Modelled
from gdviz.reuse import Cache, Noted
from gdviz.scene.directing import Direction
from gdviz.scene.scene import Scene
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.runs import DataRun
from gdviz.wording.words import Words

_FIRST_REACH = 250  # steps; the axis then grows fourfold at a time


def _subtitle(experiment: DataExperiment, settings: Modelled, say: Words) -> list[str]:
    rows = counted(experiment.plane.dataset.table, experiment.rows, say)
    return [
        networks_phrase(experiment, say)
        if all(run.problem for run in experiment.runs) and experiment.has_network
        else "",
        say("Training on {rows}", rows=rows),
        *data_phrases(experiment, say),
        surface_phrase(experiment, say) if "surface" in settings.panels else "",
    ]


class ReplayScene(OneRunScene):
    rebuildable = Look

    @property
    def usual_title(self) -> str:
        if self.result.runs[0].name != "replay":
            return self.result.runs[0].name
        if self.result.has_network:
            return self.say("A neural network being trained")
        if self.result.fits_numbers:
            return self.say("A fit being learned")
        return self.say("A decision boundary being learned")

    @property
    def usual_subtitle(self) -> list[str]:
        return _subtitle(self.result, self.settings, self.say)


class LiveScene(ReplayScene):
    """One picture, of the latest step of a loop that is still going."""

    usually_shows_network = False  # it would take as long to draw as all the rest
    usual_height = 600

    def paced(self, direction: Direction) -> Timeline:
        [run], reach = self.result.runs, _FIRST_REACH
        step = int(self.result.end)
        while reach < step:
            reach *= 4
        heads = [np.array([len(run.steps) - 1])]
        return Timeline(self.say("step"), [str(step)], np.array([step]), reach, heads, is_live=True)


class ReplaysScene(CompareScene):
    rebuildable = Look

    @property
    def usual_title(self) -> str:
        return self.say("{n} runs, side by side", n=len(self.result.runs))

    @property
    def usual_subtitle(self) -> list[str]:
        return _subtitle(self.result, self.settings, self.say)


def _recorded(experiment: Noted[DataExperiment], settings: Modelled, cache: Cache) -> DataExperiment:
    return experiment.get()


def replay_scene(experiment: Noted[DataExperiment], settings: Modelled) -> Scene:
    kind = ReplayScene if len(experiment.value.runs) == 1 else ReplaysScene
    return kind.of(partial(_recorded, experiment), settings)


def live_scene(run: DataRun, settings: Modelled) -> Scene:
    """The surface and the user's own panels need the whole run, so they wait for its end."""
    panels = tuple(one for one in settings.panels if isinstance(one, str) and one != "surface")
    experiment = Noted(DataExperiment(runs=[run]), [])
    return LiveScene.of(
        partial(_recorded, experiment), replace(settings, panels=panels, arrows=False, captions=(), at=(), seconds=None)
    )
