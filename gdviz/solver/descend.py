"""`gdviz.descend`: training on arrays, a frame at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted, suggestion
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.solver.descent import Descent, Frame, budget
from gdviz.solver.logistic import Logistic
from gdviz.solver.rates import with_sound_rate
from gdviz.solver.spec import OptimizerSpec
from gdviz.solver.terms import Terms

_JUDGED_ROWS = 20_000


def _arrays(X: Any, y: Any, classes: Any) -> tuple[Array, Array, int]:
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
    X: Any,
    y: Any,
    optimizer: Any = "minibatch",
    *,
    steps: int | None = None,
    epochs: float | None = None,
    standardize: bool = True,
    shuffle: bool = True,
    seed: int = 0,
    degree: int = 1,
    l2: float = 0.0,
    start: Any = "zero",
    classes: Any = None,
) -> Iterator[Frame]:
    """Train lazily, giving a Frame for each step; step 0, the start, comes first.

    Classes are sorted unless `classes` orders them; of two, the last is the positive one.
    """
    given = {"steps": steps, "epochs": epochs, "seed": seed, "degree": degree, "l2": l2, "start": start}
    settings = Training().changed(given)
    spec = OptimizerSpec.of(optimizer).capped_for(settings.l2)
    features, codes, count = _arrays(X, y, classes)
    rows = len(codes)
    objective = Logistic(features, codes, count, Terms(features, settings.degree or 1, standardize), settings.l2)
    first = objective.start(settings.start or "zero", settings.seed)
    descent = Descent(objective, spec, first, budget(settings, spec, rows), shuffle, settings.seed)
    sample = np.random.RandomState(0).randint(rows, size=_JUDGED_ROWS) if rows > _JUDGED_ROWS else slice(None)
    descent = with_sound_rate(descent, Logistic(features[sample], codes[sample], count, objective.terms, settings.l2))
    return (Frame(step, descent.epoch_at(step), batch, params, objective) for step, params, batch in descent)
