"""`gdviz.replay`."""

from collections.abc import Iterable

from gdviz.api.command import command
from gdviz.layouts.replays import replay_scene
from gdviz.options.settings import ReplaySettings
from gdviz.reuse import Noted
from gdviz.scene.scene import Scene
from gdviz.solver.replay.loops import replayed


@command(ReplaySettings)
def replay(settings: ReplaySettings, data: object, steps: Iterable[object]) -> Scene:
    """Animate training that was done elsewhere.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    steps
        One loop, or a dict of loops by name. A loop is read once. It yields (w, b) in the data's units, PyTorch
        modules, models with `predict_proba`, `decision_function` or `predict`, or functions from rows to scores.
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
    return replay_scene(Noted.of(replayed, data, steps, settings), settings)
