"""`gdviz.compare`."""

from dataclasses import replace
from functools import partial

from gdviz.api.command import command
from gdviz.data.dataset import Dataset
from gdviz.data.inputs import Input
from gdviz.layouts.several_runs import CompareScene
from gdviz.options import limits
from gdviz.options.settings import CompareSettings
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.optimizers.spec import OptimizerSpec, specs_of
from gdviz.solver.problem import dataset_for, model_for
from gdviz.solver.training import check_early, note_if_guessing, train

_OPTIMIZERS = ("gd", "sgd", "minibatch", "adam")
_EPOCHS, _NETWORK_EPOCHS, _MOST_STEPS = 8, 100, 100_000
_FAIR_BATCH = 10


def _specs(settings: CompareSettings) -> list[OptimizerSpec]:
    specs = specs_of(settings.optimizers or _OPTIMIZERS, fewest=2)
    if settings.steps:
        return specs
    # On the epoch clock, a run that took all rows at once would lose only for taking fewer steps.
    return [s if s.built_in and s.name in ("gd", "sgd") else replace(s, usual_batch=_FAIR_BATCH) for s in specs]


def _usual_budget(dataset: Dataset, specs: list[OptimizerSpec], wanted: int, cache: Cache) -> tuple[Dataset, int]:
    """The rows and the epochs that keep every run within the most steps."""
    rows, most = len(dataset.train), min(spec.batch(limits.TABLE_ROWS) for spec in specs) * (_MOST_STEPS // _EPOCHS)
    if rows > max(_MOST_STEPS, most):
        note(
            f"All runs get {_EPOCHS} epochs on a stratified sample of {most:,} of the {rows:,} rows;"
            " --epochs or --steps uses every row."
        )
        return cache.call(Dataset.sampled, dataset, most), _EPOCHS
    if (epochs := min(_MOST_STEPS // spec.steps_per_epoch(rows) for spec in specs)) < wanted:
        note(f"Running {epochs} epochs, so that no run passes {_MOST_STEPS:,} steps; --epochs sets another budget.")
    return dataset, min(epochs, wanted)


def _compute(data: Input, settings: CompareSettings, cache: Cache) -> DataExperiment:
    check_early(settings)
    specs = _specs(settings)
    dataset = dataset_for(data.table(settings), settings, cache)
    if not (settings.steps or settings.epochs):
        wanted = _NETWORK_EPOCHS if model_for(dataset.table, settings).is_network else _EPOCHS
        dataset, epochs = _usual_budget(dataset, specs, wanted, cache)
        settings = replace(settings, epochs=epochs)
    experiment = train(dataset, specs, settings, cache)
    note_if_guessing(experiment, settings)
    return experiment


@command(CompareSettings)
def compare(settings: CompareSettings, data: object = "penguins") -> Scene:
    """Two to nine optimizers side by side, from the same start and with the same shuffles.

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
