"""The two things that a landscape can be of: a function of two variables, or a model on a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gdviz.api.command import Memo
from gdviz.arrays import Array
from gdviz.data.table import Table
from gdviz.draw.plot import Scale
from gdviz.errors import InputError
from gdviz.export.job import Sheet
from gdviz.layouts.course import Course
from gdviz.layouts.race import Race
from gdviz.layouts.standings import accuracies, loss_details
from gdviz.layouts.training import course_of
from gdviz.options.settings import LandscapeSettings, Training
from gdviz.panels.surface.terrain import Terrain
from gdviz.report import note
from gdviz.solver.descent import budget
from gdviz.solver.functions import Function
from gdviz.solver.history import History
from gdviz.solver.landmarks import surveyed
from gdviz.solver.naming import batch_phrase
from gdviz.solver.problem import chosen_dataset, problem_of
from gdviz.solver.routes import rated, region
from gdviz.solver.runs import Run, in_blocks
from gdviz.solver.spec import OptimizerSpec
from gdviz.solver.surface import Slice, sound_points
from gdviz.wording.numbers import percent, significant
from gdviz.wording.words import Words

_ONLY_FOR_TABLES = ("label", "features", "classes", "test", "degree", "l2", "epochs")


@dataclass(frozen=True, eq=False)
class Surface:
    race: Race[Any]
    title: str
    phrases: Sequence[str]
    terrain: Callable[[], Terrain]
    columns: Callable[[Any, Array], dict[str, list[str]]]  # of the readout, for a run at some of its steps
    start_at: Callable[[Array], Array]  # the numbers of `--start` for a point of the picture
    floor: Callable[[], float | None]
    summary: Callable[[], dict[str, Any]]
    details: Sequence[str] = ()
    inputs: Sequence[Path | None] = ()


class Position(NamedTuple):
    """A frame of a run on a function."""

    step: int
    x: float
    y: float
    loss: float


class Walk(Run):
    """A run on a function."""

    def __init__(self, history: History, function: Function) -> None:
        super().__init__(history)
        self._function = function

    def state(self, index: int) -> Array:
        first = self.history.params[0]
        return np.tanh((self.history.params[index] - first) / (10 + np.abs(first)))  # a runaway cannot take every frame

    def frame(self, index: int) -> Position:
        return Position(int(self.steps[index]), *self.history.params[index].tolist(), float(self.losses[index]))  # type: ignore[call-arg]

    def outcome(self) -> dict[str, Any]:
        return dict(zip(Position._fields[1:], self.frame(-1)[1:]))

    def sheet(self) -> Sheet:
        blocks = in_blocks(self.history.descent or ())
        columns = (
            (steps.tolist(), *params.T.tolist(), self._function.losses(params).tolist()) for steps, params in blocks
        )
        return Position._fields, (row for block in columns for row in zip(*block))


def _function_start(function: Function, settings: Training) -> Array:
    if isinstance(settings.start, tuple):
        if len(settings.start) != 2:
            raise InputError(f"--start needs 2 numbers for a function, x and y, not {len(settings.start)}.")
        return np.array(settings.start)
    if settings.start == "random":
        return np.random.RandomState(settings.seed).uniform(*np.transpose(function.window or [(-2, 2)] * 2))
    if settings.start is None and function.window is None:
        note("Starting from (1, 1); start=(x, y) chooses another place.")
    return np.zeros(2) if settings.start == "zero" else np.array(function.start)


def of_function(function: Function, specs: list[OptimizerSpec], settings: LandscapeSettings, memo: Memo) -> Surface:
    say = Words(settings.lang)
    if misplaced := [name for name in _ONLY_FOR_TABLES if name in settings.given()]:
        raise InputError(f"--{misplaced[0]} applies to a table, and this is a function. Leave it out.")
    start, steps = _function_start(function, settings), settings.steps or 0
    if function.window is None:
        function = memo(partial(surveyed, function, start), "survey", tuple(start))
    specs = [rated(spec, function, start, steps) for spec in specs]
    if swept := [f"{r.caption} {r.lr:g}" for r in specs if "lr" not in r.keys and not function.rates]:
        note(f"Learning rates from a short sweep: {', '.join(swept)}.")
    course = Course(function, function, start, lambda history: Walk(history, function), "Try a smaller lr.")
    race = course.race(specs, [steps] * len(specs), settings, memo)
    plane = Slice.through(start[None])

    def terrain() -> Terrain:
        if function.window and all(low < at < high for at, (low, high) in zip(start, function.window)):
            window = Scale(*function.window[0]), Scale(*function.window[1])
        else:
            center, radius = region(function, start)
            visited = sound_points(race.runs)
            near = visited[np.hypot(*(visited - center).T) <= 2 * radius]
            window = plane.window(np.concatenate([near, [start, center], np.reshape(function.minima, (-1, 2))]), None)
        return plane.terrain(function, race.runs, window, ["x", "y"], np.array(function.minima))

    def columns(run: Run, at: Array) -> dict[str, list[str]]:
        values = {"x": run.history.params[at, 0], "y": run.history.params[at, 1], say("loss"): run.losses[at]}
        return {name: list(map(significant, column)) for name, column in values.items()}

    floor = function.minimum[1] if function.minimum else None
    name = say(function.name) if function.window else function.name or "f(x, y)"
    return Surface(
        race,
        say("Routes down {function}", function=name),
        [
            function.formula and f"f = {function.formula}",
            say("start ({x}, {y})", x=f"{start[0]:.3g}", y=f"{start[1]:.3g}").replace("-", "−"),
        ],
        terrain,
        columns,
        lambda point: point,
        lambda: floor,
        lambda: {"function": function.name, "start": start, "minimum": floor},
    )


def of_table(table: Table, specs: list[OptimizerSpec], settings: LandscapeSettings, memo: Memo) -> Surface:
    say = Words(settings.lang)
    problem = problem_of(chosen_dataset(table, settings, memo), settings, memo)
    on_sample, rows = problem.on_sample, problem.dataset.rows
    start, params = problem.start(settings)
    steps = [budget(settings, spec, rows, fewest=0) for spec in specs]
    race = course_of(problem, params).race(specs, steps, settings, memo, settings.epochs)
    points = sound_points(race.runs)
    plane = Slice.through(points)
    if plane.share is None and problem.standardize:
        names = [say("w, standardised"), say("b, standardised")]
        about = say("exact surface, on the standardised feature")
        note("The picture's w and b are for the standardised feature; the summary's are in the data's own units.")
    elif plane.share is None:
        [feature] = problem.view.feature_names(say)
        names = [say("w, the weight on {feature}", feature=feature), say("b, the bias")]
        about = say("exact surface")
    else:
        names = [say("Direction {n}", n=n) for n in (1, 2)]
        about = say(
            "this plane holds {share} of the movement in {n} parameters", share=percent(plane.share), n=params.size
        )

    def terrain() -> Terrain:
        bottom = on_sample.minimum[0] if on_sample.minimum else None
        minima = np.empty((0, params.size)) if bottom is None else bottom[None]
        return plane.terrain(on_sample, race.runs, plane.window(points, bottom), names, minima)

    def columns(run: Any, at: Array) -> dict[str, list[str]]:
        name, texts = accuracies(run, at, say)
        return {say("loss"): list(map(significant, run.losses[at])), name: texts}

    batches = {batch_phrase(spec, rows, say) for spec in specs}
    return Surface(
        race,
        say("Routes down the loss surface"),
        [
            problem.model_phrase(say),
            about,
            problem.view.choice_phrase(say),
            batches.pop() if len(batches) == 1 else "",
            *problem.view.phrases(say, plane=False),
            *problem.phrases(say, start, settings.shuffle),
        ],
        terrain,
        columns,
        lambda point: np.concatenate([np.ravel(part) for part in on_sample.weights(plane.lift(point))]),
        problem.floor,
        lambda: problem.summary() | {"plane_share": plane.share or 1.0, "minimum": problem.exact_floor()},
        loss_details(say, problem.view, problem.l2),
        problem.dataset.inputs,
    )
