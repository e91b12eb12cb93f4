"""Why to standardise

In raw units the loss is a ravine, and any rate that is stable across it crawls along it.
"""

import gdviz

scene = gdviz.compare("penguins", label="body_mass_g", optimizers=["gd"], vary={"standardize": [False, True]}, steps=40)
