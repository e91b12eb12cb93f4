"""What the panels of a threshold search share: the trial that each picture shows, names, colours and the key."""

from dataclasses import dataclass

from gdviz.data.naming import caption
from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import Page
from gdviz.draw.pen import Mark
from gdviz.errors import InputError
from gdviz.grading.searches import Trial
from gdviz.grading.study import Study
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline

_SEARCH_LOOKS = (2, 3, 1, 0, 5, 6, 7, 8, 4)  # the accent first, and ink late, since thresholds are in ink


@dataclass(frozen=True)
class SearchView:
    """One search as a page shows it. The user's thresholds take its place while they are dragged, and at the end."""

    page: Page
    study: Study
    timeline: Timeline
    which: int = 0

    def searched(self, k: int) -> Trial:
        return self.study.trial(self.which, self.timeline.times[k])

    def own(self, k: int) -> Trial | None:
        """The user's thresholds, if picture k shows those."""
        is_last = k == len(self.timeline) - 1 and self.which == self.study.own_panel
        return self.page.dragged.get(self.which) or (self.study.own if is_last else None)

    def trial(self, k: int) -> Trial:
        return self.own(k) or self.searched(k)

    def best(self, k: int) -> tuple[float, ...]:
        return tuple(self.trial(k).best_thresholds.tolist())

    def tried(self, k: int) -> tuple[float, ...]:
        return tuple(self.trial(k).thresholds.tolist())

    @property
    def look(self) -> tuple[str, str]:
        """The search's colour and marker."""
        theme, is_exact = self.page.theme, self.study.searches[self.which].name == "exact"
        return (theme.exact, "o") if is_exact else theme.run_look(_SEARCH_LOOKS[self.which])


def lone_search(page: Page, study: Study, timeline: Timeline, panel: str) -> SearchView:
    if len(study.runs) > 1:
        raise InputError(f"The {panel} panel is for one search. Take it out of --panels, or give one --search.")
    return SearchView(page, study, timeline)


def grade_names(page: Page, study: Study) -> list[str]:
    predictions = study.baselines.predictions
    return [caption(predictions.table, label, page.say) for label in predictions.labels]


def side_width(page: Page, study: Study) -> Span:
    """The width of the matrix, and of the card under it."""
    grades = grade_names(page, study)
    cells = max(40, min(page.width(grades, page.small), 60) + 6) * len(grades) if len(grades) <= 12 else 0
    return Span(max(220, min(cells, 0.45 * page.content.width)) if page.content.width >= 640 else 220, 3)


def search_key(page: Page) -> Slot:
    theme, say, room = page.theme, page.say, page.content
    lines = [
        Entry(say("best so far"), Mark("|", 15, None, theme.ink, 2.2), theme.ink),
        Entry(say("this trial"), Mark("|", 15, None, theme.tint(theme.accent, 0.6), 1.2), theme.accent),
        Entry(say("exact optimum"), Mark("^", 9, theme.exact), theme.exact),
    ]
    shades = {say("correct"): theme.right, say("off by 1"): theme.near, say("by 2+"): theme.far}
    entries = [Entry(name, Mark("s", 12, shade)) for name, shade in shades.items()]
    legend = Legend(page, lines + entries if room.height > 420 or room.width > 800 else entries, room.width, 2)
    return Slot(lambda box: legend.draw(box.inset(top=-6)), Span(0, 1), Span(legend.height - 6))
