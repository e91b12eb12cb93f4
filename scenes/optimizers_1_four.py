"""Four optimizers

At each moment, all four have seen the same amount of data.
"""

import gdviz

scene = gdviz.compare("penguins", optimizers=["gd", "sgd", "minibatch", "adam"], epochs=8)
