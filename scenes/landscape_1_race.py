"""A curved valley

Rosenbrock's function is steep across its valley and nearly level along it.
"""

import gdviz

scene = gdviz.landscape("rosenbrock", steps=100)
