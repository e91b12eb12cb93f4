import numpy as np
import pytest
from scipy.optimize import approx_fprime

import gdviz
from gdviz.panels.surface.clipping import cut_to_square
from gdviz.solver.built_in import FUNCTIONS
from gdviz.solver.optimizers.presets import PRESETS


@pytest.mark.parametrize("name", FUNCTIONS)
def test_slopes_and_minima(name):
    function = FUNCTIONS[name]
    for point in np.random.RandomState(0).uniform(-2, 2, (5, len(function.variables))):
        numeric = approx_fprime(point, lambda p: function.evaluate(*p))
        assert function.gradient(point, None) == pytest.approx(numeric, rel=1e-4, abs=1e-4)
    for minimum in function.minima:
        assert function.gradient(np.array(minimum), None) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("steps", [60, 1500])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_default_rate_makes_progress_and_stays_stable(name, steps):
    summary = gdviz.landscape(name, optimizers=list(PRESETS)[:9], steps=steps).summary
    floor = FUNCTIONS[name].losses(np.array(FUNCTIONS[name].minima)).max()  # a local minimum will do
    height = FUNCTIONS[name].evaluate(*summary["start"]) - floor
    assert all(run["loss"] - floor < 0.02 * height for run in summary["runs"])


@pytest.mark.parametrize("result", [float, np.float32])
def test_a_function_in_single_precision_gives_the_same_route(result):
    def rosenbrock(x, y):
        x, y = np.float32(x), np.float32(y)
        return result((1 - x) ** 2 + 100 * (y - x * x) ** 2)

    own, exact = (
        gdviz.landscape(function, start=(-1.5, 0), optimizer="gd:lr=0.001", steps=200).summary["runs"][0]["loss"]
        for function in (rosenbrock, "rosenbrock")
    )
    assert (own, exact) == pytest.approx((0.788, 0.788), abs=1e-3)


@pytest.mark.parametrize(
    ("function", "start", "landmark"),
    [
        (lambda x, y: x * x + 10 * y * y, (-3, 1), (0, 0)),
        (lambda x, y: x * x - y * y, (-3, 1), (0, 0)),
        (lambda x, y: 1e6 * ((x - 500) ** 2 + 3 * (y + 200) ** 2), (1, 1), (500, -200)),
        (
            lambda x, y: x * x + y * y - 10 * np.cos(2 * np.pi * x) - 10 * np.cos(2 * np.pi * y),
            (3.3, 2.2),
            (2.98, 1.99),
        ),
    ],
)
def test_swept_rates_neither_leap_nor_run_away_and_the_view_holds_the_landmark(function, start, landmark):
    scene = gdviz.landscape(function, start=start, optimizers=["gd", "rmsprop", "momentum", "adam"])
    paths, distance = np.array(scene.frames)[:, :, 1:3], np.hypot(*np.subtract(start, landmark))
    assert np.linalg.norm(np.diff(paths, axis=0), axis=2).max() < distance / 2
    assert np.linalg.norm(paths[-1] - start, axis=1).min() > distance / 4
    view = max(scene.figure.axes[:-1], key=lambda ax: ax.bbox.width * ax.bbox.height).viewLim
    assert view.contains(*start) and view.contains(*landmark) and max(view.size) < 4 * distance


def test_a_path_that_leaves_is_cut_along_its_own_line():
    cut = cut_to_square(np.array([(0.5, 0.5), (0.5 + 2e90, 0.5 + 1e90), (0.25, 0.125), (0.25, 0.25)]))
    expected = [(0.5, 0.5), (1, 0.75), (0.25, 0.125), (1, 0.5), (0.25, 0.25), (0.25, 0.125)]
    assert cut[np.isfinite(cut[:, 0])] == pytest.approx(np.array(expected))
