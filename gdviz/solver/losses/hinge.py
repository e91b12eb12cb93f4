"""The hinge loss, max(0, 1 − ys) for y = ±1, which makes a linear model a support vector machine."""

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.solver.losses import Loss, Metrics


class Hinge(Loss):
    """A row that lies exactly on the margin pushes too, as in scikit-learn."""

    caption = "hinge"
    gradient_rule = r"-\frac{1}{|B|}\,\Sigma_{i \in B,\; y_i s_i \leq 1}\;y_i\,x_i"
    row_rule: tuple[str, ...] = (
        r"$s = w \cdot x + b,\quad y = \pm 1$",
        r"$y\,s \leq 1:\quad \theta \leftarrow \theta + \eta\,y\,x$",
    )
    margin: float = 1.0

    def pushes(self, scores: Array, y: Array) -> Array:
        return (2 * y - 1) * scores[..., 0, :] <= self.margin

    def __call__(self, scores: Array, y: Array) -> Array:
        return np.maximum(self.margin - (2 * y - 1) * scores[..., 0, :], 0) + 0.0

    def gradient(self, scores: Array, y: Array) -> Array:
        return ((1.0 - 2 * y) * self.pushes(scores, y))[None]

    def metrics(self, scores: Array, y: Array) -> Metrics:
        metrics = super().metrics(scores, y)
        return {"error": 1 - metrics["accuracy"]} | metrics | {"pushing": self.pushes(scores, y)}

    def check(self, classes: int) -> None:
        if classes > 2:
            raise InputError(
                f"The {self.caption} loss is for two classes, and there are {classes}. Keep two with --classes."
            )

    def model_phrase(self, classes: int) -> str:
        return "Linear SVM on {rows}"


LOSS = Hinge()
