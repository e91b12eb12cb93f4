"""When to stop

The training loss keeps falling while the held-out loss climbs.
"""

import gdviz

captions = {"best": "The held-out loss is lowest here.", "end": "Now it has learned the noise."}
scene = gdviz.boundary(
    "moons", degree=9, optimizer="adam", steps=3000, title="Degree 9 learns the noise too", captions=captions
)
