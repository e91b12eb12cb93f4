"""Cross-entropy, which makes a linear model logistic regression or, with more than two classes, softmax regression."""

from functools import cache

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.losses import Loss, Metrics, per_class

_one_hot = cache(np.eye)


class CrossEntropy(Loss):
    caption = "cross-entropy"
    gradient_rule = r"\frac{1}{|B|}\,\Sigma_{i \in B}\,(p_i - y_i)\,x_i"

    def __call__(self, scores: Array, y: Array) -> Array:
        shifted = per_class(scores)
        shifted = shifted - shifted.max(axis=-2, keepdims=True)
        truth = shifted[..., y, np.arange(len(y))]
        return np.log(np.exp(shifted, out=shifted).sum(axis=-2)) - truth

    def gradient(self, scores: Array, y: Array) -> Array:
        if len(scores) == 1:
            return 0.5 + 0.5 * np.tanh(0.5 * scores) - y  # the sigmoid, in a form that cannot overflow
        probabilities = np.exp(scores - np.maximum.reduce(scores))
        probabilities /= np.add.reduce(probabilities)
        probabilities -= _one_hot(len(scores)).take(y, axis=1)
        return probabilities

    def metrics(self, scores: Array, y: Array) -> Metrics:
        metrics = super().metrics(scores, y)
        missed = -np.expm1(-metrics["loss"])
        # Summed over the classes, |y − p| counts the true class's shortfall twice.
        return {"error": 2 * missed if scores.shape[-2] > 2 else missed} | metrics

    def model_phrase(self, classes: int) -> str:
        return "Logistic regression on {rows}" if classes == 2 else "Softmax regression on {rows}"


LOSS = CrossEntropy()
