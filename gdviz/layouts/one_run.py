"""The scenes of one run: an optimizer learning a decision boundary, and training done elsewhere."""

from typing import Any

from gdviz.data.naming import counted
from gdviz.draw.page import Page
from gdviz.layouts.phrases import data_phrases, model_phrase, surface_phrase, training_phrases
from gdviz.layouts.training import TrainingScene
from gdviz.options.settings import Look, Training
from gdviz.panels.rule import rule_lines
from gdviz.scene.slots import Slot, column, first_that_fits, if_wide, optional, row
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.naming import batch_phrase, own_phrases, rate_phrase
from gdviz.wording.numbers import percent, significant


class OneRunScene(TrainingScene):
    result: DataExperiment

    def usual_layout(self, page: Page) -> Slot:
        data, readout, loss = (self.panel(page, name) for name in ("data", "readout", "loss"))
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


class BoundaryScene(OneRunScene):
    settings: Training

    @property
    def optimizer_name(self) -> str:
        say, [spec] = self.say, self.result.specs
        full_names = {"gd": say("Gradient descent"), "minibatch": say("Minibatch SGD")}
        return full_names.get(spec.name, say(spec.caption)) if spec.built_in else spec.caption

    @property
    def usual_title(self) -> str:
        return self.say("{optimizer} learns a decision boundary", optimizer=self.optimizer_name)

    @property
    def subtitle(self) -> list[str]:
        say, [spec] = self.say, self.result.specs
        return [
            model_phrase(self.result, say),
            batch_phrase(spec, self.result.rows, say),
            say("learning rate {rate}", rate=rate_phrase(spec, say)),
            *(text for key, text in own_phrases(spec).items() if key in spec.keys),
            *self.plot_phrases,
            *training_phrases(self.result, self.settings, say),
        ]


class ReplayScene(OneRunScene):
    rebuildable = Look

    @property
    def usual_title(self) -> str:
        return self.say("A decision boundary being learned")

    @property
    def subtitle(self) -> list[str]:
        rows = counted(self.result.plane.dataset.table, self.result.rows, self.say)
        return [self.say("Training on {rows}", rows=rows), *self.plot_phrases]
