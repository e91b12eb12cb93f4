"""The picture of a threshold search, alone or in a race."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gdviz.grading.searches import Trial
from gdviz.layouts.contest import Contest
from gdviz.layouts.view import caption, column_caption
from gdviz.panels.curves import Curve
from gdviz.panels.heading import Value, draw_heading
from gdviz.panels.legend import Entry, Legend
from gdviz.panels.matrix import draw_matrix
from gdviz.panels.points import solid
from gdviz.panels.ridges import Cuts, draw_ridges, label_rows, row_label_width
from gdviz.panels.scorecard import Line, draw_scorecard
from gdviz.panels.trials import Level, draw_bests, draw_trials, staircase
from gdviz.scene.box import Box
from gdviz.scene.numbers import fixed
from gdviz.scene.page import LINE, Page
from gdviz.scene.pen import Mark
from gdviz.scene.plot import NO_TICKS, Plot, Scale, name_axes, x_ticks

_GRAB = 10  # pixels within which a threshold can be picked up
_AXIS = LINE + 6


class Searching:
    """One laying-out of a contest on a page. It holds the threshold that is being dragged."""

    def __init__(self, contest: Contest, page: Page) -> None:
        self.contest, self.page, self.standards = contest, page, contest.standards
        predictions, say = self.standards.predictions, page.say
        self.grades = [caption(predictions.table, label, say) for label in predictions.labels]
        self.baseline = Level(self.standards.baseline_name(say), self.standards.baseline_qwk)
        self.exact = Level(say("exact optimum"), self.standards.best.qwk)
        # A few wild scores would squeeze all the rest into one bar.
        low, high = np.quantile(predictions.scores, [0.002, 0.998])
        tame = predictions.scores.clip(low - (high - low or np.inf) / 4, high + (high - low or np.inf) / 4)
        self.scale = Scale.around(tame, 0.025)
        self._dragged: tuple[int, int, Trial] | None = None  # a search, one of its thresholds, and the result

    def _trial(self, which: int, k: int) -> Trial:
        return self._dragged[2] if self._dragged and self._dragged[0] == which else self.contest.frames[k][which]

    def _best(self, which: int, k: int) -> Cuts:
        return tuple(self._trial(which, k).best_thresholds.tolist())

    def _drag(self, plot: Plot, which: int, event: str, x: float, y: float, k: int) -> bool | dict[str, Any]:
        thresholds = self._trial(which, k).best_thresholds.copy()
        if event == "press":
            distance = np.abs(plot.across(thresholds).clip(plot.box.left, plot.box.right) - x)
            if not plot.box.grown(_GRAB).contains(x, y) or distance.min() > _GRAB:
                return False
            self._dragged = which, int(distance.argmin()), self.contest.by_hand(thresholds)
        elif not self._dragged or self._dragged[0] != which:
            return False
        elif event == "move":
            held, decimals = self._dragged[1], 3 - math.floor(math.log10(self.scale.high - self.scale.low))
            value = round(float(np.clip(plot.data_at(x, y)[0], *self.scale[:2])), decimals)
            # It pushes its neighbours along, so the thresholds stay in order.
            thresholds[:held], thresholds[held:] = (
                thresholds[:held].clip(max=value),
                thresholds[held:].clip(min=value),
            )
            thresholds[held] = value
            self._dragged = which, held, self.contest.by_hand(thresholds)
        else:
            self._dragged = None
            return {"thresholds": [float(text) for text in self.standards.written(thresholds).split(",")]}
        return True

    def _look(self, which: int) -> tuple[str, str]:
        if self.contest.searches[which].name == "exact":
            return self.page.theme.exact, "o"
        return self.page.theme.run_look((2, 3, 1, 0, 5, 6, 7, 8, 4)[which])

    def _draw_ridges(self, box: Box, which: int, named: bool = False) -> None:
        page, predictions = self.page, self.standards.predictions
        plot = Plot(box, self.scale, Scale(0, 1)).draw_axes(
            page, x_ticks(page, self.scale, box.width, 4), NO_TICKS, pad=9
        )
        draw_ridges(
            page,
            plot,
            predictions.y,
            predictions.scores,
            self.standards.best.thresholds,
            partial(self._best, which),
            lambda k: tuple(self._trial(which, k).thresholds.tolist()),
            self._look(which)[0],
            self.grades if named else (),
        )
        page.pointers.append(partial(self._drag, plot, which))

    def _row_labels(self, box: Box, named: bool) -> float:
        """Label the grades at the left of `box`, which is as high as the ridges; returns where they start."""
        page, counts = self.page, self.standards.counts
        left = box.left + (LINE + 2) * named
        right = left + row_label_width(page, self.grades, counts, box)
        label_rows(page, box._replace(left=left, right=right), self.grades, counts)
        return right

    def _axis_names(self) -> tuple[str, str]:
        say, predictions = self.page.say, self.standards.predictions
        label = column_caption(predictions.table, predictions.label, say)
        plain = label.lower() in ("label", "y") or not predictions.table.reading.has_header
        return say("Predicted score"), say("True grade") if plain else say("True {label}", label=label)

    def _legend(self, box: Box) -> Box:
        page, theme, say = self.page, self.page.theme, self.page.say
        shades = {say("correct"): theme.right, say("off by 1"): theme.near, say("by 2+"): theme.far}
        entries = [
            Entry(say("best so far"), Mark("|", 15, None, theme.ink, 2.2), theme.ink),
            Entry(say("this trial"), Mark("|", 15, None, theme.tint(theme.accent, 0.6), 1.2), theme.accent),
            Entry(self.exact.name, Mark("^", 9, theme.exact), theme.exact),
        ]
        entries = entries * (box.height > 420 or box.width > 800)
        legend = Legend(
            page, entries + [Entry(name, Mark("s", 12, shade)) for name, shade in shades.items()], box.width, 2
        )
        top, box = box.inset(top=-6).split_top(legend.height, 10 if box.height > 420 else 2)
        legend.draw(top)
        return box

    def _readings(self, which: int, field: str = "best_qwk") -> Callable[[int], str]:
        return lambda k: fixed(getattr(self._trial(which, k), field), 4)

    def _draw_card(self, box: Box) -> None:
        theme, say, contest = self.page.theme, self.page.say, self.contest

        def lead(k: int) -> tuple[str, str]:
            own = self._dragged or k == len(contest.shown)
            return say("QWK of your thresholds") if own else say("Best QWK so far"), self._readings(0)(k)

        lines = [
            Line(self.exact.name, theme.exact, lambda k: fixed(self.exact.qwk, 4)),
            Line(say("optimum, held out"), theme.exact, lambda k: fixed(contest.held_out, 4)),
            Line(self.baseline.name, theme.secondary, lambda k: fixed(self.baseline.qwk, 4)),
            Line(say("this trial"), theme.accent, self._readings(0, "qwk")),
            Line(say("best found at trial"), theme.ink, lambda k: str(self._trial(0, k).best_trial or "–")),
        ]
        draw_scorecard(self.page, box, lead, lines)

    def _indices(self, which: int) -> Any:
        contest = self.contest
        shown = np.array(contest.shown + contest.shown[-1:] * (contest.own is not None))
        return shown.clip(1, len(contest.runs[which])) - 1

    def _solo(self, box: Box) -> None:
        page, say, contest = self.page, self.page.say, self.contest
        column = max(40, min(page.width(self.grades, page.small), 60) + 6)
        side = min(max(0.34 * box.width, column * len(self.grades) * (len(self.grades) <= 12)), 0.45 * box.width)
        box, wide = self._legend(box), box.width >= 640
        if box.height >= 480:
            box, strip = box.split_bottom(min(0.36 * box.height, 300), 16)
            strip, card = strip.split_right(side if wide else 220, 20) if box.width > 490 else (strip, None)
            scores = np.array([trial.qwk for trial in contest.runs[0]])
            draw_trials(page, strip, scores, self._indices(0), contest.end, self.baseline, self.exact)
        else:
            card = None
        if card:
            self._draw_card(card)
        else:
            top, box = box.split_top(LINE, 2)
            self._draw_figures(top)
        roomy = box.height > 260
        rows = box.inset(top=LINE + 2, bottom=_AXIS + LINE * roomy)
        if wide:
            (box, foot), (rows, cells) = box.split_right(side, 26), rows.split_right(side, 26)
            draw_matrix(page, cells, self.grades, self.standards.confusion, partial(self._best, 0))
            for i, text in enumerate(
                [say("Rows by true and given grade"), say("shade = share of the row")][: 1 + roomy]
            ):
                page.text(
                    foot.center,
                    cells.bottom + 19 + LINE * i,
                    page.first_fitting([text], page.small, side),
                    page.small,
                    "center",
                )
        rows = rows._replace(left=self._row_labels(rows, roomy))
        page.text(
            box.left,
            rows.top - 13,
            page.first_fitting([say("graded as"), "→"], page.small, rows.left - box.left - 2),
            page.small,
        )
        if roomy:
            x_name, y_name = self._axis_names()
            longer = say("{score} (each row scaled separately)", score=x_name)
            name_axes(page, box, rows, page.first_fitting([longer, x_name], page.body, rows.width), y_name)
        self._draw_ridges(rows, 0, named=True)

    def _draw_figures(self, box: Box) -> None:
        """The card's figures on one line, for a picture with no room for it."""
        page, say, y = self.page, self.page.say, box.middle
        bold, reading = page.digits._replace(bold=True), self._readings(0)
        page.text(box.left, y, "QWK", page.heading)
        left = box.left + page.width("QWK", page.heading) + 8
        page.animate(lambda brush, k: brush.text(left, y, reading(k), bold))
        exact, held, base = (fixed(value, 4) for value in (self.exact.qwk, self.contest.held_out, self.baseline.qwk))
        short = say("optimum {qwk}, held out {held}", qwk=exact, held=held)
        text = page.first_fitting([f"{self.baseline.name} {base} · {short}", short], page.small, box.right - left - 76)
        page.text(box.right, y, text, page.small, "right")

    def _race(self, box: Box) -> None:
        page, say, contest = self.page, self.page.say, self.contest
        names, count = contest.names(say), len(contest.runs)
        box = self._legend(box)
        columns = math.ceil(count / math.ceil(count / max(3, box.width // 210)))
        lines = math.ceil(count / columns)
        if box.height >= 230 * lines + 230:
            box, strip = box.split_bottom(min(0.42 * box.height / lines**0.5, 380), 14)
            curves = []
            for which, (run, name) in enumerate(zip(contest.runs, names)):
                best = np.array([trial.best_qwk for trial in run])
                best = np.pad(best, (0, contest.end - len(best)), "edge")  # a finished search keeps its level
                at = 2 * np.max([self._indices(other) for other in range(count)], axis=0)
                style = page.coloured(self._look(which)[0], bold=True)
                curves.append(Curve(*staircase(best), at, *self._look(which), [name] * len(at), style))
            draw_bests(page, strip, curves, contest.end, self.baseline, self.exact)
        roomy = box.height / lines > 240
        starts = {
            "tpe": [say("starts from random guesses"), say("from random guesses")],
            "nelder-mead": [say("starts from {baseline}", baseline=self.baseline.name), self.baseline.name],
            "exact": [say("computed directly, no trials"), say("no trials")],
        }
        for line, band in enumerate(box.inset(bottom=LINE * roomy).grid(lines, 1, 0, 4)):
            top, rows = band.inset(bottom=_AXIS).split_top(2 * LINE + 2 if band.height > 130 else LINE)
            rows = rows._replace(left=self._row_labels(rows, roomy and box.width > 600))
            for which, cell in zip(range(line * columns, count), rows.grid(1, columns, 22 if box.width > 600 else 12)):
                colour, shape = self._look(which)
                score = Value("", self._readings(which), "0.0000")
                entry = Entry(names[which], solid(colour, shape, 12), colour)
                draw_heading(
                    page,
                    top._replace(left=cell.left, right=cell.right),
                    entry,
                    score,
                    starts[contest.searches[which].name],
                )
                self._draw_ridges(cell, which)
        if roomy:
            x_name, y_name = self._axis_names()
            name_axes(page, box, rows._replace(top=box.top + 2 * LINE), x_name, y_name * (box.width > 600))

    def arrange(self, box: Box) -> None:
        (self._solo if len(self.contest.runs) == 1 else self._race)(box)
