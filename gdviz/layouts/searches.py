"""The scene of a Study: one search for thresholds, or several side by side."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from gdviz.arrays import Sheet
from gdviz.data.builtin import SCREENING
from gdviz.data.naming import counted
from gdviz.draw.page import Page
from gdviz.grading.report import report_of, sheet_of, summary_of
from gdviz.grading.study import Study
from gdviz.options.settings import Scored, Searching
from gdviz.panels.scorecard import one_line
from gdviz.panels.search_marks import search_key, trial_in
from gdviz.scene.directing import Direction
from gdviz.scene.pacing import search_timeline, sweep_timeline
from gdviz.scene.scene import Scene
from gdviz.scene.slots import Slot, column, first_that_fits, optional, row
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import brief, percent


class ThresholdsScene(Scene):
    result: Study
    rebuildable: ClassVar[type[Searching]] = Scored

    @property
    def _is_alone(self) -> bool:
        return len(self.result.runs) == 1

    @property
    def _is_binary(self) -> bool:
        return self.result.baselines.is_binary

    def _one_threshold(self, page: Page) -> Slot:
        """The scores over the metric, on one axis."""
        main = column(self.panel(page, "scores"), self.panel(page, "metric"), gap=8)
        chart = self.panel(page, "precision-recall" if self.result.is_sweep else "trials")
        matrix, card = self.panel(page, "matrix"), self.panel(page, "scorecard")
        side = first_that_fits(column(chart, matrix, card), column(matrix, card))
        without = column(one_line(page, self.result, self.timeline), main, gap=2)
        return first_that_fits(row(main, side, gap=36), without) if page.content.width >= 600 else without

    def usual_layout(self, page: Page) -> Slot:
        if self._is_alone and self._is_binary:
            return self.with_key(page, self._one_threshold(page), ["scores"])
        scores, trials = self.panel(page, "scores"), self.panel(page, "trials")
        if not self._is_alone:
            below = first_that_fits(row(self.panel(page, "metric"), trials), trials) if self._is_binary else trials
            return self.with_key(page, column(scores, optional(below)), ["scores"])
        top = row(scores, self.panel(page, "matrix")) if page.content.width >= 640 else scores
        with_card = column(top, row(trials, self.panel(page, "scorecard")))
        without = column(one_line(page, self.result, self.timeline), column(top, optional(trials)), gap=2)
        return self.with_key(page, first_that_fits(with_card, without), ["scores"])

    def with_key(self, page: Page, slot: Slot, names: Sequence[object]) -> Slot:
        if "scores" not in names or self.result.is_sweep:
            return slot
        return column(search_key(page, self.result), slot, gap=2 if page.compact else 10)

    @property
    def usual_height(self) -> int:
        return 760 if self.result.is_sweep else 850 if self._is_alone and not self._is_binary else 800

    @property
    def usual_title(self) -> str:
        say, count = self.say, len(self.result.runs)
        if self._is_binary and self._is_alone:
            return say("Where should a score become a yes?")
        if self._is_binary:
            return say("{n} ways to find the threshold", n=count)
        if self._is_alone:
            return say("Where should a score become a grade?")
        return say("{n} ways to find the thresholds", n=count)

    @property
    def _origin(self) -> str:
        """Where the scores come from, if that is worth saying."""
        say, predictions = self.say, self.result.baselines.predictions
        columns = predictions.score_columns
        if predictions.table.built_in is SCREENING:
            return say("simulated scores")
        if predictions.table.built_in or not columns:
            return say("out-of-fold predictions")
        if len(columns) > 1 and self._is_binary:
            return say("scores: {name}", name=columns[1])
        if len(columns) > 1:
            return say("expected grade from {n} probabilities", n=len(columns))
        return "" if predictions.table.label or columns == ("prediction",) else say("scores: {name}", name=columns[0])

    @property
    def _about_rows(self) -> list[str]:
        say, baselines, predictions = self.say, self.result.baselines, self.result.baselines.predictions
        rows = counted(predictions.table, len(predictions.y), say)
        if not self._is_binary:
            return [rows]
        share, positive = percent(baselines.counts[1] / len(predictions.y)), str(predictions.labels[1])
        named = [] if positive.lower() in ("1", "true", "yes") else [say("yes is {label}", label=positive)]
        return [say("{rows}, {share} yes", rows=rows, share=share), *named]

    @property
    def _doing(self) -> list[str]:
        say, study, metric = self.say, self.result, self.say(self.result.metric.caption)
        search, count = study.names(say)[0], study.baselines.grades - 1
        if not self._is_alone:
            return [say("quadratic weighted kappa (QWK)") if metric == "QWK" else metric, study.optimum_phrase(say)]
        if study.is_sweep:
            return [say("one threshold sweeps for the best {metric}", metric=metric)]
        if count == 1:
            return [say("{search} seeks the threshold with the best {metric}", search=search, metric=metric)]
        return [say("{search} seeks the {n} thresholds with the best QWK", search=search, n=count)]

    @property
    def _advice(self) -> str:
        if not self.result.advice.keeps_baseline:
            return ""
        return self.say("on held-out rows, {name} does as well", name=self.result.baselines.baseline_name(self.say))

    @property
    def usual_subtitle(self) -> list[str]:
        costs = dict(zip(("fp", "fn"), map(brief, self.result.metric.costs)))
        prices = self.say("a false yes costs {fp}, a missed yes {fn}", **costs) if costs else ""
        return [*self._about_rows, *self._doing, prices, self._advice, self._origin]

    @property
    def alt(self) -> str:
        say, baselines, metric = self.say, self.result.baselines, self.result.metric
        story = say(
            "{title}: {metric} goes from {baseline} with {name} to {found}; the exact optimum is {best}.",
            title=(self.title or self.usual_title).rstrip("?？.。"),
            metric=say(metric.caption),
            baseline=metric.written(baselines.baseline_score),
            name=baselines.baseline_name(say),
            found=metric.written(self.result.winner.best_score),
            best=metric.written(baselines.best.score),
        )
        return say("{story} But {advice}.", story=story, advice=self._advice) if self._advice else story

    def best_time(self) -> float:
        winner = self.result.winner
        return winner.best_thresholds[0] if self.result.is_sweep else winner.best_trial

    def paced(self, direction: Direction) -> Timeline:
        return (sweep_timeline if self.result.is_sweep else search_timeline)(self.result, direction, self.say)

    @cached_property
    def frames(self) -> Sequence[Any]:
        """For each picture, its search's trial, or a tuple of them. The last has the user's thresholds, if any."""
        study, timeline = self.result, self.timeline
        frames = [
            [trial_in(study, timeline, which, k) for which in range(len(study.runs))] for k in range(len(timeline))
        ]
        if study.own:
            frames[-1][study.own_panel] = study.own
        return [trials[0] if self._is_alone else tuple(trials) for trials in frames]

    def figures(self) -> dict[str, object]:
        return summary_of(self.result)

    @property
    def report(self) -> str:
        return report_of(self.result)

    def sheet(self) -> Sheet:
        return sheet_of(self.result)

    @property
    def inputs(self) -> Sequence[Path | None]:
        return self.result.extras.files


class OrdinalScene(ThresholdsScene):
    """Its scores come from training that is not repeated, so only the search can change."""

    rebuildable = Searching
