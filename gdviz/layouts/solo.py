"""The picture of one run: its decision plot, with a readout, the loss and the update rule beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.curves import Curve
from gdviz.draw.legend import Legend, class_entries
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED
from gdviz.draw.plot import framed
from gdviz.layouts.decision import draw_decision, mark_entries, shows_batches
from gdviz.layouts.race import Race
from gdviz.layouts.standings import loss_details
from gdviz.panels.data.names import name_regions
from gdviz.panels.data.regions import confidence_key_width, draw_confidence_key
from gdviz.panels.loss import draw_loss
from gdviz.panels.readout import Readout
from gdviz.panels.rule import draw_rule, rule_height
from gdviz.solver.runs import Classifier
from gdviz.wording.numbers import fixed, percent, significant
from gdviz.wording.words import Words

_MOST_WEIGHED_CLASSES = 6
_LEAST_LOSS_HEIGHT = 130
_GAP = 18


@dataclass(frozen=True)
class Solo:
    race: Race[Any]
    rule: Sequence[str] = ()
    l2: float = 0.0

    @property
    def run(self) -> Classifier:
        return self.race.runs[0]

    def alt(self, title: str, say: Words) -> str:
        run = self.run
        if run.diverged_at is not None:
            return say("{title}: the run diverges at step {n}.", title=title, n=run.diverged_at)
        if run.view.dataset.test:
            return say(
                "{title}: by step {n} accuracy is {accuracy} on the training rows and {held_out} on held-out rows.",
                title=title,
                n=int(run.steps[-1]),
                accuracy=percent(run.outcome()["accuracy"]),
                held_out=percent(run.outcome()["test_accuracy"]),
            )
        return say(
            "{title}: by step {n} the loss goes from {first} to {last}, ending at {accuracy} accuracy.",
            title=title,
            n=int(run.steps[-1]),
            first=significant(run.losses[0]),
            last=significant(run.outcome()["loss"]),
            accuracy=percent(run.outcome()["accuracy"]),
        )

    @cached_property
    def _weights(self) -> tuple[list[str], list[list[list[str]]]]:
        """Headings, and for each score and heading a text for each picture."""
        [at] = self.race.at
        if self.run.weights(0) is None or self.run.view.classes > _MOST_WEIGHED_CLASSES:
            return [], []
        weights = np.array([self.run.weights(index) for index in at])
        headings = {2: ["w", "b"], 3: ["w₁", "w₂", "b"]}.get(weights.shape[2])
        if headings is None or (self.run.view.width == 1 and weights.shape[2] > 2):
            headings = ["‖w‖", "b"]
            weights = np.stack([np.hypot.reduce(weights[..., :-1], axis=2), weights[..., -1]], axis=2)
        return headings, [
            [list(map(significant, texts)) for texts in row] for row in weights.transpose(1, 2, 0).tolist()
        ]

    def _readouts(self, page: Page) -> list[Readout]:
        """With the weights, and without."""
        run, [at], say = self.run, self.race.at, page.say
        metrics = run.metrics(at)
        values = {say("step"): [str(step) for step in run.steps[at]]}
        if run.history.descent:
            decimals = 1 if run.history.epochs[-1] >= 1 else 4
            values[say("epoch")] = [fixed(epoch, decimals) for epoch in run.history.epochs[at]]
        values[say("mean |y−p|")] = list(map(significant, metrics.error))
        values[say("accuracy")] = list(map(percent, metrics.accuracy))
        if run.view.dataset.test:
            values[say("held out")] = list(map(percent, run.metrics(at, test=True).accuracy))
        headings, cells = self._weights
        entries = class_entries(page, run.view.class_names(say))
        return [Readout(page, values, headings, list(zip(entries[-len(cells) :], cells))), Readout(page, values)]

    def _draw_loss(self, page: Page, box: Box) -> None:
        run, [at], theme = self.run, self.race.at, page.theme

        def curve(losses: Any, colour: str, **look: Any) -> Curve:
            style = page.digits._replace(colour=theme.legible(colour), bold=True)
            return Curve(*self.race.curve(0, losses), colour, "o", list(map(significant, losses[at])), style, **look)

        curves = [curve(run.losses, theme.accent, filled=True)]
        if run.test_losses is not None:
            curves.append(curve(run.test_losses, theme.run_look(3)[0], dashes=DASHED))
        details = loss_details(page.say, run.view, self.l2)
        by_step = page.say("{loss}, by step", loss=details[0])
        draw_loss(page, box, curves, self.race.shown_end or 1, [by_step, *details])

    def _draw_plot(self, page: Page, box: Box, classes_named: bool) -> None:
        run, say = self.run, page.say
        view, rings = run.view, shows_batches(run)
        names = view.class_names(say)
        entries = [] if classes_named else class_entries(page, names)
        marks, roomy = mark_entries(page, view, rings), box.height > 380
        beside_key = box.width - confidence_key_width(page) - 16
        if roomy and beside_key > 134:
            box, foot = box.split_bottom(44, 12)
            draw_confidence_key(page, foot.right, foot.top + 11, view.classes)
            if (together := Legend(page, entries + marks, beside_key, 2)).whole:
                together.draw(foot)
                entries = []
            else:
                Legend(page, marks, beside_key, 2).draw(foot)
        elif Legend(page, entries + marks, box.width, 1 + roomy).whole:
            entries += marks
        legend = Legend(page, entries, box.width, 5 if roomy else 2 + (box.height > 300))
        if legend.lines:
            box, foot = box.split_bottom(legend.height, 6 if roomy else 2)
            legend.draw(foot)
        plot = framed(page, box, view.x, view.y, view.axis_names(say))
        draw_decision(page, plot, self.race, 0, rings)
        if view.classes <= _MOST_WEIGHED_CLASSES and view.width > 1 and run.diverged_at is None:
            name_regions(
                page, plot.box, names, plot.at(view.all_points), view.all_classes, run.field(len(run.steps) - 1)
            )

    def _stack(self, page: Page, box: Box, readout: Readout | None, loss: bool = True) -> None:
        """The readout, the loss and the rule down a column; the last two only where there is room."""
        if readout:
            card, box = box.split_top(readout.height, _GAP)
            readout.draw(card)
        if self.rule and box.height >= rule_height(self.rule) + loss * (_LEAST_LOSS_HEIGHT + _GAP):
            box, foot = box.split_bottom(rule_height(self.rule), _GAP)
            draw_rule(page, foot, self.rule, page.say("g: the gradient of the loss"), page.say("g: gradient"))
        if loss and box.height >= _LEAST_LOSS_HEIGHT - 30:
            self._draw_loss(page, box)

    def arrange(self, page: Page, box: Box) -> None:
        readouts = self._readouts(page)
        readout = None
        if box.height > 0.87 * box.width:  # the side column becomes a strip below
            two_columns = box.width >= 640
            width = min(400, box.width - 290) if two_columns else box.width
            readout = next((one for one in readouts if one.fits(width) and one.height < 0.3 * box.height), None)
            used = readout.height + _GAP if readout else 0
            wanted = used + rule_height(self.rule) if two_columns else used + 170 * (box.height - used > 540)
            box, strip = box.split_bottom(max(wanted, box.height - box.width - 40, 220 * two_columns), _GAP)
            if two_columns:
                strip, right = strip.split_right(strip.width - width - 32, 32)
                self._draw_loss(page, right)
            self._stack(page, strip, readout, loss=not two_columns)
        elif box.width >= 590:
            widest = min(420, 0.48 * box.width)
            readout = next((one for one in readouts if one.fits(widest) and one.height <= box.height), None)
            usual = 328 if box.width > 800 else 240
            box, column = box.split_right(min(widest, max(usual, readout.width() if readout else 0)), 30)
            self._stack(page, column, readout)
        self._draw_plot(page, box, classes_named=readout is not None and len(readout.rows) > 1)
