"""Newton's method

It jumps to the bottom of a parabola that it fits, while gradient descent follows the slope.
"""

import gdviz

scene = gdviz.landscape("x^4/20 + x^2/2", start=-3, optimizers=["gd", "newton"], steps=8)
