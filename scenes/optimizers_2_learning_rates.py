"""The learning rate again

On real data too, one rate is too small, one is right, and one swings.
"""

import gdviz

scene = gdviz.compare(
    "iris",
    features=["Sepal.Length", "Sepal.Width"],
    optimizers=["gd:lr=0.03", "gd:lr=3", "gd:lr=18"],
    steps=40,
    title="Too small, just right, too large",
)
