"""What the panels of a threshold search share: the trial that each picture shows, names, colours and the key."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdviz.data.naming import caption
from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import Page, Painter
from gdviz.draw.pen import Mark, Pen
from gdviz.draw.plot import Scale
from gdviz.errors import InputError
from gdviz.grading.searches import Trial
from gdviz.grading.study import Study
from gdviz.grading.tally import Counts
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline

Cuts = tuple[float, ...]  # thresholds, as a value that can be compared
_SEARCH_LOOKS = (2, 3, 1, 0, 5, 6, 7, 8, 4)  # the accent first, and ink late, since thresholds are in ink


def trial_in(study: Study, timeline: Timeline, which: int, k: int) -> Trial:
    """The trial of one search that picture k shows."""
    return study.trial(which, timeline.heads[0][k] + 1 if study.is_sweep else timeline.times[k])


@dataclass(frozen=True)
class SearchView:
    """One search as a page shows it. The user's thresholds take its place while they are dragged, and at the end."""

    page: Page
    study: Study
    timeline: Timeline
    which: int = 0

    def searched(self, k: int) -> Trial:
        return trial_in(self.study, self.timeline, self.which, k)

    def own(self, k: int) -> Trial | None:
        """The user's thresholds, if picture k shows those."""
        is_last = k == len(self.timeline) - 1 and self.which == self.study.own_panel
        return self.page.dragged.get(self.which) or (self.study.own if is_last else None)

    def trial(self, k: int) -> Trial:
        return self.own(k) or self.searched(k)

    def cuts(self, k: int) -> Cuts:
        """The thresholds that colour the scores: the best so far, or where a sweep is."""
        trial = self.trial(k)
        return tuple((trial.thresholds if self.study.is_sweep else trial.best_thresholds).tolist())

    def score(self, trial: Trial) -> str:
        """Of those thresholds."""
        return self.study.metric.written(trial.score if self.study.is_sweep else trial.best_score)

    def counts(self, k: int) -> Counts:
        return self.study.baselines.space.counts(np.array(self.cuts(k)))

    def with_cuts(self, paint: Callable[[Pen, Cuts], None]) -> Painter:
        """The best thresholds seldom change, so what they look like is kept. A sweep's change in every picture."""
        if self.study.is_sweep:
            return lambda brush, k: paint(brush, self.cuts(k))
        return lambda brush, k: brush.layer(paint, self.cuts(k))

    def tried(self, k: int) -> Cuts:
        return tuple(self.trial(k).thresholds.tolist())

    @property
    def look(self) -> tuple[str, str]:
        """The search's colour and marker."""
        theme, is_exact = self.page.theme, self.study.searches[self.which].name == "exact"
        if self.study.is_sweep:
            return theme.accent, "o"
        return (theme.exact, "o") if is_exact else theme.run_look(_SEARCH_LOOKS[self.which])


def lone_search(page: Page, study: Study, timeline: Timeline, panel: str) -> SearchView:
    if len(study.runs) > 1:
        raise InputError(f"The {panel} panel is for one search. Take it out of --panels, or give one --search.")
    return SearchView(page, study, timeline)


def all_searches(page: Page, study: Study, timeline: Timeline) -> list[SearchView]:
    return [SearchView(page, study, timeline, which) for which in range(len(study.runs))]


def metric_name(page: Page, study: Study) -> str:
    return page.say(study.metric.caption)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def grade_names(page: Page, study: Study) -> list[str]:
    predictions = study.baselines.predictions
    if study.baselines.is_binary:
        return [page.say("no"), page.say("yes")]
    return [caption(predictions.table, label, page.say) for label in predictions.labels]


def given_names(page: Page, study: Study) -> list[str]:
    """Of what the thresholds make of a row."""
    return [page.say("called no"), page.say("called yes")] if study.baselines.is_binary else grade_names(page, study)


def score_scale(study: Study) -> Scale:
    return Scale(*study.baselines.space.shown)


def score_gutter(page: Page, study: Study) -> int:
    """For two classes, the room left of every plot over the scores, so that their axes line up."""
    return math.ceil(page.width([f"n={study.baselines.counts.max()}", "n=0000"], page.small)) + 9


def side_width(page: Page, study: Study) -> Span:
    """The width of the matrix, and of the card under it."""
    grades = grade_names(page, study)
    cells = max(40, min(page.width(grades, page.small), 60) + 6) * len(grades) if len(grades) <= 12 else 0
    return Span(max(220, min(cells, 0.45 * page.content.width)) if page.content.width >= 640 else 220, 3)


def shade_entries(page: Page, study: Study) -> list[Entry]:
    theme, say = page.theme, page.say
    shades = {say("correct"): theme.right, say("off by 1"): theme.near, say("by 2+"): theme.far}
    if study.baselines.is_binary:
        shades = {say("correct"): theme.right, say("wrong"): theme.far}
    return [Entry(name, Mark("s", 12, shade)) for name, shade in shades.items()]


def search_key(page: Page, study: Study) -> Slot:
    theme, say, room = page.theme, page.say, page.content
    lines = [
        Entry(say("best so far"), Mark("|", 15, None, theme.ink, 2.2), theme.ink),
        Entry(say("this trial"), Mark("|", 15, None, theme.tint(theme.accent, 0.6), 1.2), theme.accent),
        Entry(say("exact optimum"), Mark("^", 9, theme.exact), theme.exact),
    ]
    entries = shade_entries(page, study)
    legend = Legend(page, lines + entries if room.height > 420 or room.width > 800 else entries, room.width, 2)
    return Slot(lambda box: legend.draw(box.inset(top=-6)), Span(0, 1), Span(legend.height - 6))
