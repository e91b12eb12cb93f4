"""One optimizer learning a decision boundary."""

from functools import partial
from typing import Any

from gdviz.api.command import Memo, command
from gdviz.data.table import Table, table_of
from gdviz.layouts.solo import Solo
from gdviz.layouts.training import course_of, note_if_guessing
from gdviz.options.settings import BoundarySettings
from gdviz.player.steering import dials_of
from gdviz.scene.scene import Scene
from gdviz.scene.script import Script
from gdviz.solver.descent import budget
from gdviz.solver.naming import batch_phrase, own_phrases, rate_phrase
from gdviz.solver.optimizers import Plain
from gdviz.solver.problem import chosen_dataset, problem_of
from gdviz.solver.spec import OptimizerSpec
from gdviz.wording.words import Words

_MEAN_GRADIENT = r"$g = \frac{1}{|B|}\,\Sigma_{i \in B}\,(p_i - y_i)\,x_i%s$"


def _script(table: Table, memo: Memo, settings: BoundarySettings) -> Script:
    say = Words(settings.lang)
    spec = OptimizerSpec.of(settings.optimizer).capped_for(settings.l2)
    problem = problem_of(chosen_dataset(table, settings, memo), settings, memo)
    rows = problem.dataset.rows
    start, params = problem.start(settings)
    race = course_of(problem, params).race([spec], [budget(settings, spec, rows)], settings, memo)
    [spec] = race.specs
    note_if_guessing(problem, race.runs, guessed_label=settings.label is None)
    gradient = [_MEAN_GRADIENT % (r" + \lambda w" * bool(settings.l2))] * isinstance(spec.optimizer, Plain)
    solo = Solo(race, [*gradient, *spec.rule], settings.l2)
    full_names = {"gd": say("Gradient descent"), "minibatch": say("Minibatch SGD")}
    name = full_names.get(spec.name, say(spec.caption)) if spec.built_in else spec.caption
    title = say("{optimizer} learns a decision boundary", optimizer=name)

    def summary() -> dict[str, Any]:
        return problem.summary() | {"runs": race.summaries()}

    return race.script(
        say,
        summary,
        title=title,
        subtitle=[
            problem.model_phrase(say),
            batch_phrase(spec, rows, say),
            say("learning rate {rate}", rate=rate_phrase(spec, say)),
            *(text for key, text in own_phrases(spec).items() if key in spec.keys),
            *problem.view.phrases(say),
            *problem.phrases(say, start, settings.shuffle),
        ],
        arrange=solo.arrange,
        alt=partial(solo.alt, settings.title or title, say),
        inputs=problem.dataset.inputs,
        dials=dials_of(race, lambda specs: {"optimizer": specs[0]}),
    )


@command(BoundarySettings)
def boundary(settings: BoundarySettings, data: Any = "iris") -> Scene:
    """One optimizer learning a decision boundary. `data` is a name, a path, a DataFrame or a pair (X, y)."""
    OptimizerSpec.of(settings.optimizer)  # refused before a large table is read
    return Scene.scripted(partial(_script, table_of(data, settings), Memo()), settings)
