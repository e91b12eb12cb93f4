"""Four optimizers side by side, each having seen the same amount of data."""

import gdviz

scene = gdviz.compare("penguins", optimizers=["gd", "sgd", "minibatch", "adam"], epochs=8)
