"""Losses say how badly scores fit labels. Each is a module that defines `LOSS`, listed in options/catalog.py."""

from abc import ABC, abstractmethod

import numpy as np

from gdviz.arrays import Array
from gdviz.options.catalog import module_for

Metrics = dict[str, Array]


class Loss(ABC):
    """`scores` are (…, outputs, rows), and `y` holds each row's position among the classes.

    Two classes have one output, the last class's lead; more have an output each. A loss `for_numbers` has one output,
    and its `y` holds the numbers, standardised if the features are.
    """

    caption: str  # over the plot of the loss
    gradient_rule = ""  # mathtext for the mean gradient of a batch, without its dollar signs
    row_rule: tuple[str, ...] = ()  # lines of mathtext for a plain step on one row, where that has a form of its own
    margin: float | None = None  # the score up to which a row still pushes; None where scores are log-odds or numbers
    headline = "accuracy"  # the metric by which runs are compared
    usual_optimizer = "minibatch"
    for_numbers = False

    @abstractmethod
    def __call__(self, scores: Array, y: Array) -> Array:
        """The (…, rows) loss of each row."""

    @abstractmethod
    def gradient(self, scores: Array, y: Array) -> Array:
        """The derivative of each row's loss by its (outputs, rows) scores."""

    def metrics(self, scores: Array, y: Array) -> Metrics:
        """(…, rows) values whose means go into the readout, the CSV and the summary."""
        losses = self(scores, y)
        return {"loss": losses, "accuracy": np.where(np.isnan(losses), np.nan, predicted(scores) == y)}

    def as_reported(self, means: Metrics, y: Array, unit: float) -> Metrics:
        """The means of the metrics, or of the loss alone, as users see them. `unit` is what 1 of `y` is in the data."""
        return means

    def pushes(self, scores: Array, y: Array) -> Array:
        """Which rows have a gradient, given one model's scores."""
        return np.count_nonzero(self.gradient(scores, y), axis=0) > 0

    def check(self, classes: int) -> None:
        """Refuse a label that it cannot take."""
        return

    def exact_minimum(self, X: Array, y: Array, l2: float) -> Array | None:
        """A linear model's best parameters, if a formula gives them."""
        return None

    def model_phrase(self, classes: int) -> str:
        """What a subtitle calls a linear model with this loss."""
        return "Linear classifier on {rows}"


def loss_named(name: str | None, for_numbers: bool = False) -> Loss:
    """With no name, the usual loss for classes or for numbers."""
    return module_for("solver.losses", name or ("squared" if for_numbers else "cross-entropy")).LOSS


def per_class(scores: Array) -> Array:
    """Scores with a row for each class: of two classes, the first gets 0."""
    return scores if scores.shape[-2] > 1 else np.concatenate([np.zeros_like(scores), scores], axis=-2)


def predicted(scores: Array) -> Array:
    """The class that each row is given."""
    return (scores[..., 0, :] > 0).astype(int) if scores.shape[-2] == 1 else scores.argmax(axis=-2)
