"""The optimizers of a scene, and what they are called in it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from gdviz.errors import InputError
from gdviz.options import limits
from gdviz.scene.numbers import brief
from gdviz.scene.words import Words
from gdviz.solver.recipe import Recipe


def recipes_of(specs: Sequence[Any], l2: float, fewest: int = 1) -> list[Recipe]:
    limits.within(len(specs), limits.RUNS, "optimizers in a scene")
    recipes = [Recipe.of(spec).capped_for(l2) for spec in specs]
    if len(recipes) < fewest:
        raise InputError(f"Give {fewest} to {limits.RUNS} optimizers here, one --optimizer each; `boundary` shows one.")
    return recipes


def batch_phrase(recipe: Recipe, rows: int, say: Words) -> str:
    size = recipe.batch(rows)
    return "" if rows == 1 else say("all rows") if size == rows else say("batch {n}", n=size)


def rate_phrase(recipe: Recipe, say: Words) -> str:
    schedules = {"constant": "", "step": say("stepped"), "cosine": say("cosine")}
    return f"η = {brief(recipe.lr)} {schedules[recipe.schedule]}".strip()


def tight(phrase: str) -> str:
    """As it is written in a name, or where room is short."""
    return phrase.replace(" = ", "=")


def own_phrases(recipe: Recipe) -> dict[str, str]:
    """The optimizer's own settings, such as `momentum=0.9`, by key."""
    return {key: f"{key}={brief(value)}" for key, value in vars(recipe.optimizer).items()} if recipe.built_in else {}


def captions(recipes: Sequence[Recipe], rows: int, say: Words) -> list[str]:
    """Names that tell the runs apart.

    Runs of one optimizer add the settings in which they differ, and any other adds the own settings that it was given.
    """

    def settings(recipe: Recipe) -> dict[str, str]:
        return {"lr": tight(rate_phrase(recipe, say)), "batch": batch_phrase(recipe, rows, say)} | own_phrases(recipe)

    names = []
    for recipe in recipes:
        namesakes = [settings(other) for other in recipes if other.caption == recipe.caption]
        differing = [text for key, text in settings(recipe).items() if any(o.get(key) != text for o in namesakes)]
        if len(namesakes) == 1 < len(recipes):
            differing = [text for key, text in own_phrases(recipe).items() if key in recipe.keys]
        sweep = len(namesakes) == len(recipes) and differing  # the title then names the optimizer
        names.append(
            " ".join(differing if sweep else [say(recipe.caption) if recipe.built_in else recipe.caption, *differing])
        )
    counts = Counter(names)
    return [f"{name} #{names[: i + 1].count(name)}" if counts[name] > 1 else name for i, name in enumerate(names)]
