"""Which model to train, as `linear`, `mlp:key=value,…` or a user's PyTorch module gives it."""

import re
from dataclasses import dataclass

from gdviz.errors import InputError, described
from gdviz.modules import is_torch_module
from gdviz.options import checks, limits
from gdviz.options.spec import keys_in, name_in
from gdviz.solver.losses import Loss
from gdviz.solver.models import Model, Scaling
from gdviz.solver.models.linear import Linear
from gdviz.solver.models.mlp import ACTIVATIONS, MLP


def _hidden(value: str) -> tuple[int, ...]:
    sizes = [int(size) if size.strip().isdecimal() else 0 for size in re.split("[x×]", str(value).lower())]
    if len(sizes) > limits.LAYERS or not all(1 <= size <= limits.NEURONS for size in sizes):
        raise ValueError(f"up to {limits.LAYERS} layers of 1 to {limits.NEURONS} neurons, written like 8x6")
    return tuple(sizes)


NETWORK_KEYS = {"hidden": _hidden, "activation": checks.one_of(*ACTIVATIONS)}


@dataclass(frozen=True, eq=False)
class OwnModule:
    """A user's module. It may be changed in place, so no two of these wrappers are equal."""

    module: object
    seed: int


@dataclass(frozen=True)
class ModelSpec:
    name: str = "linear"
    hidden: tuple[int, ...] = (8, 6)
    activation: str = "tanh"
    own: OwnModule | None = None

    @classmethod
    def of(cls, given: object, seed: int = 0) -> "ModelSpec":
        if given is None or isinstance(given, ModelSpec):
            return given or cls()
        if is_torch_module(given):
            return cls("module", own=OwnModule(given, seed))
        if not isinstance(given, str):
            raise InputError(
                f'--model must be "linear", "mlp" or a torch.nn.Module, not {described(given)}.'
                " `replay` and `watch` show a model that you train yourself."
            )
        name = name_in(given, ("linear", "mlp"), "model")
        if re.search(r"hidden *= *\d+ *, *\d", given.lower()):
            raise InputError("mlp's hidden has an x between its layers. Write it as in mlp:hidden=8x6.")
        return cls(name, **keys_in(given, NETWORK_KEYS if name == "mlp" else {}))

    @property
    def is_network(self) -> bool:
        return self.name != "linear"

    @property
    def inputs(self) -> int | None:
        """How many features it must be given, if it says."""
        if self.own is None:
            return None
        from gdviz.solver.models.torch_module import inputs_of

        return inputs_of(self.own.module)

    def built(self, scaling: Scaling, classes: int) -> Model:
        """For so many classes, or with none for a number."""
        outputs = classes if classes > 2 else 1
        if self.own:
            from gdviz.solver.models.torch_module import TorchModule

            return TorchModule(scaling, classes, self.own.module, self.own.seed, on_cpu=True)
        return MLP(scaling, outputs, self.hidden, self.activation) if self.is_network else Linear(scaling, outputs)


def usual_optimizer(model: ModelSpec, loss: Loss) -> str:
    return "adam" if model.is_network else loss.usual_optimizer
