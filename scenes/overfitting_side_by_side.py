"""Too simple, and too flexible

Degree 1 underfits, degree 3 fits, and degree 10 learns the noise: its held-out loss rises.
"""

import gdviz

scene = gdviz.compare("wave", vary={"degree": [1, 3, 10]})
