"""The dials by which the player changes a run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gdviz.scene.scene import Scene
from gdviz.solver.experiment import Experiment
from gdviz.solver.optimizers.presets import PRESETS
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.wording.numbers import brief

_RATES = [float(f"{digit}e{power}") for power in range(-9, 7) for digit in (1, 2, 3, 5)]
_BATCHES = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]


class Turn(NamedTuple):
    """One step down (−1) or up (+1) of one run's dial."""

    run: int
    dial: str
    direction: int


def _next(value: float, ladder: Sequence[float], direction: int) -> float:
    further = [rung for rung in ladder if direction * (rung - value) > 1e-9 * value]
    return further[0 if direction > 0 else -1] if further else value


def _stepped(spec: OptimizerSpec, turn: Turn, rows: int) -> OptimizerSpec:
    """The spec with its learning rate or its batch one rung further."""
    if turn.dial == "learning rate":
        return replace(spec, keys=spec.keys | {"lr": _next(spec.lr, _RATES, turn.direction)})
    size = _next(spec.batch(rows), _BATCHES, turn.direction)
    return replace(spec, keys=spec.keys | {"batch": "all" if size >= rows else size})


def _turned(spec: OptimizerSpec, turns: Sequence[Turn], rows: int) -> tuple[object, list[Turn]]:
    """The optimizer that one run's turns ask for, and the turns that are left.

    A new optimizer starts afresh, with the rate and batch that the scene gives it. So the turns before it count for
    nothing, and those after it are left until the scene has been made.
    """
    swaps = [index for index, turn in enumerate(turns) if turn.dial == "optimizer"]
    if not swaps:
        for turn in turns:
            spec = _stepped(spec, turn, rows)
        return spec.as_given(), []
    names, steps = list(PRESETS), [turns[index].direction for index in swaps]
    place = names.index(spec.name) + sum(steps) if spec.built_in else sum(steps[1:])
    return names[place % len(names)], list(turns[swaps[-1] + 1 :])


def dials_of(scene: Scene) -> list[dict[str, str]]:
    """For each run that can be steered, what each of its dials shows."""
    groups = []
    for spec in scene.result.specs if isinstance(scene.result, Experiment) else ():
        dials, rows = {"optimizer": spec.caption, "learning rate": brief(spec.lr)}, scene.result.rows
        groups.append(
            dials | ({"batch": "all" if spec.batch(rows) == rows else f"{spec.batch(rows):,}"} if rows > 1 else {})
        )
    return groups


def steered(scene: Scene, turns: Sequence[Turn]) -> tuple[dict[str, object], list[Turn]]:
    """The keywords that make some turns, and the turns that can be made only on the scene that those give."""
    if not turns:
        return {}, []
    specs, rows = scene.result.specs, scene.result.rows
    turned = [_turned(spec, [turn for turn in turns if turn.run == run], rows) for run, spec in enumerate(specs)]
    return {"optimizer": [spec for spec, _ in turned]}, [turn for _, left in turned for turn in left]
