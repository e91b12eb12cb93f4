"""The mean squared error, as in PyTorch. Courses that halve it match at half their learning rate."""

import numpy as np

from gdviz.arrays import Array
from gdviz.solver.losses import Loss, Metrics
from gdviz.solver.terms import center_and_spread


class SquaredError(Loss):
    caption = "mean squared error"
    gradient_rule = r"\frac{2}{|B|}\,\Sigma_{i \in B}\,(\hat{y}_i - y_i)\,x_i"
    headline = "r2"
    for_numbers = True

    def __call__(self, scores: Array, y: Array) -> Array:
        return (scores[..., 0, :] - y) ** 2

    def gradient(self, scores: Array, y: Array) -> Array:
        return 2 * (scores - y)

    def metrics(self, scores: Array, y: Array) -> Metrics:
        squares = self(scores, y)
        return {"error": np.sqrt(squares), "loss": squares, "r2": squares}

    def as_reported(self, means: Metrics, y: Array, unit: float) -> Metrics:
        reported = means | {"loss": means["loss"] * unit**2}
        if "r2" in means:
            reported |= {"error": means["error"] * unit, "r2": 1 - means["r2"] / (y.var() or np.nan)}
        return reported

    def exact_minimum(self, X: Array, y: Array, l2: float) -> Array:
        """Least squares, on centred and scaled terms so that raw units cost no digits."""
        center, spread = center_and_spread(X[:, :-1])
        rows = np.concatenate([(X[:, :-1] - center) / spread, np.diag(np.sqrt(l2 * len(y) / 2) / spread)])
        w = np.linalg.lstsq(rows, np.pad(y - y.mean(), (0, len(spread))), rcond=None)[0] / spread
        return np.append(w, y.mean() - w @ center)

    def model_phrase(self, classes: int) -> str:
        return "Linear regression on {rows}"


LOSS = SquaredError()
