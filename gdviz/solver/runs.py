"""A finished run: its kept steps, and what can be asked about each. An index is a position among those steps."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, Sheet, between
from gdviz.solver.descent import Frame, Step
from gdviz.solver.functions import Function
from gdviz.solver.history import History, most_kept
from gdviz.solver.losses import Loss, Metrics, predicted
from gdviz.solver.models.linear import Linear
from gdviz.solver.problem import Problem
from gdviz.solver.projection import DataPlane, Field

_ROWS_AT_ONCE = 512
_MOST_WEIGHT_COLUMNS = 1_000
LAST = np.array([-1])


def _in_blocks(steps: Iterable[Step], size: int) -> Iterator[tuple[Array, Array, Array]]:
    """Step numbers, parameters and epochs, a block at a time, up to the first step that is not finite."""
    remaining = ((step, params, epoch) for step, params, _, _, epoch in steps)
    while block := list(islice(remaining, size)):
        numbers, params, epochs = map(np.array, zip(*block))
        broken = np.flatnonzero(~np.isfinite(params).all(axis=1))
        end = broken[0] + 1 if len(broken) else len(block)
        yield numbers[:end], params[:end], epochs[:end]
        if len(broken):
            return


def with_held_out(loss: Loss, metrics: Metrics, held_out: Metrics | None) -> Metrics:
    return metrics | {f"test_{name}": held_out[name] for name in ("loss", loss.headline) if held_out}


class Run(ABC):
    held_out_losses: Array | None = None
    name = "replay"  # of training done elsewhere; a run of gdviz's own is named after its settings

    def __init__(self, history: History) -> None:
        self.history, self.diverged_at = history, history.diverged_at
        self.steps, self.params, self.losses = history.steps, history.params, history.losses

    @abstractmethod
    def state(self, index: int) -> Array:
        """What pacing watches for movement."""

    @abstractmethod
    def frame(self, index: int) -> object:
        """What a user's own panel is given."""

    @abstractmethod
    def metrics(self, indices: Array) -> Metrics:
        """The numbers that a picture shows."""

    @abstractmethod
    def columns(self, steps: Array, params: Array, epochs: Array | None) -> Metrics:
        """The columns of the CSV for some steps."""

    @cached_property
    def outcome(self) -> dict[str, object]:
        """The last step, judged on every row."""
        return {name: values[0] for name, values in self.metrics(LAST).items()}

    def judged(self, params: Array) -> dict[str, float]:
        """The metrics, on every row, of its model at other parameters. Only a run of gdviz's own has them."""
        raise NotImplementedError

    def fair_loss(self, params: Array) -> float:
        """The loss by which runs are ranked."""
        return self.judged(params)["loss"]

    @np.errstate(all="ignore")
    def next_moves(self, indices: Array) -> Array:
        """The change that the next step makes to the parameters. Steps that were not kept are run again."""
        known, descent = dict(zip(self.steps.tolist(), self.params)), self.history.descent
        following = (self.steps[indices] + 1).tolist()
        if descent and (missing := set(following) - known.keys()):
            # One more step can follow the last, unless a schedule has ended there.
            longer = replace(descent, steps=descent.steps + (descent.spec.schedule == "constant"))
            known |= {step: params for step, params, *_ in islice(longer, max(missing) + 1) if step in missing}
        return np.array([known.get(step, self.params[0] * np.nan) for step in following]) - self.params[indices]

    @property
    def best_index(self) -> int | None:
        """Where the held-out loss is lowest."""
        losses = self.held_out_losses
        return None if losses is None else int(np.nan_to_num(losses, nan=np.inf).argmin())

    def summary(self) -> dict[str, object]:
        blew_up_at = self.history.blew_up_at
        outcome = self.outcome if blew_up_at is None else dict.fromkeys(self.outcome)
        status = {"diverged": self.diverged_at is not None, "diverged_at": self.diverged_at}
        best = {} if self.best_index is None else {"best_test_step": self.steps[self.best_index]}
        cost = {} if self.history.evaluations is None else {"evaluations": self.history.evaluations}
        return {"steps": blew_up_at or self.steps[-1]} | cost | outcome | best | status

    def sheet(self) -> Sheet:
        """Every step, by running again, since a history keeps only some."""
        size = min(_ROWS_AT_ONCE, most_kept(self.params.shape[1] or 1))
        descent = self.history.descent
        blocks = _in_blocks(descent, size) if descent else [(self.steps, self.params, None)]
        rows = (row for block in blocks for row in zip(*(column.tolist() for column in self.columns(*block).values())))
        return list(self.columns(self.steps[:1], self.params[:1], np.zeros(1) if descent else None)), rows


class Position(NamedTuple):
    """A frame of a run on a function."""

    step: int
    x: float
    y: float
    loss: float


class PositionOnCurve(NamedTuple):
    """A frame of a run on a function of one variable."""

    step: int
    x: float
    loss: float


class FunctionRun(Run):
    def __init__(self, history: History, function: Function) -> None:
        super().__init__(history)
        self._function = function

    def state(self, index: int) -> Array:
        first = self.params[0]
        return np.tanh((self.params[index] - first) / (10 + np.abs(first)))  # a runaway cannot take every frame

    def frame(self, index: int) -> Position | PositionOnCurve:
        kind = Position if self.params.shape[1] == 2 else PositionOnCurve
        return kind._make([int(self.steps[index]), *self.params[index].tolist(), float(self.losses[index])])

    def metrics(self, indices: Array) -> Metrics:
        return dict(zip("xy", self.params[indices].T)) | {"loss": self.losses[indices]}

    def judged(self, params: Array) -> dict[str, float]:
        return dict(zip("xy", params)) | {"loss": self._function.value(params)}

    def columns(self, steps: Array, params: Array, epochs: Array | None) -> Metrics:
        return {"step": steps} | dict(zip("xy", params.T)) | {"loss": self._function.losses(params)}


class DataRun(Run):
    """A run of any model on data. Where rows are held out, its metrics include `test_loss` and the like."""

    plane: DataPlane
    loss: Loss
    problem: Problem | None = None  # None for models that are known only by their predictions

    @abstractmethod
    def field(self, index: int) -> Field: ...

    @abstractmethod
    def predictions(self, index: int) -> Array:
        """The class or the number that the model gives each drawn row: training rows, and then held-out ones."""

    @abstractmethod
    def pushing(self, index: int) -> Array:
        """Under a loss with a margin, which of the drawn training rows have a gradient."""

    @property
    def margin(self) -> float | None:
        """As in its Fields: None if its scores tell how sure it is."""
        return self.loss.margin

    def field_at(self, position: float) -> Field:
        """The field at a step, or on the way to the next."""
        if not position % 1:
            return self.field(int(position))
        fields = {index: self.field(index) for index in (int(position), int(position) + 1)}
        return fields[int(position)]._replace(scores=between(lambda index: fields[index].scores, position))

    def weights(self, index: int) -> Array | None:
        """A row of w and b for each output, if the model is linear."""
        return None

    @property
    def headline(self) -> str:
        """The metric by which runs are compared: the held-out one, if any rows are held out."""
        return f"test_{self.loss.headline}" if self.plane.test else self.loss.headline


class ModelRun(DataRun):
    """A run whose model gdviz can evaluate at any parameters."""

    problem: Problem

    def __init__(self, history: History, problem: Problem, held_out_losses: Array | None = None) -> None:
        """`held_out_losses` spares finding them again."""
        super().__init__(history)
        self.problem, self.plane, self.loss = problem, problem.plane, problem.objective.loss
        if held_out_losses is not None:
            self.held_out_losses = held_out_losses[: len(self.steps)]
        elif problem.on_test:
            self.held_out_losses = problem.on_test.losses(self.params)

    def state(self, index: int) -> Array:
        return self.plane.watched(
            self.problem.as_shown(self.problem.on_sample.scores(self.params[index], self.plane.probes))
        )

    def frame(self, index: int) -> Frame:
        step, history, objectives = int(self.steps[index]), self.history, (self.problem.on_sample, self.problem.on_test)
        return Frame(step, float(history.epoch_at(step)), history.batches[index], self.params[index], *objectives)

    def field(self, index: int) -> Field:
        return self.problem.field(self.params[index])

    def predictions(self, index: int) -> Array:
        objectives = [one for one in (self.problem.on_sample, self.problem.on_test) if one]
        scores = self.problem.as_shown(np.concatenate([one.scores(self.params[index]) for one in objectives], axis=1))
        return predicted(scores) if self.plane.classes else scores[0]

    def pushing(self, index: int) -> Array:
        return self.loss.pushes(self.problem.on_sample.scores(self.params[index]), self.plane.train.y)

    def weights(self, index: int) -> Array | None:
        model = self.problem.model
        return model.raw(self.params[index]) if isinstance(model, Linear) else None

    def _metrics_of(self, params: Array) -> Metrics:
        on_test = self.problem.on_test
        return with_held_out(
            self.loss, self.problem.on_sample.metrics(params), on_test.metrics(params) if on_test else None
        )

    def metrics(self, indices: Array) -> Metrics:
        distinct, back = np.unique(indices, return_inverse=True)
        return {name: values[back] for name, values in self._metrics_of(self.params[distinct]).items()}

    def judged(self, params: Array) -> dict[str, float]:
        test = self.plane.dataset.test
        held_out = self.problem.unpenalised_on(test).metrics(params[None]) if test else None
        metrics = with_held_out(self.loss, self.problem.objective.metrics(params[None]), held_out)
        return {name: values[0] for name, values in metrics.items()}

    def fair_loss(self, params: Array) -> float:
        """Held out if any rows are, and without the penalty."""
        dataset = self.plane.dataset
        return self.problem.unpenalised_on(dataset.test or dataset.train).losses(params[None])[0]

    @cached_property
    def outcome(self) -> dict[str, object]:
        return dict(zip("wb", self.problem.model.weights(self.params[-1]))) | self.judged(self.params[-1])

    def columns(self, steps: Array, params: Array, epochs: Array | None) -> Metrics:
        clock = {"step": steps} | ({} if epochs is None else {"epoch": epochs})
        return clock | self._metrics_of(params) | self._weight_columns(params)

    def _weight_columns(self, params: Array) -> Metrics:
        """A linear model's by class and term. A network's by layer, neuron and input, unless there are too many."""
        dataset, model = self.plane.dataset, self.problem.model
        if isinstance(model, Linear):
            owners = [""] if model.outputs == 1 else [f"_{name}" for name in dataset.classes]
            terms = model.terms.names(list(dataset.features))
            names = [name for owner in owners for name in (*(f"w{owner}_{term}" for term in terms), f"b{owner}")]
            return dict(zip(names, model.raw(params).reshape(len(params), -1).T))
        layers = model.raw_layers(params) if params.shape[1] <= _MOST_WEIGHT_COLUMNS else []
        return {
            "_".join([f"{letter}{depth}", *(str(i + 1) for i in place)]): part[:, *place]
            for depth, layer in enumerate(layers, 1)
            for letter, part in zip("wb", layer)
            for place in np.ndindex(part.shape[1:])
        }
