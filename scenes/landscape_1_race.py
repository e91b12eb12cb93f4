"""A race along Rosenbrock's curved valley."""

import gdviz

scene = gdviz.landscape("rosenbrock", steps=100)
