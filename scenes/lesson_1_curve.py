"""Three learning rates

Gradient descent steps against the slope. Too small a rate crawls, a good one arrives, and too large a one overshoots
further each time.
"""

import gdviz

scene = gdviz.landscape("x^2", start=-2, optimizers=["gd:lr=0.02", "gd:lr=0.2", "gd:lr=1.04"])
