"""A learning rate that is too small, one that is right, and one that is too large."""

import gdviz

scene = gdviz.compare(
    "iris",
    features=["Sepal.Length", "Sepal.Width"],
    optimizers=["gd:lr=0.03", "gd:lr=3", "gd:lr=18"],
    steps=40,
    title="Too small, just right, too large",
)
