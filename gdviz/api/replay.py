"""`gdviz.replay`."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from gdviz.api.command import command
from gdviz.data.models import feature_names
from gdviz.data.table import table_of
from gdviz.errors import InputError
from gdviz.layouts.one_run import ReplayScene
from gdviz.options.settings import Modelled
from gdviz.reuse import Cache, Noted
from gdviz.scene.scene import Scene
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.problem import dataset_for
from gdviz.solver.replay import ModelsRun, method_for, replay_weights


def _record(data: object, steps: Iterable[object], settings: Modelled) -> DataExperiment:
    if isinstance(settings.test, float):
        raise InputError(
            "test= cannot be a fraction here: your loop cannot know the split, so it has trained on those rows too."
            " Split the data yourself, and pass the held-out rows as test=."
        )
    table = table_of(data, settings)
    if not isinstance(steps, Iterable):
        raise InputError(
            f"steps must be a list or a generator with an item for each step, not a {type(steps).__name__}."
        )
    remaining = iter(steps)
    if (first := next(remaining, None)) is None:
        raise InputError("steps is empty. Yield (w, b), or the model, after each step of training.")
    features = settings.features or feature_names(first, table) or ("all",)
    dataset, items = dataset_for(table, replace(settings, features=features), Cache()), chain([first], remaining)
    if hasattr(first, method_for(dataset)):
        return DataExperiment(runs=[ModelsRun(dataset, items, settings)], problem=None)
    return replay_weights(dataset, items, settings)


def _recorded(experiment: Noted[DataExperiment], settings: Modelled, cache: Cache) -> DataExperiment:
    return experiment.get()


@command(Modelled)
def replay(settings: Modelled, data: object, steps: Iterable[object]) -> Scene:
    """Animate training that was done elsewhere.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    steps
        Read once. It yields (w, b) in the data's units, or models with `predict_proba` or, for numbers, `predict`.
        By default the features are those that the model names, or else every column of numbers.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> X, y = [[0.5], [1.5], [2.5], [3.5]], ["a", "a", "b", "b"]
    >>> gdviz.replay((X, y), (([w], -2 * w) for w in range(5))).summary["runs"][0]["accuracy"]
    1.0
    """
    return ReplayScene.of(partial(_recorded, Noted.of(_record, data, steps, settings)), settings)
