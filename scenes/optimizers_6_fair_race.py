"""A fair race

Each optimizer gets its best learning rate, and twenty seeds show how much is luck.
"""

import gdviz

scene = gdviz.compare("penguins", optimizers=["minibatch", "momentum", "adam"], tune=True, seeds=20)
