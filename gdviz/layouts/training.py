"""What every scene of an Experiment has in common."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from gdviz.arrays import Sheet
from gdviz.draw.page import Page
from gdviz.panels.run_marks import run_key
from gdviz.scene.pacing import training_timeline
from gdviz.scene.scene import Scene
from gdviz.scene.slots import Slot, column
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment, Experiment
from gdviz.solver.report import runs_report
from gdviz.solver.runs import DataRun, Run
from gdviz.wording.numbers import percent, significant


class TrainingScene(Scene):
    result: Experiment[Run]

    @property
    def usual_height(self) -> int:
        return 700

    def paced(self) -> Timeline:
        return training_timeline(self.result, self.settings.frames, self.say)

    @cached_property
    def frames(self) -> Sequence[Any]:
        """For each picture, its run's frame, or a tuple of them where there are several runs."""
        shown = [list(map(run.frame, at)) for run, at in zip(self.result.runs, self.timeline.heads)]
        return shown[0] if len(shown) == 1 else list(zip(*shown))

    def with_key(self, page: Page, slot: Slot, names: Sequence[object]) -> Slot:
        needed = "surface" in names and hasattr(self.settings, "optimizers")
        return column(slot, run_key(page, self.result), gap=4 if page.compact else 10) if needed else slot

    def figures(self) -> dict[str, object]:
        return self.result.about() | {"runs": self.result.run_summaries()}

    @property
    def report(self) -> str:
        return runs_report(self.figures())

    def sheet(self) -> Sheet:
        return self.result.sheet()

    @property
    def inputs(self) -> Sequence[Path | None]:
        return self.result.plane.dataset.inputs if isinstance(self.result, DataExperiment) else ()

    def _ending(self, run: Run) -> str:
        outcome: dict[str, Any] = run.outcome
        if run.diverged_at is not None:
            return self.say("diverged")
        if isinstance(run, DataRun) and run.plane.test:
            return f"{significant(outcome['test_loss'])} ({percent(outcome[run.headline])})"
        return significant(outcome["loss"])

    @property
    def alt(self) -> str:
        say, runs, title = self.say, self.result.runs, self.title or self.usual_title
        ends = ", ".join(f"{name} {self._ending(run)}" for run, name in zip(runs, self.result.names(say)))
        if runs[0].held_out_losses is not None:
            return say("{title}. Final loss and accuracy on held-out rows: {ends}.", title=title, ends=ends)
        return say("{title}. Final loss: {ends}.", title=title, ends=ends)
