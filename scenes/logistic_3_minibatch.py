"""Minibatches

Ten rows a step, taken in file order, lie between the two.
"""

import gdviz

scene = gdviz.boundary(
    "iris",
    features=["Petal.Width", "Petal.Length"],
    classes=["versicolor", "setosa"],  # the last is the positive class
    optimizer="minibatch:lr=0.1,batch=10",
    epochs=24,
    standardize=False,
    shuffle=False,
    title="Minibatch SGD: ten rows at each step",
)
