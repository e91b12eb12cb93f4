"""What can be done with a user's PyTorch objects without importing PyTorch."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any


def is_torch_module(value: object) -> bool:
    """Whoever has one has imported PyTorch already."""
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


@contextmanager
def in_eval_mode(model: Any) -> Iterator[None]:
    """Each part gets its own mode back afterwards. Any other kind of model is left alone."""
    modes = [(part, part.training) for part in model.modules()] if is_torch_module(model) else []
    try:
        for part, _ in modes:
            part.training = False
        yield
    finally:
        for part, training in modes:
            part.training = training


def torch_optimizer_in(value: object) -> type | None:
    """The `torch.optim` class that a value is, or is a `functools.partial` of."""
    kind = value.func if isinstance(value, partial) else value
    if "torch" in sys.modules and isinstance(kind, type) and issubclass(kind, sys.modules["torch"].optim.Optimizer):
        return kind
    return None
