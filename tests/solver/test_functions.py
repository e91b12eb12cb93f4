import numpy as np
import pytest
from scipy.optimize import approx_fprime

import gdviz
from gdviz.solver.functions import FUNCTIONS
from gdviz.solver.optimizers import PRESETS


@pytest.mark.parametrize("name", FUNCTIONS)
def test_slopes_and_minima(name):
    function = FUNCTIONS[name]
    for point in np.random.RandomState(0).uniform(-2, 2, (5, 2)):
        numeric = approx_fprime(point, lambda p: function.value(*p))
        assert function.gradient(point, None) == pytest.approx(numeric, rel=1e-4, abs=1e-4)
    for minimum in function.minima:
        assert function.gradient(np.array(minimum), None) == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize("steps", [60, 1500])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_default_rate_makes_progress_and_stays_stable(name, steps):
    summary = gdviz.landscape(name, optimizers=list(PRESETS), steps=steps).summary
    height = FUNCTIONS[name].value(*summary["start"]) - summary["minimum"]
    assert all(run["loss"] - summary["minimum"] < 0.02 * height for run in summary["runs"])
