"""`gdviz.regression`."""

from dataclasses import replace
from functools import partial

from gdviz.api.command import command
from gdviz.data.dataset import dataset_of
from gdviz.data.inputs import Input
from gdviz.errors import InputError
from gdviz.layouts.one_run import OptimizerScene
from gdviz.options.settings import RegressionSettings
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.losses import loss_named
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.training import train

_OPTIMIZER, _STEPS = "minibatch", 80


def _compute(data: Input, settings: RegressionSettings, cache: Cache) -> DataExperiment:
    OptimizerSpec.of(settings.optimizer or _OPTIMIZER)  # refused before a large table is read
    if not loss_named(settings.loss, for_numbers=True).for_numbers:
        raise InputError("--loss is one for classes, and a regression fits numbers. Use `boundary`.")
    dataset = dataset_of(data.table(settings), settings, cache, continuous=True)
    built_in = dataset.table.built_in
    spec = OptimizerSpec.of(settings.optimizer or (built_in and built_in.optimizer) or _OPTIMIZER)
    if not (settings.steps or settings.epochs):
        settings = replace(settings, steps=built_in.steps if built_in and built_in.steps else _STEPS)
    return train(dataset, [spec], settings, cache, by_epoch=False)


@command(RegressionSettings)
def regression(settings: RegressionSettings, data: object = "penguins") -> Scene:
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
