"""Optuna's TPE searches for thresholds, drawing each one between the one before and the top grade."""

import gdviz

scene = gdviz.thresholds("diamonds", search="tpe:ranges=chained", trials=200)
