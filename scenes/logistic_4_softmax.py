"""A long run

On features that are not standardised, the same three classes get 12,000 steps.
"""

import gdviz

scene = gdviz.boundary(
    "iris",
    features=["Petal.Width", "Petal.Length"],
    optimizer="minibatch:lr=0.1,batch=10",
    epochs=800,
    standardize=False,
    shuffle=False,
    title="Softmax regression on three irises",
)
