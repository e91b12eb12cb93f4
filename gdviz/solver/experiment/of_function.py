"""An Experiment on a function of one or two variables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.solver.experiment.base import Experiment
from gdviz.solver.functions import Function
from gdviz.solver.routes import region
from gdviz.solver.runs import FunctionRun
from gdviz.solver.surface import sound_points


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionExperiment(Experiment[FunctionRun]):
    function: Function

    @property
    def objective(self) -> Function:
        return self.function

    @property
    def start(self) -> Array:
        return self.runs[0].params[0]

    @property
    def is_curve(self) -> bool:
        return len(self.function.variables) == 1

    @property
    def own_limits(self) -> Sequence[Range]:
        function, starts = self.function, np.unique([run.params[0] for run in self.runs], axis=0)
        if function.window and all(
            low < at < high for start in starts for at, (low, high) in zip(start, function.window)
        ):
            return function.window
        visited, shown = sound_points(self.runs), [starts, np.reshape(function.minima, (-1, starts.shape[1]))]
        for center, radius in (region(function, start) for start in starts):
            shown.append(visited[np.linalg.norm(visited - center, axis=1) <= (4 if function.minima else 2) * radius])
            # A curve is shown on both sides of its minimum, where a step that is too long would land.
            reach = self.is_curve * radius * (1.25 if function.minima else 0.6)
            shown.append(np.array([center - reach, center + reach]))
        return self.parameter_plane.limits_around(np.concatenate(shown))

    def start_at(self, point: Array) -> Array:
        return point

    def about(self) -> dict[str, object]:
        function, start = self.function, None if self.varies("start") else self.start
        return {"function": function.name or function.formula, "variables": function.variables, "start": start}
