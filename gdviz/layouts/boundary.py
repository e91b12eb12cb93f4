"""One optimizer learning a decision boundary."""

from functools import partial
from typing import Any

from gdviz.data.table import Table, table_of
from gdviz.layouts.command import Memo, command
from gdviz.layouts.lineup import batch_phrase, own_phrases, rate_phrase
from gdviz.layouts.problem import chosen_dataset, problem_of
from gdviz.layouts.solo import Solo
from gdviz.layouts.steering import dials_of
from gdviz.layouts.training import course_of, note_if_guessing
from gdviz.options.settings import BoundarySettings
from gdviz.scene.scene import Scene
from gdviz.scene.script import Script
from gdviz.scene.words import Words
from gdviz.solver.descent import budget
from gdviz.solver.optimizers import Plain
from gdviz.solver.recipe import Recipe

_MEAN_GRADIENT = r"$g = \frac{1}{|B|}\,\Sigma_{i \in B}\,(p_i - y_i)\,x_i%s$"


def _script(table: Table, memo: Memo, settings: BoundarySettings) -> Script:
    say = Words(settings.lang)
    recipe = Recipe.of(settings.optimizer).capped_for(settings.l2)
    problem = problem_of(chosen_dataset(table, settings, memo), settings, memo)
    rows = problem.dataset.rows
    start, params = problem.start(settings)
    race = course_of(problem, params).race([recipe], [budget(settings, recipe, rows)], settings, memo)
    [recipe] = race.recipes
    note_if_guessing(problem, race.runs, guessed_label=settings.label is None)
    gradient = [_MEAN_GRADIENT % (r" + \lambda w" * bool(settings.l2))] * isinstance(recipe.optimizer, Plain)
    solo = Solo(race, [*gradient, *recipe.rule], settings.l2)
    full_names = {"gd": say("Gradient descent"), "minibatch": say("Minibatch SGD")}
    name = full_names.get(recipe.name, say(recipe.caption)) if recipe.built_in else recipe.caption
    title = say("{optimizer} learns a decision boundary", optimizer=name)

    def summary() -> dict[str, Any]:
        return problem.summary() | {"runs": race.summaries()}

    return race.script(
        say,
        summary,
        title=title,
        subtitle=[
            problem.model_phrase(say),
            batch_phrase(recipe, rows, say),
            say("learning rate {rate}", rate=rate_phrase(recipe, say)),
            *(text for key, text in own_phrases(recipe).items() if key in recipe.keys),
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
    Recipe.of(settings.optimizer)  # refused before a large table is read
    return Scene.scripted(partial(_script, table_of(data, settings), Memo()), settings)
