"""Three learning rates on a parabola: too small, just right, too large."""

import gdviz

scene = gdviz.landscape("x^2", start=-2, optimizers=["gd:lr=0.02", "gd:lr=0.2", "gd:lr=1.04"])
