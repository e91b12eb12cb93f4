"""The parts that the picture of one search and the picture of a race have in common."""

from functools import partial

import numpy as np

from gdviz.data.naming import caption, column_caption
from gdviz.draw.box import Box
from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Mark
from gdviz.draw.plot import NO_TICKS, Plot, Scale, x_ticks
from gdviz.grading.study import Contest
from gdviz.layouts.hand import Hand
from gdviz.panels.ridges import draw_ridges, label_rows, row_label_width
from gdviz.panels.trials import Level

AXIS = LINE + 6  # the room under the ridges for the optimum's marks and the ticks
_SEARCH_LOOKS = (2, 3, 1, 0, 5, 6, 7, 8, 4)  # the accent first, and ink late, since thresholds are in ink


class Board:
    def __init__(self, contest: Contest, page: Page) -> None:
        self.contest, self.page, self.standards = contest, page, contest.standards
        predictions, say = self.standards.predictions, page.say
        self.hands = [Hand(contest, which) for which in range(len(contest.runs))]
        self.grades = [caption(predictions.table, label, say) for label in predictions.labels]
        self.baseline = Level(self.standards.baseline_name(say), self.standards.baseline_qwk)
        self.exact = Level(say("exact optimum"), self.standards.best.qwk)
        label = column_caption(predictions.table, predictions.label, say)
        nameless = label.lower() in ("label", "y") or not predictions.table.reading.has_header
        self.axis_names = say("Predicted score"), say("True grade") if nameless else say("True {label}", label=label)
        # Wild scores, or a long thin tail, would squeeze all the rest into one bar.
        scores = predictions.scores[~self.standards.wild]
        low, high = np.quantile(scores, [0.002, 0.998])
        slack = (high - low or np.inf) / 4
        self._scale = Scale.around(scores.clip(low - slack, high + slack), 0.025)

    def look(self, which: int) -> tuple[str, str]:
        """A search's colour and marker."""
        theme = self.page.theme
        return (
            (theme.exact, "o") if self.contest.searches[which].name == "exact" else theme.run_look(_SEARCH_LOOKS[which])
        )

    def draw_ridges(self, box: Box, which: int, named: bool = False) -> None:
        page, predictions, hand = self.page, self.standards.predictions, self.hands[which]
        ticks = x_ticks(page, self._scale, box.width, overhang=4)
        plot = Plot(box, self._scale, Scale(0, 1)).draw_axes(page, ticks, NO_TICKS, pad=9)
        exact, colour, names = self.standards.best.thresholds, self.look(which)[0], self.grades if named else []
        draw_ridges(page, plot, predictions.y, predictions.scores, exact, hand.best, hand.tried, colour, names)
        page.pointers.append(partial(hand.point, plot))

    def label_rows(self, box: Box, axis_named: bool) -> Box:
        """Label the grades at the left of `box`, which is as high as the ridges. Returns the room beside them."""
        page, counts = self.page, self.standards.counts
        left = box.left + (LINE + 2 if axis_named else 0)
        right = left + row_label_width(page, self.grades, counts, box)
        label_rows(page, box._replace(left=left, right=right), self.grades, counts)
        return box._replace(left=right)

    def draw_legend(self, box: Box) -> Box:
        """Along the top. Returns the room below."""
        page, theme, say = self.page, self.page.theme, self.page.say
        shades = {say("correct"): theme.right, say("off by 1"): theme.near, say("by 2+"): theme.far}
        entries = [
            Entry(say("best so far"), Mark("|", 15, None, theme.ink, 2.2), theme.ink),
            Entry(say("this trial"), Mark("|", 15, None, theme.tint(theme.accent, 0.6), 1.2), theme.accent),
            Entry(self.exact.name, Mark("^", 9, theme.exact), theme.exact),
        ]
        if box.height <= 420 and box.width <= 800:
            entries = []
        entries += [Entry(name, Mark("s", 12, shade)) for name, shade in shades.items()]
        legend = Legend(page, entries, box.width, 2)
        top, box = box.inset(top=-6).split_top(legend.height, 10 if box.height > 420 else 2)
        legend.draw(top)
        return box
