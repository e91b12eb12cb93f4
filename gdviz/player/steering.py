"""The dials by which the player changes a run."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from gdviz.layouts.race import Race
from gdviz.player.playable import Dials, Turn
from gdviz.solver.naming import captions
from gdviz.solver.optimizers import PRESETS
from gdviz.solver.spec import OptimizerSpec
from gdviz.wording.numbers import brief
from gdviz.wording.words import Words

_RATES = [float(f"{digit}e{power}") for power in range(-9, 7) for digit in (1, 2, 3, 5)]
_BATCHES = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


def _next(value: float, ladder: Sequence[Any], direction: int) -> Any:
    further = [rung for rung in ladder if direction * (rung - value) > 1e-9 * value]
    return further[0 if direction > 0 else -1] if further else value


def _stepped(spec: OptimizerSpec, turn: Turn, rows: int) -> OptimizerSpec:
    """The spec with its learning rate or its batch one rung further."""
    if turn.dial == "learning rate":
        return replace(spec, keys=spec.keys | {"lr": _next(spec.lr, _RATES, turn.direction)})
    size = _next(spec.batch(rows), _BATCHES, turn.direction)
    return replace(spec, keys=spec.keys | {"batch": "all" if size >= rows else size})


def _turned(spec: OptimizerSpec, turns: Sequence[Turn], rows: int) -> tuple[Any, list[Turn]]:
    """The optimizer that one run's turns ask for, and the turns that are left.

    A new optimizer starts afresh, with the rate and batch that the scene gives it. So the turns before it count for
    nothing, and those after it are left until the scene has been made.
    """
    swaps = [index for index, turn in enumerate(turns) if turn.dial == "optimizer"]
    if not swaps:
        for turn in turns:
            spec = _stepped(spec, turn, rows)
        return spec.respelled(), []
    names, steps = list(PRESETS), [turns[index].direction for index in swaps]
    place = names.index(spec.name) + sum(steps) if spec.built_in else sum(steps[1:])
    return names[place % len(names)], list(turns[swaps[-1] + 1 :])


def dials_of(race: Race[Any], keywords: Callable[[list[Any]], dict[str, Any]]) -> list[Dials]:
    """`keywords` turns a list of optimizers into the settings that ask for them."""

    def steer(turns: Sequence[Turn]) -> tuple[dict[str, Any], list[Turn]]:
        turned = [
            _turned(spec, [turn for turn in turns if turn.run == run], race.rows) for run, spec in enumerate(race.specs)
        ]
        return keywords([spec for spec, _ in turned]), [turn for _, left in turned for turn in left]

    groups = []
    for spec, name in zip(race.specs, captions(race.specs, race.rows, Words("en"))):
        values = {"optimizer": spec.caption, "learning rate": brief(spec.lr)}
        if race.rows > 1:
            values["batch"] = "all" if spec.batch(race.rows) == race.rows else f"{spec.batch(race.rows):,}"
        groups.append(Dials(name, values, steer))
    return groups
