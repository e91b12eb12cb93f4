"""Running several optimizers from one start."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from typing import Generic

from gdviz.api.command import Memo
from gdviz.arrays import Array
from gdviz.layouts.race import R, Race
from gdviz.options.settings import Training
from gdviz.report import note
from gdviz.solver.descent import Descent, Objective
from gdviz.solver.history import History, Thinning, cost_of
from gdviz.solver.naming import captions
from gdviz.solver.rates import note_if_lowered, sound_history
from gdviz.solver.spec import OptimizerSpec
from gdviz.wording.words import Words


@dataclass(frozen=True)
class Course(Generic[R]):
    """What all the runs of a race share."""

    objective: Objective
    on_sample: Objective
    start: Array
    as_run: Callable[[History], R]
    advice: str  # for a run that diverges

    def race(
        self, specs: list[OptimizerSpec], steps: list[int], settings: Training, memo: Memo, epochs: float | None = None
    ) -> Race[R]:
        """Run each spec for its steps. With `epochs` the clock is in epochs, and otherwise in steps."""
        rows = self.objective.rows
        longest = max(spec.steps_per_epoch(rows) for spec in specs)
        cost = cost_of(self.on_sample)

        def run_of(spec: OptimizerSpec, count: int) -> R:
            # On the step clock all runs keep the same steps, so that each picture shows them all at its step.
            thinning = Thinning.suited(cost, settings.frames, spec.steps_per_epoch(rows) if epochs else longest)
            descent = Descent(self.objective, spec, self.start, count, settings.shuffle, settings.seed)
            identity = (str(spec), spec.lr, spec.batch(rows), 0 if spec.built_in else id(spec.optimizer))
            key = (identity, tuple(self.start), count, settings.shuffle, settings.seed, astuple(thinning))
            return memo(
                lambda: self.as_run(sound_history(descent, self.on_sample, thinning)), "run", self.on_sample, key
            )

        runs = list(map(run_of, specs, steps))
        asked, specs = specs, [run.history.descent.spec for run in runs if run.history.descent]
        for run, name, usual, used in zip(runs, captions(specs, rows, Words("en")), asked, specs):
            note_if_lowered(name, usual.lr, used.lr)
            if run.diverged_at is not None:
                note(f"{name} diverged at step {run.diverged_at:,}. {self.advice}")
        epoch = 0 if longest == 1 else 1 if epochs else longest
        race = Race(runs, specs, rows, epochs or steps[0], bool(epochs), epoch)
        return replace(race, cyclic=not settings.shuffle, most_frames=settings.frames)
