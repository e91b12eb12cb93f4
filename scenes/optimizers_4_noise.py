"""The noise of small batches

The smaller the batch, the sooner the boundary moves and the more it shakes.
"""

import gdviz

scene = gdviz.compare("iris", vary={"batch": [1, 10, "all"]}, title="Small batches are quick, and noisy")
