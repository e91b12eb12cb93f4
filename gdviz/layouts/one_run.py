"""The scenes of one run: a decision boundary, a fit or a network being learned."""

from dataclasses import replace
from typing import Any

from gdviz.draw.page import Page
from gdviz.layouts.phrases import data_phrases, model_phrase, surface_phrase, training_phrases
from gdviz.layouts.training import TrainingScene
from gdviz.options.settings import Training
from gdviz.panels.rule import rule_lines
from gdviz.scene.slots import Slot, Span, column, first_that_fits, if_wide, optional, row
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.naming import batch_phrase, caption_of, own_phrases, rate_phrase
from gdviz.wording.numbers import percent, significant


class OneRunScene(TrainingScene):
    result: DataExperiment

    @property
    def usually_shows_surface(self) -> bool:
        """Beside a line that gdviz fits, where the surface is exact."""
        return self.result.fits_numbers and bool(self.result.specs) and self.result.runs[0].params.shape[1] == 2

    @property
    def usually_shows_network(self) -> bool:
        problem = self.result.problem
        return problem is not None and len(problem.model.sizes) > 2

    @property
    def usual_height(self) -> int:
        return 800 if self.usually_shows_network else 740 if self.usually_shows_surface else super().usual_height

    def _network_layout(self, page: Page) -> Slot:
        network, data, loss, readout = (self.panel(page, name) for name in ("network", "data", "loss", "readout"))
        data = replace(data, width=Span(220, 5.4), height=Span(260, 9))
        network = replace(network, height=data.height)
        strip = row(replace(loss, width=Span(loss.width.least, 7), height=Span(132, 2.8)), readout)
        pair = row(network, data, gap=14 if page.compact else 24)
        tall = column(data, replace(network, height=Span(200, 7)), gap=12)
        return first_that_fits(
            *(column(plots, below, gap=12) for plots in (if_wide(pair), tall) for below in (strip, loss)), pair, data
        )

    def usual_layout(self, page: Page) -> Slot:
        if self.usually_shows_network:
            return self._network_layout(page)
        data = self.panel(page, "data")
        if self.usually_shows_surface:
            return first_that_fits(self.data_beside_surface(page, self.result), data)
        readout, loss = self.panel(page, "readout"), self.panel(page, "loss")
        rule = optional(self.panel(page, "rule")) if rule_lines(self.result) else Slot()
        beside, below = row(data, column(readout, optional(loss), rule)), column(data, row(column(readout, rule), loss))
        return first_that_fits(if_wide(beside), below, column(data, readout, optional(loss)), data)

    @property
    def plot_phrases(self) -> list[str]:
        surface = [surface_phrase(self.result, self.say)] if "surface" in self.settings.panels else []
        return [*data_phrases(self.result, self.say), *surface]

    @property
    def alt(self) -> str:
        say, [run], title = self.say, self.result.runs, self.title or self.usual_title
        if run.diverged_at is not None:
            return say("{title}: the run diverges at step {n}.", title=title, n=run.diverged_at)
        outcome: dict[str, Any] = run.outcome
        if self.result.fits_numbers:
            return super().alt
        known = {"title": title, "n": int(run.steps[-1]), "accuracy": percent(outcome["accuracy"])}
        if run.plane.test:
            return say(
                "{title}: by step {n} accuracy is {accuracy} on the training rows and {held_out} on held-out rows.",
                held_out=percent(outcome["test_accuracy"]),
                **known,
            )
        return say(
            "{title}: by step {n} the loss goes from {first} to {last}, ending at {accuracy} accuracy.",
            first=significant(run.losses[0]),
            last=significant(outcome["loss"]),
            **known,
        )


class OptimizerScene(OneRunScene):
    settings: Training

    @property
    def optimizer_name(self) -> str:
        say, [spec] = self.say, self.result.specs
        full_names = {
            "gd": say("Gradient descent"),
            "minibatch": say("Minibatch SGD"),
            "newton": say("Newton’s method"),
        }
        is_usual = spec.built_in and "name" not in spec.keys
        return full_names[spec.name] if is_usual and spec.name in full_names else caption_of(spec, say)

    @property
    def usual_title(self) -> str:
        say, name, terms = self.say, self.optimizer_name, self.result.objective.model.terms
        if self.result.has_network:
            return say("{optimizer} trains a neural network", optimizer=name)
        if not self.result.fits_numbers:
            return say("{optimizer} learns a decision boundary", optimizer=name)
        if terms.width > 1:
            return say("{optimizer} fits {n} features", optimizer=name, n=terms.width)
        return (
            say("{optimizer} fits a line", optimizer=name)
            if terms.degree == 1
            else say("{optimizer} fits a curve", optimizer=name)
        )

    @property
    def usual_subtitle(self) -> list[str]:
        say, [spec] = self.say, self.result.specs
        return [
            model_phrase(self.result, say),
            batch_phrase(spec, self.result.rows, say),
            say("learning rate {rate}", rate=rate_phrase(spec, say)),
            *(text for key, text in own_phrases(spec).items() if key in spec.keys),
            *self.plot_phrases,
            *training_phrases(self.result, self.settings, say),
        ]
