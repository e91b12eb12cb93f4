"""`gdviz.regression`."""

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
from gdviz.solver.training import check_early


def _compute(data: Input, settings: OneRunSettings, cache: Cache) -> DataExperiment:
    check_early(settings, settings.optimizer)
    if not loss_named(settings.loss, for_numbers=True).for_numbers:
        raise InputError("--loss is one for classes, and a regression fits numbers. Use `boundary`.")
    return train_one(dataset_for(data.table(settings), settings, cache, continuous=True), settings, cache)


@command(OneRunSettings)
def regression(settings: OneRunSettings, data: object = "penguins") -> Scene:
    """One optimizer fitting a line or a curve to numbers.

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
    >>> [run] = gdviz.regression(([1.5, 2.5, 4.0], [4, 6, 9]), optimizer="gd", steps=500).summary["runs"]
    >>> round(run["w"][0], 6), round(run["b"], 6)
    (2.0, 1.0)
    """
    return OptimizerScene.of(partial(_compute, Input(data)), settings)
