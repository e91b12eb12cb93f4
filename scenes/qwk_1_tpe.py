"""Several grades

Optuna's TPE seeks the thresholds with the best quadratic weighted kappa (QWK), drawing each above the one before.
"""

import gdviz

scene = gdviz.thresholds("diamonds", search="tpe:ranges=chained", trials=200)
