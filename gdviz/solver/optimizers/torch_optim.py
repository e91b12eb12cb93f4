"""A `torch.optim` class as an Optimizer. This file is imported only once such a class has been given."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted
from gdviz.solver.batches import BatchObjective
from gdviz.solver.optimizers.own import Own


class _Running(NamedTuple):
    vector: Array  # the trained parameters, whose memory the tensors share
    positions: Array  # of those among all the parameters
    slopes: Array  # likewise for the tensors' gradients
    tensors: list[tuple[Any, Any]]  # each with its gradient
    optimizers: list[Any]


@dataclass(frozen=True, eq=False)
class TorchOptimizer(Own):
    """It gets a tensor for each matrix and vector of the model, in double precision. `own` is what the user gave."""

    kind: type
    keywords: Mapping[str, Any]

    def init(self, params: Array) -> None:
        """The first step makes the state, once it knows the shapes."""

    def _optimizers(self, tensors: list[Any], lr: float) -> list[Any]:
        """Muon takes only matrices, and PyTorch's manual gives the other parameters to AdamW."""
        is_muon = issubclass(self.kind, getattr(torch.optim, "Muon", ()))
        taken, others = ([t for t in tensors if (not is_muon or t.dim() == 2) == side] for side in (True, False))
        main = self.kind(taken, lr=lr, **self.keywords)
        return [main, torch.optim.AdamW(others, lr, weight_decay=0)] if others else [main]

    def _begun(self, parts: list[Array], lr: float) -> _Running:
        positions, ends = np.concatenate([part.ravel() for part in parts]), np.cumsum([part.size for part in parts])
        vector, slopes = np.zeros((2, len(positions)))
        tensors, gradients = (
            [torch.from_numpy(piece.reshape(part.shape)) for piece, part in zip(np.split(flat, ends), parts)]
            for flat in (vector, slopes)
        )
        optimizers = self._optimizers([tensor.requires_grad_() for tensor in tensors], lr)
        return _Running(vector, positions, slopes, list(zip(tensors, gradients)), optimizers)

    def step(self, objective: BatchObjective, params: Array, state: _Running | None, lr: float) -> tuple[Array, Any]:
        try:
            running = state or self._begun(objective.whole.parts, lr)
            return self._stepped(objective, params.copy(), running, lr), running
        except (TypeError, ValueError, RuntimeError) as fault:
            if state or isinstance(fault, InputError):
                raise
            raise InputError(f"{self.kind.__name__} cannot start: {quoted(fault)}. Check its settings.") from fault

    def _stepped(self, objective: BatchObjective, params: Array, running: _Running, lr: float) -> Array:
        def closure() -> Any:
            params[running.positions] = running.vector
            running.slopes[:] = objective.gradient(params)[running.positions]
            for tensor, gradient in running.tensors:
                tensor.grad = gradient
            return torch.tensor(objective.value(params), dtype=torch.float64)

        running.vector[:] = params[running.positions]
        for optimizer in running.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = lr
            optimizer.step(closure if optimizer is running.optimizers[0] else None)
        params[running.positions] = running.vector
        return params
