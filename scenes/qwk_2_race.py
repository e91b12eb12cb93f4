"""Searching against solving

TPE and Nelder–Mead race toward the optimum that the exact solver finds at once.
"""

import gdviz

scene = gdviz.thresholds("diamonds", search=["tpe", "nelder-mead", "exact"])
