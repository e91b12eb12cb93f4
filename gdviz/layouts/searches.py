"""The scene of a Study: one search for thresholds, or several side by side."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from gdviz.arrays import Sheet
from gdviz.data.naming import counted
from gdviz.draw.page import Page
from gdviz.grading.study import Study
from gdviz.options.settings import Scored, Searching
from gdviz.panels.scorecard import one_line
from gdviz.panels.search_marks import search_key
from gdviz.scene.directing import Direction
from gdviz.scene.pacing import search_timeline
from gdviz.scene.scene import Scene
from gdviz.scene.slots import Slot, column, first_that_fits, optional, row
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import fixed


class ThresholdsScene(Scene):
    result: Study
    rebuildable: ClassVar[type[Searching]] = Scored

    @property
    def _is_alone(self) -> bool:
        return len(self.result.runs) == 1

    def usual_layout(self, page: Page) -> Slot:
        scores, trials = self.panel(page, "scores"), self.panel(page, "trials")
        if not self._is_alone:
            return self.with_key(page, column(scores, optional(trials)), ["scores"])
        top = row(scores, self.panel(page, "matrix")) if page.content.width >= 640 else scores
        with_card = column(top, row(trials, self.panel(page, "scorecard")))
        without = column(one_line(page, self.result, self.timeline), column(top, optional(trials)), gap=2)
        return self.with_key(page, first_that_fits(with_card, without), ["scores"])

    def with_key(self, page: Page, slot: Slot, names: Sequence[object]) -> Slot:
        return column(search_key(page), slot, gap=2 if page.compact else 10) if "scores" in names else slot

    @property
    def usual_height(self) -> int:
        return 850 if self._is_alone else 800

    @property
    def usual_title(self) -> str:
        if self._is_alone:
            return self.say("Where should a score become a grade?")
        return self.say("{n} ways to find the thresholds", n=len(self.result.runs))

    @property
    def _origin(self) -> str:
        """Where the scores come from, if that is worth saying."""
        say, predictions = self.say, self.result.baselines.predictions
        columns = predictions.score_columns
        if predictions.table.built_in or not columns:
            return say("out-of-fold predictions")
        if len(columns) > 1:
            return say("expected grade from {n} probabilities", n=len(columns))
        return "" if predictions.table.label or columns == ("prediction",) else say("scores: {name}", name=columns[0])

    @property
    def usual_subtitle(self) -> list[str]:
        say, study, predictions = self.say, self.result, self.result.baselines.predictions
        search, count = study.names(say)[0], study.baselines.grades - 1
        if not self._is_alone:
            doing = [say("quadratic weighted kappa (QWK)"), study.optimum_phrase(say)]
        elif count == 1:
            doing = [say("{search} seeks the threshold with the best QWK", search=search)]
        else:
            doing = [say("{search} seeks the {n} thresholds with the best QWK", search=search, n=count)]
        return [counted(predictions.table, len(predictions.y), say), *doing, self._origin]

    @property
    def alt(self) -> str:
        say, baselines = self.say, self.result.baselines
        return say(
            "{title}: QWK goes from {baseline} with {name} to {found}; the exact optimum is {best}.",
            title=(self.title or self.usual_title).rstrip("?？.。"),
            baseline=fixed(baselines.baseline_qwk, 4),
            name=baselines.baseline_name(say),
            found=fixed(max(run[-1].best_qwk for run in self.result.runs), 4),
            best=fixed(baselines.best.qwk, 4),
        )

    def best_time(self) -> float:
        return max((run[-1] for run in self.result.runs), key=lambda last: last.best_qwk).best_trial

    def paced(self, direction: Direction) -> Timeline:
        return search_timeline(self.result, direction, self.say)

    @cached_property
    def frames(self) -> Sequence[Any]:
        """For each picture, its search's trial, or a tuple of them. The last has the user's thresholds, if any."""
        study = self.result
        frames = [[study.trial(search, number) for search in range(len(study.runs))] for number in self.timeline.times]
        if study.own:
            frames[-1][study.own_panel] = study.own
        return [trials[0] if self._is_alone else tuple(trials) for trials in frames]

    def figures(self) -> dict[str, object]:
        return self.result.summary()

    @property
    def report(self) -> str:
        return self.result.report()

    def sheet(self) -> Sheet:
        return self.result.sheet()

    @property
    def inputs(self) -> Sequence[Path | None]:
        return self.result.extras.files


class OrdinalScene(ThresholdsScene):
    """Its scores come from training that is not repeated, so only the search can change."""

    rebuildable = Searching
