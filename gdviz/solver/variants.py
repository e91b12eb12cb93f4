"""The runs that a comparison asks for: each optimizer, crossed with the values of `--vary`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, TypeVar

from gdviz.errors import InputError, listing, quoted, suggestion
from gdviz.options import checks, limits
from gdviz.options.settings import CompareSettings, Training, checked
from gdviz.options.variations import Variation
from gdviz.report import note
from gdviz.solver.models.spec import NETWORK_KEYS, ModelSpec
from gdviz.solver.optimizers.presets import PRESETS
from gdviz.solver.optimizers.spec import OptimizerSpec

S = TypeVar("S", bound=CompareSettings)
OF_TRAINING = ("degree", "l2", "standardize", "start", *NETWORK_KEYS)  # the other names are an optimizer's keys


@dataclass(frozen=True)
class Variant:
    """One run's optimizer and settings."""

    spec: OptimizerSpec
    settings: Training
    origin: int = 0  # which of the scene's optimizers it comes from
    varied: Mapping[str, Any] = field(default_factory=dict)  # its values, as the summary gives them

    def changed(self, name: str, text: str) -> "Variant":
        spec, settings = self.spec, self.settings
        if name in NETWORK_KEYS:
            value = checked(f"--vary {name}", NETWORK_KEYS[name], text)
            settings = replace(settings, model=replace(ModelSpec.of(settings.model), **{name: value}))
            value = "x".join(map(str, checks.several(value)))
        elif name in OF_TRAINING:
            given = checked("--vary standardize", checks.yes_or_no, text) == "yes" if name == "standardize" else text
            settings = settings.changed({name: given})
            value = getattr(settings, name)
            value = value[0] if isinstance(value, tuple) else value
        else:
            value = checked(f"--vary {name}", spec.key_checks[name], text)
            spec = spec.with_keys({name: value})
        return Variant(spec, settings, self.origin, {**self.varied, name: value})


def _owners(key: str) -> list[str]:
    """The built-in optimizers that take a key."""
    return [name for name in PRESETS if key in OptimizerSpec.of(name).key_checks and key != "name"]


def check_names(vary: Sequence[Variation]) -> None:
    for name in (one.name for one in vary if one.name not in OF_TRAINING and not _owners(one.name)):
        instead = {"optimizer": "Repeat --optimizer instead.", "seed": "--seeds repeats each run with other seeds."}
        known = suggestion(name, ["lr", "batch", "schedule", "momentum", *OF_TRAINING])
        raise InputError(f"--vary has no setting {quoted(name)}. {instead.get(name, known)}")


def with_network_if_varied(settings: S) -> S:
    if not (names := [one.name for one in settings.vary if one.name in NETWORK_KEYS]):
        return settings
    if settings.model is not None and ModelSpec.of(settings.model).name != "mlp":
        raise InputError(f"Only the built-in network has a setting {quoted(names[0])} to vary. Leave --model out.")
    return replace(settings, model=settings.model or "mlp")


def optimizer_to_vary(usual: str, vary: Sequence[Variation]) -> str:
    """The usual one or, if that lacks a key that is varied, the first that has it."""
    keys = [one.name for one in vary if one.name not in OF_TRAINING + tuple(OptimizerSpec.of(usual).key_checks)]
    return _owners(keys[0])[0] if keys else usual


def variants_of(specs: Sequence[OptimizerSpec], settings: CompareSettings) -> list[Variant]:
    """An optimizer that lacks a varied key runs without it."""
    for one in settings.vary:
        if one.name not in OF_TRAINING and not any(one.name in spec.key_checks for spec in specs):
            owners = listing(_owners(one.name))
            raise InputError(f"No optimizer here has a setting {quoted(one.name)} to vary. Add one of {owners}.")
        if one.name in settings.given() or any(one.name in spec.keys for spec in specs):
            note(f"The varied values of {one.name} take the place of the one that was given.")
        limits.within(len(one.values), limits.RUNS, "runs in a scene", "Give fewer values.")
    variants = []
    for origin, spec in enumerate(specs):
        vary = [one for one in settings.vary if one.name in OF_TRAINING or one.name in spec.key_checks]
        for texts in product(*(one.values for one in vary)):
            variants.append(Variant(spec, settings, origin))
            for one, text in zip(vary, texts):
                variants[-1] = variants[-1].changed(one.name, text)
            if len(variants) > limits.RUNS:
                raise InputError(f"That is over the limit of {limits.RUNS} runs. Give fewer values or optimizers.")
    return variants
