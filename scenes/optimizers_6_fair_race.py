"""A fair race: each optimizer at its best learning rate, over twenty seeds."""

import gdviz

scene = gdviz.compare("penguins", optimizers=["minibatch", "momentum", "adam"], tune=True, seeds=20)
