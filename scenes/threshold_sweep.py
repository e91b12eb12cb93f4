"""Yes or no

Raising the threshold trades recall for precision. When a yes is rare, the best F1 is well below 0.5.
"""

import gdviz

scene = gdviz.thresholds("screening", metric="f1")
