"""`gdviz.descend`: training on arrays, a frame at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted, suggestion
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.solver.descent import DEFAULT_STEPS, NETWORK_STEPS, Frame, budgeted, descent_of
from gdviz.solver.losses import loss_named
from gdviz.solver.mixups import note_if_each_is_a_class
from gdviz.solver.models import Scaling
from gdviz.solver.models.spec import ModelSpec, usual_optimizer
from gdviz.solver.objective import DataObjective
from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.solver.rates import with_sound_rate
from gdviz.solver.starts import starting_params

_JUDGED_ROWS = 20_000


def _arrays(X: ArrayLike, y: ArrayLike, classes: Iterable[object] | None, loss: str | None) -> tuple[Array, Array, int]:
    """The features, the labels as training takes them, and the number of classes, which is 0 for numbers."""
    try:
        features = np.asarray(X, dtype=float)
        found, codes = np.unique(np.ravel(y), return_inverse=True)
    except (TypeError, ValueError):
        raise InputError("X must hold only numbers, and y labels of one type with none missing.") from None
    features = features[:, None] if features.ndim == 1 else features
    if features.ndim != 2 or len(features) != len(codes) or not features.size:
        raise InputError(f"X must have a row for each of the {len(codes):,} labels, not shape {features.shape}.")
    if not np.isfinite(features).all() or (found != found).any():
        raise InputError("X or y has missing or infinite values. Drop those rows first.")
    many_numbers = found.dtype.kind in "iuf" and len(found) > limits.CLASSES and classes is None
    if loss_named(loss, many_numbers).for_numbers:
        if found.dtype.kind not in "biuf" or not np.isfinite(found).all():
            raise InputError("To be fitted as numbers, y must hold only finite numbers.")
        return features, found.astype(float)[codes], 0
    if classes is not None:
        order = list(classes)
        for label in found:
            if label not in order:
                raise InputError(f"y holds {quoted(label)}, which is not in classes. {suggestion(label, order)}")
        codes, found = np.array([order.index(label) for label in found])[codes], np.array(order)
    if len(found) < 2:
        raise InputError(f"y has one class, {quoted(found[0])}. A boundary needs two or more.")
    limits.within(len(found), limits.CLASSES, "classes", "Is y continuous?")
    return features, codes, len(found)


def descend(
    X: ArrayLike,
    y: ArrayLike,
    optimizer: object = None,
    *,
    steps: int | None = None,
    epochs: float | None = None,
    standardize: bool = True,
    shuffle: bool = True,
    seed: int = 0,
    model: object = None,
    degree: int = 1,
    loss: str | None = None,
    l2: float = 0.0,
    start: str | Iterable[float] | None = None,
    classes: Iterable[object] | None = None,
) -> Iterator[Frame]:
    """Train a model lazily, a step at a time.

    Parameters
    ----------
    X, y
        Rows of features, and a label for each. Labels with over 20 distinct numbers are fitted as numbers.
    optimizer
        `name:key=value,…`, a `torch.optim` class, or an object with `init` and `update` or `step`.
        By default as for `boundary`.
    steps, epochs
        The budget; 300 steps by default, and 600 for a network.
    standardize, shuffle, seed, model, degree, loss, l2, start
        As for `boundary`, except that a linear model starts from zero by default.
    classes
        The classes in order; by default they are sorted. Of two, the last is the positive one.

    Returns
    -------
    Iterator[Frame]
        A frame for each step. Step 0, the start, comes first.

    Examples
    --------
    >>> *_, last = gdviz.descend([[0], [1], [2], [3]], ["a", "a", "b", "b"], "gd", steps=5)
    >>> last.step, last.accuracy
    (5, 1.0)
    """
    given = {"steps": steps, "epochs": epochs, "seed": seed, "degree": degree, "loss": loss, "l2": l2, "start": start}
    settings = Training().changed(given)
    kind = ModelSpec.of(model, settings.seed)
    features, labels, count = _arrays(X, y, classes, settings.loss)
    if not loss:
        note_if_each_is_a_class(len(labels), count)
    rows, criterion = len(labels), loss_named(settings.loss, not count)
    criterion.check(count)
    built = kind.built(Scaling.suited(features, labels, count, settings.degree or 1, standardize), count)
    objective = DataObjective(built, criterion, features, labels, settings.l2)
    sample = np.random.RandomState(0).randint(rows, size=_JUDGED_ROWS) if rows > _JUDGED_ROWS else slice(None)
    on_sample = DataObjective(built, criterion, features[sample], labels[sample], settings.l2)
    spec = OptimizerSpec.of(optimizer or usual_optimizer(kind, criterion)).suited(objective)
    first = starting_params(objective, settings.start or (None if kind.is_network else "zero"), settings.seed)
    settings = budgeted(replace(settings, shuffle=shuffle), NETWORK_STEPS if kind.is_network else DEFAULT_STEPS)
    descent = with_sound_rate(descent_of(objective, spec, first, settings), on_sample)
    return (Frame(step, epoch, batch, params, objective) for step, params, batch, _, epoch in descent)
