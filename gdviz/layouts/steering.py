"""The dials by which the player changes a run."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from gdviz.layouts.lineup import captions
from gdviz.layouts.race import Race
from gdviz.player.playable import Dial, Dials
from gdviz.scene.numbers import brief
from gdviz.scene.words import Words
from gdviz.solver.optimizers import PRESETS
from gdviz.solver.recipe import Recipe

_RATES = [float(f"{digit}e{power}") for power in range(-9, 7) for digit in (1, 2, 3, 5)]
_BATCHES = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


def _next(value: float, ladder: Sequence[Any], direction: int) -> Any:
    further = [rung for rung in ladder if direction * (rung - value) > 1e-9 * value]
    return further[0 if direction > 0 else -1] if further else value


def _turned(recipe: Recipe, dial: str, rows: int, direction: int) -> Any:
    if dial == "learning rate":
        return recipe.respelled(lr=_next(recipe.lr, _RATES, direction))
    if dial == "batch":
        size = _next(recipe.batch(rows), _BATCHES, direction)
        return recipe.respelled(batch="all" if size >= rows else size)
    names = list(PRESETS)
    return names[(names.index(recipe.name) + direction) % len(names)] if recipe.built_in else names[0]


def dials_of(race: Race[Any], keywords: Callable[[list[Any]], dict[str, Any]]) -> list[Dials]:
    """`keywords` turns a list of optimizers into the settings that ask for them."""

    def turn(index: int, dial: str, direction: int) -> dict[str, Any]:
        specs = [recipe.respelled() for recipe in race.recipes]
        specs[index] = _turned(race.recipes[index], dial, race.rows, direction)
        return keywords(specs)

    groups = []
    for index, (recipe, name) in enumerate(zip(race.recipes, captions(race.recipes, race.rows, Words("en")))):
        values = {"optimizer": recipe.caption, "learning rate": brief(recipe.lr)}
        if race.rows > 1:
            values["batch"] = "all" if recipe.batch(race.rows) == race.rows else f"{recipe.batch(race.rows):,}"
        groups.append(Dials(name, [Dial(dial, value, partial(turn, index, dial)) for dial, value in values.items()]))
    return groups
