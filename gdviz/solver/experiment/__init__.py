"""The result of training: runs on one clock. It can be drawn any number of ways."""

from gdviz.solver.experiment.base import Experiment
from gdviz.solver.experiment.of_data import DataExperiment
from gdviz.solver.experiment.of_function import FunctionExperiment

__all__ = ["DataExperiment", "Experiment", "FunctionExperiment"]
