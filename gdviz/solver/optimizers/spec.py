"""An optimizer with its learning rate, batch size and schedule, as `name:key=value,…` gives them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from gdviz.errors import InputError, quoted
from gdviz.options import checks, limits
from gdviz.options.settings import checked
from gdviz.options.spec import keys_in, name_in, spelled
from gdviz.solver.objective import DataObjective
from gdviz.solver.optimizers import Optimizer, OwnOptimizer, UpdateRule
from gdviz.solver.optimizers.plain import Momentum, Plain
from gdviz.solver.optimizers.presets import PRESETS

# The share of the learning rate in force, from the share of the steps done.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda done: 1.0,
    "step": lambda done: 0.5 ** int(4 * done),
    "cosine": lambda done: (1 + math.cos(math.pi * done)) / 2,
}


def _batch(value: int | str) -> int | str:
    return "all" if value == "all" else checks.whole(1, limits.TABLE_BYTES)(value)


_COMMON_KEYS = {"lr": checks.positive, "batch": _batch, "schedule": checks.one_of(*SCHEDULES)}
_OWN_OPTIMIZER_LR = 0.1
_SMALL_LAYER = 20  # neurons


@dataclass(frozen=True)
class OptimizerSpec:
    name: str
    caption: str
    optimizer: Optimizer
    usual_lr: float
    usual_batch: int | None
    keys: dict[str, Any] = field(default_factory=dict, hash=False)  # what the user set

    @classmethod
    def of(cls, spec: object) -> "OptimizerSpec":
        """From `name:key=value,…` or a user's optimizer."""
        if isinstance(spec, OptimizerSpec):
            return replace(spec, optimizer=replace(spec.optimizer))  # type: ignore[type-var]
        if isinstance(spec, str):
            name = name_in(spec, PRESETS, "optimizer")
            preset = PRESETS[name]
            own = {f.name: f.metadata["check"] for f in fields(preset.kind)}
            keys = keys_in(spec, _COMMON_KEYS | own)
            optimizer = preset.kind(**{key: keys[key] for key in own if key in keys})
            return cls(name, preset.caption, optimizer, preset.lr, preset.batch, keys)
        if isinstance(spec, type) or not isinstance(spec, UpdateRule):
            raise InputError(
                f'{quoted(spec)} is no optimizer. Give a name such as "adam", or an instance with'
                " init(params) and update(gradient, state, lr)."
            )
        name = str(getattr(spec, "name", type(spec).__name__))
        keys = {
            key: checked(f"{name}'s {key}", check, getattr(spec, key))
            for key, check in _COMMON_KEYS.items()
            if getattr(spec, key, None) is not None
        }
        return cls(name, name, OwnOptimizer(spec), _OWN_OPTIMIZER_LR, None, keys)

    @property
    def built_in(self) -> bool:
        return not isinstance(self.optimizer, OwnOptimizer)

    @property
    def lr(self) -> float:
        return self.keys.get("lr", self.usual_lr)

    @property
    def schedule(self) -> str:
        return self.keys.get("schedule", "constant")

    @property
    def rule(self) -> tuple[str, ...]:
        """The update rule, as lines of mathtext."""
        return checks.several(getattr(getattr(self.optimizer, "own", self.optimizer), "rule", ()))

    def __str__(self) -> str:
        return spelled(self.name, self.keys)

    def batch(self, rows: int) -> int:
        size = self.keys.get("batch", self.usual_batch)
        return rows if size in (None, "all") else min(size, rows)

    def steps_per_epoch(self, rows: int) -> int:
        return -(-rows // self.batch(rows))

    def steps_within(self, epochs: float, rows: int) -> int:
        """The most steps that see no more than `epochs` passes over the rows."""
        whole, rest = divmod(math.floor(epochs * rows + 1e-6), rows)
        return whole * self.steps_per_epoch(rows) + rest // self.batch(rows)

    def epoch_at(self, step: Any, rows: int) -> Any:
        whole, rest = divmod(step, self.steps_per_epoch(rows))
        return whole + rest * self.batch(rows) / rows

    def suited(self, objective: DataObjective) -> "OptimizerSpec":
        """With a default rate that suits the label and the model, and that a strong penalty cannot throw off."""
        model, for_numbers, rate = objective.model, objective.loss.for_numbers, self.usual_lr
        if self.built_in and model.is_linear:
            rate = PRESETS[self.name].lr_for_numbers if for_numbers else rate
        elif self.built_in:
            # The wider a layer, the more its weights' steps add up in each neuron of the next.
            widest = max(model.sizes[1:], default=math.isqrt(model.is_weight.size))
            rate = PRESETS[self.name].lr_for_networks * min(1, _SMALL_LAYER / widest)
            is_plain = isinstance(self.optimizer, Plain | Momentum)  # these step by the gradient's own size
            rate = float(f"{rate / 4 if for_numbers and is_plain else rate:.1g}")
        return replace(self, usual_lr=min(rate, 1 / objective.l2) if objective.l2 else rate)

    def as_given(self) -> object:
        """What a user would pass to get this spec."""
        if not isinstance(self.optimizer, OwnOptimizer):
            return str(self)
        return self.optimizer.own if self.keys == self.of(self.optimizer.own).keys else self


def specs_of(given: Sequence[object], fewest: int = 1) -> list[OptimizerSpec]:
    limits.within(len(given), limits.RUNS, "optimizers in a scene")
    specs = [OptimizerSpec.of(spec) for spec in given]
    if len(specs) < fewest:
        raise InputError(
            f"Give {fewest} to {limits.RUNS} optimizers here, not {len(specs)}. `boundary` or `regression` shows one."
        )
    return specs
