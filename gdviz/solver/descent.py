"""The training loop, and the frames that it emits."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, Protocol

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted, suggestion
from gdviz.options import limits
from gdviz.options.settings import Training
from gdviz.solver.logistic import Logistic
from gdviz.solver.metrics import Metrics
from gdviz.solver.optimizers import AdamW
from gdviz.solver.recipe import SCHEDULES, Recipe
from gdviz.solver.terms import Terms

DEFAULT_STEPS = 300
NO_ROWS = np.empty(0, dtype=int)


class Objective(Protocol):
    @property
    def rows(self) -> int: ...

    @property
    def is_weight(self) -> Array:
        """Which parameters are weights, and not biases."""

    def gradient(self, params: Array, batch: Array) -> Array: ...

    def losses(self, params: Array) -> Array: ...

    @property
    def minimum(self) -> tuple[Array, float] | None: ...


@dataclass(frozen=True, eq=False)
class Frame:
    """The model after `step` updates. Its metrics cost a pass over the rows, so they wait to be asked for."""

    step: int
    epoch: float
    batch: Array = field(repr=False)  # the rows that this step learned from
    params: Array = field(repr=False)  # as trained
    _objective: Logistic = field(repr=False)

    @property
    def w(self) -> Array:
        return self._objective.weights(self.params)[0]

    @property
    def b(self) -> Any:
        return self._objective.weights(self.params)[1]

    @cached_property
    def _metrics(self) -> Metrics:
        return self._objective.metrics(self.params[None])

    @property
    def loss(self) -> float:
        return float(self._metrics.loss[0])

    @property
    def error(self) -> float:
        return float(self._metrics.error[0])

    @property
    def accuracy(self) -> float:
        return float(self._metrics.accuracy[0])


def _batches(rows: int, size: int, shuffle: bool, seed: int) -> Iterator[Array]:
    order = np.arange(rows)
    order.flags.writeable = False
    if size == rows:
        yield from repeat(order)
    random = np.random.RandomState(seed)
    while True:
        if shuffle:
            order = random.permutation(rows)
            order.flags.writeable = False
        for first in range(0, rows, size):
            yield order[first : first + size]


@dataclass(frozen=True, eq=False)
class Descent:
    """A run, yet to be made. Iterating it gives (step, parameters, batch), the same every time."""

    objective: Objective
    recipe: Recipe
    start: Array
    steps: int
    shuffle: bool = True
    seed: int = 0

    def epoch_at(self, step: Any) -> Any:
        return self.recipe.epoch_at(step, self.objective.rows)

    def __iter__(self) -> Iterator[tuple[int, Array, Array]]:
        objective, optimizer, params = self.objective, self.recipe.optimizer, self.start
        rate, schedule = self.recipe.lr, SCHEDULES[self.recipe.schedule]
        decay = optimizer.weight_decay * objective.is_weight if isinstance(optimizer, AdamW) else None
        batches = _batches(objective.rows, self.recipe.batch(objective.rows), self.shuffle, self.seed)
        state = optimizer.init(params.copy())
        params.flags.writeable = False
        yield 0, params, NO_ROWS
        for done, batch in zip(range(self.steps), batches):
            lr = rate * schedule(done / self.steps)
            with np.errstate(all="ignore"):  # a diverging run is a result, not a fault
                change, state = optimizer.update(objective.gradient(params, batch), state, lr)
                params = params + change if decay is None else params * (1 - lr * decay) + change
            params.setflags(write=False)
            yield done + 1, params, batch


def budget(settings: Training, recipe: Recipe, rows: int, fewest: int = 1) -> int:
    """How many steps `--steps` or `--epochs` allows a recipe."""
    if settings.steps and settings.epochs:
        raise InputError("Give --steps or --epochs, not both.")
    if not settings.epochs:
        return settings.steps or DEFAULT_STEPS
    limits.within(settings.epochs * recipe.steps_per_epoch(rows), limits.STEPS, "steps", "Lower --epochs.")
    return max(fewest, recipe.steps_within(settings.epochs, rows))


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
    recipe = Recipe.of(optimizer).capped_for(settings.l2)
    features, codes, count = _arrays(X, y, classes)
    rows = len(codes)
    objective = Logistic(features, codes, count, Terms(features, settings.degree or 1, standardize), settings.l2)
    first = objective.start(settings.start or "zero", settings.seed)
    descent = Descent(objective, recipe, first, budget(settings, recipe, rows), shuffle, settings.seed)
    return (Frame(step, descent.epoch_at(step), batch, params, objective) for step, params, batch in descent)
