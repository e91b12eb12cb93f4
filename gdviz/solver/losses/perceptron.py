"""The perceptron's loss, max(0, −ys) for y = ±1. A row pushes if it is wrong, or if its score is zero."""

from gdviz.solver.losses.hinge import Hinge


class Perceptron(Hinge):
    caption = "perceptron"
    gradient_rule = Hinge.gradient_rule.replace(r"\leq 1", r"\leq 0")
    row_rule = tuple(line.replace(r"\leq 1", r"\leq 0") for line in Hinge.row_rule)
    margin = 0.0
    usual_optimizer = "sgd"

    def model_phrase(self, classes: int) -> str:
        return "Perceptron on {rows}"


LOSS = Perceptron()
