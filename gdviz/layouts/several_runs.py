"""The scenes that compare runs: side by side on the data, and as paths over the loss surface."""

from gdviz.draw.page import Page
from gdviz.layouts.phrases import choice_phrase, data_phrases, model_phrase, surface_phrase, training_phrases
from gdviz.layouts.training import TrainingScene
from gdviz.options.settings import Training
from gdviz.scene.slots import Slot, column, first_that_fits, if_wide, optional, row
from gdviz.solver.experiment import DataExperiment, FunctionExperiment
from gdviz.solver.naming import batch_phrase


class SeveralRunsScene(TrainingScene):
    settings: Training

    @property
    def only_optimizer(self) -> str:
        """Its name if every run has the same optimizer, and else nothing."""
        captions = {spec.caption for spec in self.result.specs}
        return self.say(captions.pop()) if len(captions) == 1 else ""

    def figures(self) -> dict[str, object]:
        """The minimum is left out if it is that of a sample, since a summary speaks only of every row."""
        objective = self.result.objective
        minimum = objective.minimum.loss if objective.rows == self.result.rows and objective.minimum else None
        return self.result.about() | {"clock": self.result.unit, "minimum": minimum} | super().figures()


class CompareScene(SeveralRunsScene):
    result: DataExperiment

    def usual_layout(self, page: Page) -> Slot:
        data, loss = self.panel(page, "data"), self.panel(page, "loss")
        beside, below = if_wide(row(data, loss)), column(data, loss)
        return first_that_fits(*((beside, below) if len(self.result.runs) > 3 else (below, beside)), data)

    @property
    def usual_height(self) -> int:
        count = len(self.result.runs)
        return 800 if count <= 3 else 740 if count <= 6 else 880

    @property
    def usual_title(self) -> str:
        say, count = self.say, len(self.result.runs)
        if self.only_optimizer:
            return say("{optimizer} with {n} different settings", optimizer=self.only_optimizer, n=count)
        if self.result.epochs:
            return say("{n} optimizers, the same data seen", n=count)
        return say("{n} optimizers, step for step", n=count)

    @property
    def subtitle(self) -> list[str]:
        say = self.say
        return [
            "" if self.settings.title is None else self.only_optimizer,
            model_phrase(self.result, say),
            *data_phrases(self.result, say),
            surface_phrase(self.result, say) if "surface" in self.settings.panels else "",
            say("same start, same shuffles") if self.settings.shuffle else say("same start"),
            *training_phrases(self.result, self.settings, say),
        ]


class LandscapeScene(SeveralRunsScene):
    result: DataExperiment | FunctionExperiment

    def usual_layout(self, page: Page) -> Slot:
        surface, readout, loss = (self.panel(page, name) for name in ("surface", "readout", "loss"))
        beside, below = row(surface, column(optional(readout), loss)), column(surface, row(readout, loss))
        panels = first_that_fits(if_wide(beside), below, column(surface, optional(readout), loss), surface)
        return self.with_key(page, panels, ["surface"])

    @property
    def usual_title(self) -> str:
        if isinstance(self.result, DataExperiment):
            return self.say("Routes down the loss surface")
        function = self.result.function
        name = self.say(function.name) if function.window else function.name or "f(x, y)"
        return self.say("Routes down {function}", function=name)

    @property
    def subtitle(self) -> list[str]:
        say, result = self.say, self.result
        if isinstance(result, FunctionExperiment):
            x, y = (f"{number:.3g}".replace("-", "−") for number in result.start)
            formula = result.function.formula and f"f = {result.function.formula}"
            return [self.only_optimizer, formula, say("start ({x}, {y})", x=x, y=y)]
        batches = {batch_phrase(spec, result.rows, say) for spec in result.specs}
        return [
            self.only_optimizer,
            model_phrase(result, say),
            surface_phrase(result, say),
            choice_phrase(result, say),
            batches.pop() if len(batches) == 1 else "",
            *data_phrases(result, say, plotted="data" in self.settings.panels),
            *training_phrases(result, self.settings, say),
        ]

    def figures(self) -> dict[str, object]:
        on_data = isinstance(self.result, DataExperiment)
        return super().figures() | ({"plane_share": self.result.parameter_plane.share or 1.0} if on_data else {})
