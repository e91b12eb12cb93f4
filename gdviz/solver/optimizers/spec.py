"""An optimizer with its learning rate, batch size and schedule, as `name:key=value,…` gives them."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from gdviz.errors import InputError, quoted
from gdviz.modules import torch_optimizer_in
from gdviz.options import checks, limits
from gdviz.options.settings import checked
from gdviz.options.spec import keys_in, name_in, spelled
from gdviz.solver.objective import DataObjective
from gdviz.solver.optimizers import FirstOrder, Optimizer
from gdviz.solver.optimizers.own import Own, OwnStep, OwnUpdate
from gdviz.solver.optimizers.plain import Momentum, Plain
from gdviz.solver.optimizers.presets import PRESETS
from gdviz.solver.optimizers.second_order import Newton

# The share of the learning rate in force, from the share of the steps done.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda done: 1.0,
    "step": lambda done: 0.5 ** int(4 * done),
    "cosine": lambda done: (1 + math.cos(math.pi * done)) / 2,
}


def _batch(value: int | str) -> int | str:
    return "all" if str(value).lower() == "all" else checks.whole(1, limits.TABLE_BYTES)(value)


def _name(value: str) -> str:
    if not str(value).strip():
        raise ValueError("some text")
    return str(value).strip()


_COMMON_KEYS = {"lr": checks.positive, "batch": _batch, "schedule": checks.one_of(*SCHEDULES), "name": _name}
_OWN_OPTIMIZER_LR = 0.1
_SMALL_LAYER = 20  # neurons


def _common_keys(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: checked(f"{name}'s {key}", check, given[key])
        for key, check in _COMMON_KEYS.items()
        if given.get(key) is not None
    }


@dataclass(frozen=True)
class OptimizerSpec:
    name: str
    usual_caption: str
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
            name = name_in(spec.lower().replace("l-bfgs", "lbfgs"), PRESETS, "optimizer")
            preset = PRESETS[name]
            usual = cls(name, preset.caption, preset.kind(), preset.lr, preset.batch)
            return usual.with_keys(keys_in(spec, usual.key_checks))
        if kind := torch_optimizer_in(spec):
            return cls._of_torch(spec, kind)
        methods = {name for name in ("init", "update", "step") if callable(getattr(spec, name, None))}
        if hasattr(spec, "param_groups"):
            name = type(spec).__name__
            raise InputError(f"This {name} is tied to its own parameters. Give its class, or partial({name}, lr=…).")
        if isinstance(spec, type) or "init" not in methods or len(methods) < 2:
            raise InputError(
                f'{quoted(spec)} is no optimizer. Give a name such as "adam", a torch.optim class, or an'
                " instance with init(params) and update(gradient, state, lr) or step(objective, params, state, lr)."
            )
        name, optimizer = (
            str(getattr(spec, "name", type(spec).__name__)),
            (OwnUpdate if "update" in methods else OwnStep),
        )
        keys = _common_keys(name, {key: getattr(spec, key, None) for key in _COMMON_KEYS if key != "name"})
        return cls(name, name, optimizer(spec), _OWN_OPTIMIZER_LR, None, keys)

    @classmethod
    def _of_torch(cls, given: object, kind: type) -> "OptimizerSpec":
        """A partial's keywords may include those that every optimizer takes. The default rate is the class's own."""
        from gdviz.solver.optimizers.torch_optim import TorchOptimizer

        name, keywords = kind.__name__, getattr(given, "keywords", {})
        theirs = {key: value for key, value in keywords.items() if key not in _COMMON_KEYS}
        rate = getattr(inspect.signature(kind).parameters.get("lr"), "default", None)
        rate = rate if isinstance(rate, int | float) else _OWN_OPTIMIZER_LR
        return cls(name, name, TorchOptimizer(given, kind, theirs), rate, None, _common_keys(name, keywords))

    @property
    def key_checks(self) -> dict[str, checks.Check]:
        """For each key that it takes."""
        own = fields(self.optimizer) if self.built_in else ()  # type: ignore[arg-type]
        return _COMMON_KEYS | {one.name: one.metadata["check"] for one in own}

    def with_keys(self, keys: Mapping[str, Any]) -> "OptimizerSpec":
        own = {key: value for key, value in keys.items() if key not in _COMMON_KEYS}
        optimizer = replace(self.optimizer, **own) if own else self.optimizer  # type: ignore[type-var]
        return replace(self, optimizer=optimizer, keys=self.keys | dict(keys))

    @property
    def caption(self) -> str:
        return self.keys.get("name", self.usual_caption)

    @property
    def built_in(self) -> bool:
        return not isinstance(self.optimizer, Own)

    @property
    def is_first_order(self) -> bool:
        """Whether each step is known to cost one evaluation."""
        return isinstance(self.optimizer, FirstOrder)

    @property
    def has_natural_rate(self) -> bool:
        """Whether it finds the length of its own steps, so that a learning rate of 1 suits any problem."""
        return self.name.lower() in ("newton", "lbfgs") and not isinstance(self.optimizer, OwnUpdate)

    @property
    def suits_small_batches(self) -> bool:
        """A line search or a Hessian is meant for all the rows, and a user's `step` may use either."""
        return not (self.has_natural_rate or isinstance(self.optimizer, OwnStep))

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

    def suited(self, objective: DataObjective) -> "OptimizerSpec":
        """With a default rate that suits the label and the model, and that a strong penalty cannot throw off."""
        model, for_numbers, rate = objective.model, objective.loss.for_numbers, self.usual_lr
        if isinstance(self.optimizer, Newton):
            limits.within(model.is_weight.size, limits.HESSIAN, "parameters for newton", "Use lbfgs instead.")
            if objective.loss.margin is not None:
                raise InputError(f"The {objective.loss.caption} loss has no curvature for newton. Use lbfgs or gd.")
        if self.has_natural_rate:
            return self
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
        if not isinstance(self.optimizer, Own):
            return str(self)
        return self.optimizer.own if self.keys == self.of(self.optimizer.own).keys else self


def specs_of(given: Sequence[object], fewest: int = 1) -> list[OptimizerSpec]:
    limits.within(len(given), limits.RUNS, "optimizers in a scene")
    specs = [OptimizerSpec.of(spec) for spec in given]
    if len(specs) < fewest:
        raise InputError(
            f"Give {fewest} to {limits.RUNS} optimizers here, not {len(specs)}. `boundary` or `regression` shows one,"
            " and --vary compares its settings."
        )
    return specs
