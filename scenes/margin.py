"""A margin

In a support vector machine, only the rows within the margin push the boundary.
"""

import gdviz

scene = gdviz.boundary("iris", classes=["versicolor", "virginica"], loss="hinge", optimizer="gd", l2=0.01, steps=100)
