"""Fitting a line

Each line through the penguins is one point on the bowl of the loss, so fitting the line is rolling down the bowl.
"""

import gdviz

scene = gdviz.regression("penguins", label="body_mass_g", features=["flipper_length_mm"])
