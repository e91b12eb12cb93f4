"""Two spirals

Each square is one neuron's output, and each line is a weight.
"""

import gdviz

scene = gdviz.boundary("spirals")
