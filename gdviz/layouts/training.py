"""What every scene of an Experiment has in common."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gdviz.arrays import Sheet
from gdviz.draw.page import Page
from gdviz.errors import InputError
from gdviz.options.settings import Modelled
from gdviz.panels.data import marks_slot, together_slot
from gdviz.panels.run_marks import run_key
from gdviz.scene.directing import Direction
from gdviz.scene.pacing import training_timeline, with_glides
from gdviz.scene.scene import Scene
from gdviz.scene.slots import Slot, Span, column, first_that_fits, row
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment, Experiment
from gdviz.solver.report import runs_report
from gdviz.solver.runs import DataRun, ModelRun, Run
from gdviz.wording.metrics import metric_texts
from gdviz.wording.numbers import significant


class TrainingScene(Scene):
    result: Experiment[Run]
    settings: Modelled

    @property
    def usual_height(self) -> int:
        return 700

    def best_time(self) -> float:
        """When any run's loss is lowest: held out, if any rows are."""
        lows = []
        for run in self.result.runs:
            losses = np.nan_to_num(run.losses if run.held_out_losses is None else run.held_out_losses, nan=np.inf)
            lows.append((losses.min(), float(self.result.time_of(run, run.steps[losses.argmin()]))))
        return min(lows)[1]

    def paced(self, direction: Direction) -> Timeline:
        settings, timeline = self.settings, training_timeline(self.result, direction, self.say)
        if settings.arrows and not self.shows_surface:
            raise InputError("--arrows are drawn on the loss surface, and this picture has none. Add it to --panels.")
        glides = self.shows_surface or self.result.fits_numbers
        return with_glides(timeline, self.result.runs, direction) if glides else timeline

    def follow(self, earlier: Scene) -> None:
        if len(earlier.result.runs) == len(self.result.runs):
            self.result = self.result.after(earlier.result)

    @property
    def usually_shows_surface(self) -> bool:
        return False

    @property
    def shows_surface(self) -> bool:
        return "surface" in self.settings.panels if self.names_panels else self.usually_shows_surface

    def data_beside_surface(self, page: Page, experiment: DataExperiment) -> Slot:
        """The same runs in two spaces, over the loss and the readout where there is room."""
        surface, loss, readout = (self.panel(page, name) for name in ("surface", "loss", "readout"))
        width, height = Span(200, 1), Span(min(300, 0.45 * page.box.height), 9)
        plots = [
            replace(one, width=width, height=height)
            for one in (together_slot(page, experiment, self.timeline), surface)
        ]
        pair = column(row(*plots, gap=16 if page.compact else 28), marks_slot(page, experiment), gap=0)
        loss = replace(loss, width=Span(loss.width.least, 5), height=loss.height._replace(share=4.5))
        return first_that_fits(column(pair, row(loss, readout), gap=12), column(pair, loss, gap=12), pair)

    @property
    def draws_users_code(self) -> bool:
        runs = [run for run in self.result.runs if isinstance(run, ModelRun)]
        return super().draws_users_code or any(run.problem.model.is_users for run in runs)

    @cached_property
    def frames(self) -> Sequence[Any]:
        """For each step that is shown, its run's frame, or a tuple of them where there are several runs."""
        shown = [
            list(map(run.frame, at[:: self.timeline.glide])) for run, at in zip(self.result.runs, self.timeline.heads)
        ]
        return shown[0] if len(shown) == 1 else list(zip(*shown))

    def with_key(self, page: Page, slot: Slot, names: Sequence[object]) -> Slot:
        # A curve's headings name the runs.
        needed = "surface" in names and hasattr(self.settings, "optimizers") and not self.result.is_curve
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
            _, [score] = metric_texts(run.headline, [outcome[run.headline]], self.say)
            return f"{significant(outcome['test_loss'])} ({score})"
        return significant(outcome["loss"])

    @property
    def alt(self) -> str:
        say, runs, title = self.say, self.result.runs, self.title or self.usual_title
        ends = ", ".join(f"{name} {self._ending(run)}" for run, name in zip(runs, self.result.names(say)))
        if runs[0].held_out_losses is not None and self.result.fits_numbers:
            return say("{title}. Final loss and R² on held-out rows: {ends}.", title=title, ends=ends)
        if runs[0].held_out_losses is not None:
            return say("{title}. Final loss and accuracy on held-out rows: {ends}.", title=title, ends=ends)
        return say("{title}. Final loss: {ends}.", title=title, ends=ends)
