"""The scenes that compare runs: side by side on the data, and as paths over the loss surface."""

from dataclasses import replace

from gdviz.draw.page import Page
from gdviz.layouts.phrases import choice_phrase, data_phrases, model_phrase, surface_phrase, training_phrases
from gdviz.layouts.training import TrainingScene
from gdviz.options.settings import CompareSettings
from gdviz.panels.data import marks_slot, together_slot
from gdviz.scene.slots import Slot, Span, column, first_that_fits, if_wide, optional, row
from gdviz.solver.experiment import DataExperiment, FunctionExperiment
from gdviz.solver.naming import batch_phrase, caption_of, rate_phrase
from gdviz.solver.optimizers.plain import Plain
from gdviz.solver.optimizers.second_order import Newton
from gdviz.solver.variants import OF_TRAINING
from gdviz.wording.numbers import brief


class SeveralRunsScene(TrainingScene):
    settings: CompareSettings
    least_still_width = 720

    @property
    def only_optimizer(self) -> str:
        """Its name if every run has the same optimizer, and else nothing."""
        captions = {caption_of(spec, self.say) for spec in self.result.specs}
        return captions.pop() if len(captions) == 1 else ""

    @property
    def fairness_phrases(self) -> list[str]:
        say, result = self.say, self.result
        is_tuned = self.settings.tune and any("lr" not in spec.keys for spec in result.specs)
        phrases = [say("learning rates tuned on other seeds")] if is_tuned else []
        return phrases + ([say("plots show the first of {n} seeds", n=len(result.seeds))] if result.repeats else [])

    def figures(self) -> dict[str, object]:
        """The minimum is left out if it is that of a sample, since a summary speaks only of every row."""
        result = self.result
        is_sampled = isinstance(result, DataExperiment) and len(result.plane.train) < result.rows
        minimum = result.minimum.loss if not is_sampled and result.minimum else None
        names = list(dict.fromkeys(name for variant in result.variants for name in variant.varied))
        varied = {"vary": names} if names else {}
        return (
            result.about() | {"clock": result.unit, "minimum": minimum} | varied | super().figures() | result.verdict()
        )


class CompareScene(SeveralRunsScene):
    result: DataExperiment

    @property
    def usually_shows_surface(self) -> bool:
        """To show why standardising helps, as well as that it does."""
        return self.result.varies("standardize") and not self.result.has_network and len(self.result.runs) <= 4

    def usual_layout(self, page: Page) -> Slot:
        data, loss = self.panel(page, "data"), self.panel(page, "loss")
        strip = replace(loss, height=Span(loss.height.least, 1.2 if len(self.result.runs) > 4 else 2.1))
        plainer = first_that_fits(column(data, strip, gap=10), if_wide(row(data, loss)), data)
        if not self.usually_shows_surface:
            return plainer
        data, surface = replace(data, height=Span(190, 4.6)), self.panel(page, "surface")
        return first_that_fits(column(data, surface, strip, gap=10), column(data, surface, gap=10), plainer)

    @property
    def usual_height(self) -> int:
        count = len(self.result.runs)
        return 1000 if self.usually_shows_surface or count > 6 else 760 if count <= 4 else 900

    @property
    def usual_title(self) -> str:
        say, result, count = self.say, self.result, len(self.result.runs)
        varied = [name for name in OF_TRAINING if result.varies(name)]
        if varied == ["standardize"]:
            return say("Raw units against standardised ones")
        if len(varied) == 1 and self.only_optimizer and len(result.variants[0].varied) == 1:
            titles = {
                "degree": say("{n} degrees, side by side", n=count),
                "l2": say("{n} penalties, side by side", n=count),
                "start": say("{n} starts, side by side", n=count),
            }
            return titles.get(varied[0], say("{n} networks, side by side", n=count))
        if varied or (not self.only_optimizer and any(one.varied for one in result.variants)):
            return say("{n} runs, side by side", n=count)
        if self.only_optimizer:
            return say("{optimizer} with {n} different settings", optimizer=self.only_optimizer, n=count)
        if not result.epochs:
            return say("{n} optimizers, step for step", n=count)
        if all(spec.is_first_order for spec in result.specs):
            return say("{n} optimizers, the same data seen", n=count)
        return say("{n} optimizers, the same work done", n=count)

    @property
    def usual_subtitle(self) -> list[str]:
        say, result = self.say, self.result
        is_same_start = not any(map(result.varies, ("start", "hidden")))
        same = [say("same start")] if is_same_start else []
        same += [say("same shuffles")] if self.settings.shuffle else []
        return [
            "" if self.only_optimizer in self.title else self.only_optimizer,
            model_phrase(result, say),
            *self.fairness_phrases,
            *data_phrases(result, say),
            surface_phrase(result, say) if "surface" in self.settings.panels else "",
            say("same start, same shuffles") if len(same) == 2 else "".join(same),
            *training_phrases(result, self.settings, say),
        ]


class TableLandscapeScene(SeveralRunsScene):
    result: DataExperiment
    usually_shows_surface = True

    @property
    def usual_height(self) -> int:
        return 820

    def usual_layout(self, page: Page) -> Slot:
        surface = self.panel(page, "surface")
        if len(self.result.by_surface) > 1:
            below = row(together_slot(page, self.result, self.timeline), self.panel(page, "loss"))
            below = replace(below, height=Span(230, 3.6))
            return first_that_fits(column(surface, below, marks_slot(page, self.result), gap=8), surface)
        panels = first_that_fits(self.data_beside_surface(page, self.result), surface)
        return self.with_key(page, panels, ["surface"])

    @property
    def usual_title(self) -> str:
        return self.say("Routes down the loss surface")

    @property
    def usual_subtitle(self) -> list[str]:
        say, result = self.say, self.result
        plotted = "data" in self.settings.panels or not self.names_panels
        batches = {batch_phrase(spec, result.rows, say) for spec in result.specs}
        return [
            self.only_optimizer,
            model_phrase(result, say),
            *self.fairness_phrases,
            surface_phrase(result, say),
            choice_phrase(result, say),
            batches.pop() if len(batches) == 1 else "",
            *data_phrases(result, say, plotted),
            *training_phrases(result, self.settings, say),
        ]

    def figures(self) -> dict[str, object]:
        share = min(part.parameter_plane.share or 1.0 for part, _ in self.result.by_surface)
        return super().figures() | {"plane_share": share}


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
        if result.varies("start") and self.only_optimizer:
            return say("{n} starts, side by side", n=len(result.runs))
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
    def usual_subtitle(self) -> list[str]:
        say, result = self.say, self.result
        start = [brief(number, 3) for number in result.start]
        formula = result.function.formula and f"{self.signature} = {result.function.formula}"
        if not result.is_curve:
            return [
                formula,
                self.only_optimizer,
                *self.fairness_phrases,
                say("start ({x}, {y})", x=start[0], y=start[1]),
            ]
        is_plain = all(isinstance(spec.optimizer, Plain) for spec in result.specs)
        rates = {rate_phrase(spec, say) for spec in result.specs}
        has_newton = any(isinstance(spec.optimizer, Newton) for spec in result.specs)
        return [
            formula,
            say("Gradient descent") if self.only_optimizer and is_plain else self.only_optimizer,
            *self.fairness_phrases,
            rates.pop() if result.varies("start") and len(rates) == 1 else "",
            "" if result.varies("start") else say("from {name} = {x}", name=result.function.variables[0], x=start[0]),
            say("dashed: the parabola that Newton’s method fits") if has_newton else "",
            say("next move = −η × slope") if is_plain else "",
        ]
