"""The dials by which the player changes a run."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from gdviz.scene.scene import Scene
from gdviz.solver.experiment import Experiment
from gdviz.solver.optimizers.presets import PRESETS
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.wording.numbers import brief

_RATES = [float(f"{digit}e{power}") for power in range(-9, 7) for digit in (1, 2, 3, 5)]
_BATCHES = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]

_KEYS = {"learning rate": "lr", "batch": "batch"}
Visited = dict[tuple[int, str], set[float]]  # by run and dial


class Turn(NamedTuple):
    """One step down (−1) or up (+1) of one run's dial."""

    run: int
    dial: str
    direction: int


def _next(value: float, ladder: Sequence[float], direction: int) -> float:
    further = [rung for rung in ladder if direction * (rung - value) > 1e-9 * value]
    return further[0 if direction > 0 else -1] if further else value


def _stepped(spec: OptimizerSpec, turn: Turn, rows: int, visited: Visited) -> OptimizerSpec:
    """The spec with its learning rate or its batch one rung further. Each value that it has had is a rung too."""
    is_rate = turn.dial == "learning rate"
    value, rungs = spec.lr if is_rate else spec.batch(rows), visited.setdefault((turn.run, turn.dial), set())
    rungs.add(value)
    value = _next(value, sorted(rungs.union(_RATES if is_rate else _BATCHES)), turn.direction)
    return spec.with_keys({"lr": value} if is_rate else {"batch": "all" if value >= rows else value})


def _turned(spec: OptimizerSpec, turns: Sequence[Turn], rows: int, visited: Visited) -> tuple[object, list[Turn]]:
    """The optimizer that one run's turns ask for, and the turns that are left.

    A new optimizer starts afresh, with the rate and batch that the scene gives it. So the turns before it count for
    nothing, and those after it are left until the scene has been made.
    """
    swaps = [index for index, turn in enumerate(turns) if turn.dial == "optimizer"]
    if not swaps:
        for turn in turns:
            spec = _stepped(spec, turn, rows, visited)
        return spec.as_given(), []
    names, steps = list(PRESETS), [turns[index].direction for index in swaps]
    place = names.index(spec.name) + sum(steps) if spec.built_in else sum(steps[1:])
    return names[place % len(names)], list(turns[swaps[-1] + 1 :])


def _optimizers(scene: Scene) -> list[tuple[OptimizerSpec, Collection[str]]]:
    """Each optimizer that the scene was given, as its first run has it, with the settings in which its runs differ."""
    if not isinstance(scene.result, Experiment):
        return []
    found: dict[int, tuple[OptimizerSpec, set[str]]] = {}
    for spec, variant in zip(scene.result.specs, scene.result.variants):
        keys = {key: value for key, value in spec.keys.items() if key not in variant.varied}
        first, differing = found.setdefault(variant.origin, (replace(spec, keys=keys), set(variant.varied)))
        if "lr" not in differing and spec.lr != first.lr:  # each was tuned or lowered to its own
            differing.add("lr")
    return list(found.values())


def dials_of(scene: Scene) -> list[dict[str, str]]:
    """For each optimizer, what each of its dials shows. A setting in which its runs differ has none."""
    groups = []
    for spec, varied in _optimizers(scene):
        dials, rows = {"optimizer": spec.caption, "learning rate": brief(spec.lr)}, scene.result.rows
        dials |= {"batch": "all" if spec.batch(rows) == rows else f"{spec.batch(rows):,}"} if rows > 1 else {}
        groups.append({dial: text for dial, text in dials.items() if _KEYS.get(dial) not in varied})
    return groups


def steered(scene: Scene, turns: Sequence[Turn], visited: Visited) -> tuple[dict[str, object], list[Turn]]:
    """The keywords that make some turns, and the turns that can be made only on the scene that those give."""
    if not turns:
        return {}, []
    turned = [
        _turned(spec, [turn for turn in turns if turn.run == run], scene.result.rows, visited)
        for run, (spec, _) in enumerate(_optimizers(scene))
    ]
    return {"optimizer": [spec for spec, _ in turned]}, [turn for _, left in turned for turn in left]
