"""Logistic regression

The line now separates two irises. With plain gradient descent, every step sees all 100 rows.
"""

import gdviz

scene = gdviz.boundary(
    "iris",
    features=["Petal.Width", "Petal.Length"],
    classes=["versicolor", "setosa"],  # the last is the positive class
    optimizer="gd:lr=0.1",
    steps=99,
    standardize=False,
    shuffle=False,
    title="Gradient descent: all rows at each step",
)
