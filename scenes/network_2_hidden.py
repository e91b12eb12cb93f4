"""What hidden layers do

They bend the plane until a straight line separates the classes.
"""

import gdviz

scene = gdviz.boundary("xor", model="mlp:hidden=4x2", steps=200, seed=2, panels=["data", "hidden"])
