"""`gdviz.boundary`."""

from functools import partial

from gdviz.api.command import command
from gdviz.data.inputs import Input
from gdviz.errors import InputError
from gdviz.layouts.one_run import OptimizerScene
from gdviz.options.settings import OneRunSettings
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.budgets import train_one
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.losses import loss_named
from gdviz.solver.problem import dataset_for
from gdviz.solver.training import check_early, note_if_guessing


def _compute(data: Input, settings: OneRunSettings, cache: Cache) -> DataExperiment:
    check_early(settings, settings.optimizer)
    if loss_named(settings.loss).for_numbers:
        raise InputError("--loss is one for numbers, and a boundary is between classes. Use `regression`.")
    experiment = train_one(dataset_for(data.table(settings), settings, cache, continuous=False), settings, cache)
    note_if_guessing(experiment, settings)
    return experiment


@command(OneRunSettings)
def boundary(settings: OneRunSettings, data: object = "iris") -> Scene:
    """One optimizer learning a decision boundary.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.boundary("penguins", optimizer="adam", steps=50, panels=["data", "surface"])
    >>> scene.summary["label"]
    'species'
    """
    return OptimizerScene.of(partial(_compute, Input(data)), settings)
