"""What the panels of a network's insides share: finding the network, and its neurons' outputs."""

import numpy as np

from gdviz.arrays import Array, between, evenly
from gdviz.errors import InputError
from gdviz.solver.runs import ModelRun


def network_run(experiment: object, panel: str, fewest_layers: int) -> ModelRun:
    """The scene's one run, if its model is a chain of at least so many dense layers."""
    run, *others = getattr(experiment, "runs", [None])
    if others:
        raise InputError(f"The {panel} panel shows one run, and there are {len(others) + 1}. Take it out of --panels.")
    if not isinstance(run, ModelRun) or not run.problem.model.sizes:
        raise InputError(
            f"The {panel} panel needs gdviz's own network, or a PyTorch module that is a plain chain of dense layers."
            " Take it out of --panels."
        )
    if len(run.problem.model.sizes) <= fewest_layers:
        raise InputError(f"The {panel} panel needs a hidden layer. Take it out of --panels, or give --model mlp.")
    return run


def sample_positions(run: ModelRun, positions: Array, most: int) -> Array:
    """Some from the first to the last, to set a panel's scale by. A run that diverges gives only its start."""
    return positions[evenly(len(positions), most)] if run.diverged_at is None else positions[:1]


def params_at(run: ModelRun, position: float) -> Array:
    """At a step or on the way to the next, and small enough to work with."""
    return np.nan_to_num(between(run.params.__getitem__, position)).clip(-1e15, 1e15)
