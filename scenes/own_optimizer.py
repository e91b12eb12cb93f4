"""An optimizer of your own

Two short methods are enough to join a race.
"""

import numpy as np

import gdviz


class SignDescent:
    name, lr = "Sign", 0.05
    rule = r"$\theta \leftarrow \theta - \eta\,\mathrm{sign}(g)$"

    def init(self, params):
        return None

    def update(self, gradient, state, lr):
        return -lr * np.sign(gradient), state


scene = gdviz.landscape("beale", optimizers=["gd", SignDescent(), "adam"])
