"""A spec is an optimizer with its learning rate, batch size and schedule."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from gdviz.errors import InputError, quoted
from gdviz.options import checks, limits
from gdviz.options.settings import checked
from gdviz.options.spec import keys_in, name_in, spelled
from gdviz.solver.optimizers import PRESETS, Optimizer

# The share of the learning rate in force, from the share of the steps done.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda done: 1.0,
    "step": lambda done: 0.5 ** int(4 * done),
    "cosine": lambda done: (1 + math.cos(math.pi * done)) / 2,
}


def _batch(value: Any) -> int | str:
    return "all" if value == "all" else checks.whole(1, limits.TABLE_BYTES)(value)


_COMMON_KEYS = {"lr": checks.positive, "batch": _batch, "schedule": checks.one_of(*SCHEDULES)}
_OWN_KEYS = {"eps": checks.positive, "weight_decay": checks.not_negative}  # the others are decay rates
_OWN_OPTIMIZER_LR = 0.1


@dataclass(frozen=True)
class OptimizerSpec:
    name: str
    caption: str
    optimizer: Optimizer
    usual_lr: float
    usual_batch: int | None
    keys: dict[str, Any] = field(default_factory=dict)  # what the user set
    built_in: bool = True

    @classmethod
    def of(cls, spec: Any) -> "OptimizerSpec":
        """From `name:key=value,…` or a user's optimizer object."""
        if isinstance(spec, OptimizerSpec):
            return spec
        if isinstance(spec, str):
            name = name_in(spec, PRESETS, "optimizer")
            preset = PRESETS[name]
            own = {f.name: _OWN_KEYS.get(f.name, checks.below_one) for f in fields(preset.kind)}
            keys = keys_in(spec, _COMMON_KEYS | own)
            optimizer = preset.kind(**{key: keys[key] for key in own if key in keys})
            return cls(name, preset.caption, optimizer, preset.lr, preset.batch, keys)
        if isinstance(spec, type) or not isinstance(spec, Optimizer):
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
        return cls(name, name, spec, _OWN_OPTIMIZER_LR, None, keys, built_in=False)

    @property
    def lr(self) -> float:
        return self.keys.get("lr", self.usual_lr)

    @property
    def schedule(self) -> str:
        return self.keys.get("schedule", "constant")

    @property
    def rule(self) -> tuple[str, ...]:
        """The update rule, as lines of mathtext."""
        return checks.several(getattr(self.optimizer, "rule", ()))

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

    def capped_for(self, l2: float) -> Self:
        """With a default rate that a strong penalty cannot throw off."""
        return replace(self, usual_lr=min(self.usual_lr, 1 / l2)) if l2 else self

    def respelled(self, **keys: Any) -> Any:
        """What a user would pass to get this spec with some keys changed."""
        changed = replace(self, keys=self.keys | keys)
        return str(changed) if self.built_in else changed
