"""Running several optimizers from one start."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from typing import Generic

from gdviz.arrays import Array
from gdviz.layouts.command import Memo
from gdviz.layouts.lineup import captions
from gdviz.layouts.race import R, Race
from gdviz.options.settings import Training
from gdviz.report import note
from gdviz.scene.words import Words
from gdviz.solver.descent import Descent, Objective
from gdviz.solver.rates import note_if_lowered, sound_trace
from gdviz.solver.recipe import Recipe
from gdviz.solver.trace import Thinning, Trace, cost_of


@dataclass(frozen=True)
class Course(Generic[R]):
    """What all the runs of a race share."""

    objective: Objective
    judge: Objective
    start: Array
    as_run: Callable[[Trace], R]
    advice: str  # for a run that diverges

    def race(
        self, recipes: list[Recipe], steps: list[int], settings: Training, memo: Memo, epochs: float | None = None
    ) -> Race[R]:
        """Run each recipe for its steps. With `epochs` the clock is in epochs, and otherwise in steps."""
        rows = self.objective.rows
        longest = max(recipe.steps_per_epoch(rows) for recipe in recipes)
        cost = cost_of(self.judge)

        def run_of(recipe: Recipe, count: int) -> R:
            # On the step clock all runs keep the same steps, so that each picture shows them all at its step.
            thinning = Thinning.suited(cost, settings.frames, recipe.steps_per_epoch(rows) if epochs else longest)
            descent = Descent(self.objective, recipe, self.start, count, settings.shuffle, settings.seed)
            identity = (str(recipe), recipe.lr, recipe.batch(rows), 0 if recipe.built_in else id(recipe.optimizer))
            key = (identity, tuple(self.start), count, settings.shuffle, settings.seed, astuple(thinning))
            return memo(lambda: self.as_run(sound_trace(descent, self.judge, thinning)), "run", self.judge, key)

        runs = list(map(run_of, recipes, steps))
        asked, recipes = recipes, [run.trace.descent.recipe for run in runs if run.trace.descent]
        for run, name, usual, used in zip(runs, captions(recipes, rows, Words("en")), asked, recipes):
            note_if_lowered(name, usual.lr, used.lr)
            if run.diverged_at is not None:
                note(f"{name} diverged at step {run.diverged_at:,}. {self.advice}")
        epoch = 0 if longest == 1 else 1 if epochs else longest
        race = Race(runs, recipes, rows, epochs or steps[0], bool(epochs), epoch)
        return replace(race, cyclic=not settings.shuffle, most_frames=settings.frames)
