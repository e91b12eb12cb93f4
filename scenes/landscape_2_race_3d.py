"""A race off a saddle, in three dimensions: plain gradient descent lingers longest."""

import gdviz

scene = gdviz.landscape("saddle", view="3d", spin=60)
