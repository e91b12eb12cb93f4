"""A saddle

The slope vanishes here too, though it is no minimum. Plain gradient descent lingers longest.
"""

import gdviz

scene = gdviz.landscape("saddle", view="3d", spin=60)
