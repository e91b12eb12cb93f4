"""One row at a time

Stochastic gradient descent (SGD) learns the same from one row a step, in an order that is shuffled once.
"""

import numpy as np

import gdviz

shuffled = gdviz.load("iris").iloc[np.random.RandomState(1).permutation(100)]

scene = gdviz.boundary(
    shuffled,
    features={"Petal.Width": "Petal width (cm)", "Petal.Length": "Petal length (cm)"},
    classes=["versicolor", "setosa"],  # the last is the positive class
    optimizer="sgd:lr=0.1",
    epochs=3,
    standardize=False,
    shuffle=False,
    title="SGD: one row at each step",
)
