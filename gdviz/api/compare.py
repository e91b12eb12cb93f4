"""`gdviz.compare`."""

from dataclasses import replace
from functools import partial

from gdviz.api.command import command
from gdviz.data.inputs import Input
from gdviz.layouts.several_runs import CompareScene
from gdviz.options.settings import CompareSettings
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.budgets import train_by_epoch, train_varied
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.optimizers.spec import OptimizerSpec, specs_of
from gdviz.solver.problem import dataset_for, model_for
from gdviz.solver.training import check_early, note_if_guessing, train
from gdviz.solver.variants import variants_of

_OPTIMIZERS = ("gd", "sgd", "minibatch", "adam")
_EPOCHS, _NETWORK_EPOCHS = 8, 100
_FAIR_BATCH = 10


def _fair(spec: OptimizerSpec) -> OptimizerSpec:
    """On the epoch clock, a run that took all rows at once would lose only for taking fewer steps."""
    keeps_its_own = (spec.built_in and spec.name in ("gd", "sgd")) or not spec.suits_small_batches
    return spec if keeps_its_own else replace(spec, usual_batch=_FAIR_BATCH)


def _of_optimizers(data: Input, settings: CompareSettings, cache: Cache) -> DataExperiment:
    specs = specs_of(settings.optimizers or _OPTIMIZERS, fewest=2)
    variants = variants_of(specs if settings.steps else list(map(_fair, specs)), settings)
    dataset = dataset_for(data.table(settings), settings, cache)
    if settings.steps or settings.epochs:
        return train(dataset, variants, cache)
    wanted = _NETWORK_EPOCHS if model_for(dataset.table, settings).is_network else _EPOCHS
    return train_by_epoch(dataset, variants, wanted, cache)


def _compute(data: Input, settings: CompareSettings, cache: Cache) -> DataExperiment:
    check_early(settings, *settings.optimizers or ())
    if settings.vary:
        experiment = train_varied(dataset_for(data.table(settings), settings, cache), settings, cache)
    else:
        experiment = _of_optimizers(data, settings, cache)
    note_if_guessing(experiment, settings)
    return experiment


@command(CompareSettings)
def compare(settings: CompareSettings, data: object = "penguins") -> Scene:
    """Two to nine optimizers or settings side by side, from the same start and with the same shuffles.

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
    >>> scene = gdviz.compare("iris", optimizers=["gd:lr=0.1", "gd:lr=3"], steps=20)
    >>> [run["name"] for run in scene.summary["runs"]]
    ['η=0.1', 'η=3']
    """
    return CompareScene.of(partial(_compute, Input(data)), settings)
