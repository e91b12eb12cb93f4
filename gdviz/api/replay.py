"""Training that was done elsewhere."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from gdviz.api.command import command
from gdviz.data.dataset import dataset_of
from gdviz.data.models import feature_names
from gdviz.data.naming import counted
from gdviz.data.table import table_of
from gdviz.errors import InputError
from gdviz.layouts.race import Race
from gdviz.layouts.solo import Solo
from gdviz.options.settings import ReplaySettings
from gdviz.scene.scene import Scene
from gdviz.scene.script import Script
from gdviz.solver.projection import View
from gdviz.solver.replay import RecordedModels, record_weights
from gdviz.solver.runs import Classifier
from gdviz.wording.words import Words


def _script(run: Classifier, settings: ReplaySettings) -> Script:
    say, view = Words(settings.lang), run.view
    race = Race([run], [], view.dataset.rows, run.history.blew_up_at or int(run.steps[-1]), most_frames=settings.frames)
    solo, title = Solo(race), say("A decision boundary being learned")

    def summary() -> dict[str, Any]:
        return view.summary() | {"runs": [{"optimizer": "replay", "name": "replay"} | run.summary()]}

    return race.script(
        say,
        summary,
        title=title,
        subtitle=[
            say("Training on {rows}", rows=counted(view.dataset.table, view.dataset.rows, say)),
            *view.phrases(say),
        ],
        arrange=solo.arrange,
        alt=partial(solo.alt, settings.title or title, say),
        inputs=view.dataset.inputs,
    )


@command(ReplaySettings)
def replay(settings: ReplaySettings, data: Any, steps: Iterable[Any]) -> Scene:
    """Animate training done elsewhere. `steps` yields (w, b) in the data's units, or models with predict_proba.

    It is read once. By default the features are those that the model names, or else every column of numbers.
    """
    if isinstance(settings.test, float):
        raise InputError(
            "test= cannot be a fraction here: your loop cannot know the split, so it has trained on those rows too."
            " Split the data yourself, and pass the held-out rows as test=."
        )
    table = table_of(data, settings)
    if not isinstance(steps, Iterable):
        raise InputError(
            f"steps must be a list or a generator with an item for each step, not a {type(steps).__name__}."
        )
    remaining = iter(steps)
    if (first := next(remaining, None)) is None:
        raise InputError("steps is empty. Yield (w, b), or the model, after each step of training.")
    features = settings.features or feature_names(first, table) or ("all",)
    view = View(dataset_of(table, replace(settings, features=features)))
    kind = RecordedModels if hasattr(first, "predict_proba") else record_weights
    return Scene.scripted(partial(_script, kind(view, chain([first], remaining), settings.frames)), settings)
