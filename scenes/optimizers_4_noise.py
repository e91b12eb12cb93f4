"""The noise of SGD: the smaller the batch, the more the boundary shakes."""

import gdviz

scene = gdviz.compare("iris", vary={"batch": [1, 10, "all"]}, title="Small batches are quick, and noisy")
