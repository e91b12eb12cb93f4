"""A data set with the model that is trained on it."""

from functools import cached_property
from typing import Any

import numpy as np

from gdviz.api.command import Memo
from gdviz.arrays import Array
from gdviz.data.dataset import Dataset, Rows, dataset_of
from gdviz.data.naming import counted
from gdviz.data.table import Table
from gdviz.options.settings import Classified, Training
from gdviz.panels.data.zones import Field
from gdviz.report import note
from gdviz.solver.logistic import Logistic
from gdviz.solver.projection import View
from gdviz.solver.terms import Terms
from gdviz.wording.numbers import brief
from gdviz.wording.words import Words


class Problem:
    def __init__(self, view: View, degree: int = 1, standardize: bool = False, l2: float = 0.0) -> None:
        self.view, self.dataset = view, view.dataset
        self.degree, self.standardize, self.l2 = degree, standardize, l2
        dataset = self.dataset
        self.terms = Terms(dataset.train.X, degree, standardize)
        self.objective = self.on(dataset.train, l2)
        # What the picture's numbers come from: the same loss, on the rows that are drawn.
        self.on_sample = self.objective if len(dataset.sample) == dataset.rows else self.on(dataset.drawn, l2)
        self.on_test = self.on(dataset.drawn_test) if dataset.drawn_test else None

    def on(self, rows: Rows, l2: float = 0.0) -> Logistic:
        return Logistic(rows.X, rows.y, self.view.classes, self.terms, l2)

    @cached_property
    def _grid(self) -> tuple[Array, tuple[int, int]]:
        X, shape = self.view.grid(flat=self.degree == 1)
        return np.asfortranarray(self.terms(X)), shape

    def field(self, params: Array) -> Field:
        design, shape = self._grid
        return Field(self.objective.scores(params, design).reshape(-1, *shape), self.degree == 1)

    def start(self, settings: Training) -> tuple[str | tuple[float, ...], Array]:
        """The start's name and its parameters."""
        start = settings.start or ("aside" if self.view.classes == 2 and self.standardize else "zero")
        if start == "aside" and not settings.start:
            note("Starting away from the answer, so that the boundary has a way to go; --start zero starts from zero.")
        return start, self.on_sample.start(start, settings.seed)

    def floor(self) -> float | None:
        """The lowest possible loss on the drawn rows, if there is one."""
        return self.on_sample.minimum[1] if self.on_sample.minimum else None

    def exact_floor(self) -> float | None:
        """The same, for a summary, which speaks only of every row."""
        return self.floor() if self.on_sample is self.objective else None

    def model_phrase(self, say: Words) -> str:
        rows = counted(self.dataset.table, self.dataset.rows, say)
        two = self.view.classes == 2
        return (
            say("Logistic regression on {rows}", rows=rows) if two else say("Softmax regression on {rows}", rows=rows)
        )

    def phrases(self, say: Words, start: Any, shuffle: bool) -> list[str]:
        """How training departs from the plainest case."""
        starts = {"aside": say("starts away from the answer"), "random": say("random start")}
        return [
            say("degree {n}", n=self.degree) * (self.degree > 1),
            f"L2 = {brief(self.l2)}" * bool(self.l2),
            starts.get(start, ""),
            say("not standardised") * (not self.standardize),
            say("not shuffled") * (not shuffle),
        ]

    def summary(self) -> dict[str, Any]:
        terms = {"terms": self.terms.names(list(self.dataset.features))} if self.degree > 1 else {}
        return self.view.summary() | terms


def chosen_dataset(table: Table, settings: Classified, memo: Memo) -> Dataset:
    chosen = (settings.label, settings.features, settings.classes, settings.test, settings.seed)
    return memo(lambda: dataset_of(table, settings), "dataset", *chosen)


def problem_of(dataset: Dataset, settings: Training, memo: Memo) -> Problem:
    view, built_in = memo(lambda: View(dataset), "view", dataset), dataset.table.built_in
    model = (settings.degree or (built_in.degree if built_in else 1), settings.standardize, settings.l2)
    return memo(lambda: Problem(view, *model), "problem", view, *model)
