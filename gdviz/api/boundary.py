"""`gdviz.boundary`."""

from functools import partial

from gdviz.api.command import command
from gdviz.data.dataset import dataset_of
from gdviz.data.inputs import Input
from gdviz.errors import InputError
from gdviz.layouts.one_run import OptimizerScene
from gdviz.options.settings import BoundarySettings
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.losses import loss_named
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.training import note_if_guessing, train


def _compute(data: Input, settings: BoundarySettings, cache: Cache) -> DataExperiment:
    spec = OptimizerSpec.of(settings.optimizer)  # refused before a large table is read
    if loss_named(settings.loss).for_numbers:
        raise InputError("--loss is one for numbers, and a boundary is between classes. Use `regression`.")
    experiment = train(dataset_of(data.table(settings), settings, cache), [spec], settings, cache, by_epoch=False)
    note_if_guessing(experiment, settings)
    return experiment


@command(BoundarySettings)
def boundary(settings: BoundarySettings, data: object = "iris") -> Scene:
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
