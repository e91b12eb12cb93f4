"""A line is fitted to penguins, beside the same run on the bowl of its loss."""

import gdviz

scene = gdviz.regression("penguins", label="body_mass_g", features=["flipper_length_mm"])
