"""The scenes that compare runs: side by side on the data, and as paths over the loss surface."""

from dataclasses import replace

from gdviz.draw.page import Page
from gdviz.layouts.phrases import choice_phrase, data_phrases, model_phrase, surface_phrase, training_phrases
from gdviz.layouts.training import TrainingScene
from gdviz.options.settings import Training
from gdviz.scene.slots import Slot, Span, column, first_that_fits, if_wide, optional, row
from gdviz.solver.experiment import DataExperiment, FunctionExperiment
from gdviz.solver.naming import batch_phrase
from gdviz.solver.optimizers.plain import Plain
from gdviz.wording.numbers import brief


class SeveralRunsScene(TrainingScene):
    settings: Training

    @property
    def only_optimizer(self) -> str:
        """Its name if every run has the same optimizer, and else nothing."""
        captions = {spec.caption for spec in self.result.specs}
        return self.say(captions.pop()) if len(captions) == 1 else ""

    def figures(self) -> dict[str, object]:
        """The minimum is left out if it is that of a sample, since a summary speaks only of every row."""
        result = self.result
        is_sampled = isinstance(result, DataExperiment) and len(result.plane.train) < result.rows
        minimum = result.minimum.loss if not is_sampled and result.minimum else None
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


class TableLandscapeScene(SeveralRunsScene):
    result: DataExperiment
    usually_shows_surface = True

    @property
    def usual_height(self) -> int:
        return 820

    def usual_layout(self, page: Page) -> Slot:
        panels = first_that_fits(self.data_beside_surface(page, self.result), self.panel(page, "surface"))
        return self.with_key(page, panels, ["surface"])

    @property
    def usual_title(self) -> str:
        return self.say("Routes down the loss surface")

    @property
    def subtitle(self) -> list[str]:
        say, result = self.say, self.result
        plotted = "data" in self.settings.panels or not self.names_panels
        batches = {batch_phrase(spec, result.rows, say) for spec in result.specs}
        return [
            self.only_optimizer,
            model_phrase(result, say),
            surface_phrase(result, say),
            choice_phrase(result, say),
            batches.pop() if len(batches) == 1 else "",
            *data_phrases(result, say, plotted),
            *training_phrases(result, self.settings, say),
        ]

    def figures(self) -> dict[str, object]:
        return super().figures() | {"plane_share": self.result.parameter_plane.share or 1.0}


class FunctionLandscapeScene(SeveralRunsScene):
    result: FunctionExperiment
    usually_shows_surface = True

    @property
    def usual_height(self) -> int:
        return (640 if len(self.result.runs) <= 4 else 860) if self.result.is_curve else super().usual_height

    def usual_layout(self, page: Page) -> Slot:
        surface, loss = self.panel(page, "surface"), self.panel(page, "loss")
        if self.result.is_curve:
            return column(surface, optional(replace(loss, height=Span(150, 2.4))))
        readout = self.panel(page, "readout")
        beside, below = row(surface, column(optional(readout), loss)), column(surface, row(readout, loss))
        panels = first_that_fits(if_wide(beside), below, column(surface, optional(readout), loss), surface)
        return self.with_key(page, panels, ["surface"])

    @property
    def usual_title(self) -> str:
        say, result = self.say, self.result
        function, rates = result.function, {spec.lr for spec in result.specs}
        if result.is_curve and self.only_optimizer and len(rates) == len(result.specs) > 1:
            return say("One start, {n} learning rates", n=len(rates))
        name = say(function.name) if function.window else function.name or self.signature
        return say("Routes down {function}", function=name)

    @property
    def signature(self) -> str:
        return f"f({', '.join(self.result.function.variables)})"

    @property
    def typeset(self) -> str:
        return self.result.function.typeset

    @property
    def subtitle(self) -> list[str]:
        say, result = self.say, self.result
        start = [brief(number, 3) for number in result.start]
        formula = result.function.formula and f"{self.signature} = {result.function.formula}"
        if not result.is_curve:
            return [formula, self.only_optimizer, say("start ({x}, {y})", x=start[0], y=start[1])]
        is_plain = all(isinstance(spec.optimizer, Plain) for spec in result.specs)
        return [
            formula,
            say("Gradient descent") if self.only_optimizer and is_plain else self.only_optimizer,
            say("from {name} = {x}", name=result.function.variables[0], x=start[0]),
            say("next move = −η × slope") if is_plain else "",
        ]
