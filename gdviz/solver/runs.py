"""A finished run as the layouts see it: its kept steps, and what can be asked about each."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.export.job import Sheet
from gdviz.panels.data.zones import Field
from gdviz.solver.descent import Frame
from gdviz.solver.history import History
from gdviz.solver.metrics import Metrics
from gdviz.solver.problem import Problem
from gdviz.solver.projection import View

_ROWS_AT_ONCE = 512


class Run(ABC):
    def __init__(self, history: History) -> None:
        self.history = history
        self.steps, self.losses = history.steps, history.losses

    @property
    def diverged_at(self) -> int | None:
        return self.history.diverged_at

    @abstractmethod
    def state(self, index: int) -> Array:
        """What pacing watches for movement."""

    @abstractmethod
    def frame(self, index: int) -> Any:
        """What a user's own panel is given."""

    @abstractmethod
    def outcome(self) -> dict[str, Any]:
        """The last step, judged on every row."""

    @abstractmethod
    def sheet(self) -> Sheet: ...

    def summary(self) -> dict[str, Any]:
        blew_up_at = self.history.blew_up_at
        outcome = self.outcome() if blew_up_at is None else dict.fromkeys(self.outcome())
        status = {"diverged": self.diverged_at is not None, "diverged_at": self.diverged_at}
        return {"steps": blew_up_at or self.steps[-1]} | outcome | status


class Classifier(Run):
    view: View

    @abstractmethod
    def field(self, index: int) -> Field: ...

    @abstractmethod
    def wrong(self, index: int) -> Array:
        """Which of the drawn rows the model gets wrong."""

    @abstractmethod
    def metrics(self, indices: Array, test: bool = False) -> Metrics:
        """On the drawn rows, or the drawn held-out ones."""

    def weights(self, index: int) -> Array | None:
        """A row of w and b for each score, if the model is linear."""
        return None

    @cached_property
    def test_losses(self) -> Array | None:
        return self.metrics(np.arange(len(self.steps)), test=True).loss if self.view.dataset.test else None


def named_metrics(metrics: Metrics, test: Metrics | None) -> dict[str, Any]:
    named = {"error": metrics.error, "loss": metrics.loss, "accuracy": metrics.accuracy}
    return named | ({"test_loss": test.loss, "test_accuracy": test.accuracy} if test else {})


def in_blocks(steps: Iterable[tuple[int, Array, Array]]) -> Iterator[tuple[Array, Array]]:
    """Step numbers and parameters, a block at a time, up to the first step that is not finite."""
    remaining = ((step, params) for step, params, _ in steps)
    while block := list(islice(remaining, _ROWS_AT_ONCE)):
        numbers, params = map(np.array, zip(*block))
        broken = np.flatnonzero(~np.isfinite(params).all(axis=1))
        end = broken[0] + 1 if len(broken) else len(block)
        yield numbers[:end], params[:end]
        if len(broken):
            return


class Linear(Classifier):
    def __init__(self, history: History, problem: Problem) -> None:
        super().__init__(history)
        self.problem, self.view, self.params = problem, problem.view, history.params

    def state(self, index: int) -> Array:
        return self.problem.on_sample.probabilities(self.params[index], self.view.probe).ravel()

    def frame(self, index: int) -> Frame:
        history = self.history
        step, epoch = int(self.steps[index]), float(history.epochs[index])
        return Frame(step, epoch, history.batches[index], self.params[index], self.problem.on_sample)

    def field(self, index: int) -> Field:
        return self.problem.field(self.params[index])

    def wrong(self, index: int) -> Array:
        on_sample = self.problem.on_sample
        return on_sample.scores(self.params[index], on_sample.design).argmax(axis=0) != on_sample.y

    def metrics(self, indices: Array, test: bool = False) -> Metrics:
        objective = self.problem.on_test if test and self.problem.on_test else self.problem.on_sample
        distinct, back = np.unique(indices, return_inverse=True)
        return Metrics(*np.array(objective.metrics(self.params[distinct]))[:, back])

    def weights(self, index: int) -> Array:
        return self.problem.objective.raw(self.params[index])

    @cached_property
    def _outcome(self) -> dict[str, Any]:
        problem, last, test = self.problem, self.params[-1:], self.view.dataset.test
        named = named_metrics(problem.objective.metrics(last), problem.on(test).metrics(last) if test else None)
        return dict(zip("wb", problem.objective.weights(last[0]))) | {key: value[0] for key, value in named.items()}

    def outcome(self) -> dict[str, Any]:
        return self._outcome

    def sheet(self) -> Sheet:
        """Every step, by running again: a history keeps only some."""
        problem, dataset, descent = self.problem, self.view.dataset, self.history.descent
        owners = [""] if self.view.classes == 2 else [f"_{name}" for name in dataset.classes]
        terms = problem.terms.names(list(dataset.features))
        weights = [name for owner in owners for name in (*(f"w{owner}_{term}" for term in terms), f"b{owner}")]

        def columns(steps: Array, params: Array) -> dict[str, Any]:
            test = problem.on_test.metrics(params) if problem.on_test else None
            clock = {"step": steps} | ({"epoch": descent.epoch_at(steps)} if descent else {})
            raw = problem.objective.raw(params).reshape(len(params), -1)
            return clock | named_metrics(problem.on_sample.metrics(params), test) | dict(zip(weights, raw.T))

        blocks = in_blocks(descent) if descent else [(self.steps, self.params)]
        rows = (row for block in blocks for row in zip(*(column.tolist() for column in columns(*block).values())))
        return list(columns(self.steps[:1], self.params[:1])), rows
