"""How well class scores fit the labels."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array


class Metrics(NamedTuple):
    """Each is a number for one model, or an array for several."""

    loss: Array
    error: Array
    accuracy: Array


def log_probabilities(scores: Array) -> Array:
    """Log-softmax over the classes of (…, classes, rows) scores, stable at any size of score."""
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))


def with_rival(scores: Array) -> Array:
    """Two-class models have one score, the last class's lead; this gives the first class its 0."""
    return scores if scores.shape[-2] > 1 else np.concatenate([np.zeros_like(scores), scores], axis=-2)


def measure(scores: Array, y: Array) -> Metrics:
    """The mean cross-entropy, mean |y − p| and accuracy of (…, classes, rows) scores."""
    with np.errstate(all="ignore"):
        truth = log_probabilities(scores)[..., y, np.arange(len(y))]
        missed = -np.expm1(truth).mean(axis=-1)
        # Summed over the classes, |y − p| counts the true class's shortfall twice.
        error = missed if scores.shape[-2] == 2 else 2 * missed
        accuracy = (scores.argmax(axis=-2) == y).mean(axis=-1)
        return Metrics(0.0 - truth.mean(axis=-1), error + 0.0, np.where(np.isnan(missed), np.nan, accuracy))
