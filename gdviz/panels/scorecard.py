"""A search's score in large figures, with the others to hold it against."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Pen
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.search_marks import SearchView, capitalised, lone_search, metric_name, side_width
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import NOTHING, fixed, percent

_PAD, _TOP = 15, 82


class Line(NamedTuple):
    wordings: list[str]  # of its name, longest first
    colour: str
    text: Callable[[int], str]  # in each picture


def _lines(view: SearchView) -> list[Line]:
    theme, say, study, baselines = view.page.theme, view.page.say, view.study, view.study.baselines
    written, optimum = study.metric.written, [say("exact optimum"), say("optimum")]
    if baselines.is_binary:
        at = fixed(baselines.best.thresholds[0], baselines.space.shown.decimals)
        optimum = [say("optimum, at {threshold}", threshold=at), say("optimum")]
    held_out = study.advice.held_out.written(study.metric.decimals)
    lines = [
        Line(optimum, theme.exact, lambda k: written(baselines.best.score)),
        Line([say("optimum, held out"), say("held out")], theme.exact, lambda k: held_out),
        Line([baselines.baseline_name(say)], theme.secondary, lambda k: written(baselines.baseline_score)),
    ]
    if study.is_sweep:
        return [
            *lines,
            Line([say("precision here"), say("precision")], theme.ink, lambda k: percent(view.counts(k).precision[0])),
            Line([say("recall here"), say("recall")], theme.ink, lambda k: percent(view.counts(k).recall[0])),
        ]
    return [
        *lines,
        Line([say("this trial")], theme.accent, lambda k: NOTHING if view.own(k) else written(view.trial(k).score)),
        Line([say("best found at trial")], theme.ink, lambda k: str(view.trial(k).best_trial or NOTHING)),
    ]


def _leads(view: SearchView, room: float) -> tuple[str, str]:
    """What the large figure is: in most pictures, and in those with the user's thresholds."""
    page, say, metric = view.page, view.page.say, metric_name(view.page, view.study)
    usual = say("{metric} here", metric=metric) if view.study.is_sweep else say("Best {metric} so far", metric=metric)
    own = say("{metric} of your thresholds", metric=metric)
    if view.study.baselines.is_binary:
        own = say("{metric} of your threshold", metric=metric)
    return (
        page.first_fitting([capitalised(usual), capitalised(say("best so far"))], page.small, room),
        page.first_fitting([capitalised(own), say("Yours")], page.small, room),
    )


def _draw_card(view: SearchView, box: Box) -> None:
    """Lines that find no room are left out, last first."""
    page, theme, lines = view.page, view.page.theme, _lines(view)
    page.fill(box.corners, theme.card)
    inner = box.inset(_PAD, 0, _PAD, 8)
    lines = lines[: max(0, int((inner.height - _TOP) // LINE))]
    pitch = min(28, (inner.height - _TOP) / max(1, len(lines)))
    heights = [inner.top + _TOP + pitch * (i + 0.5) for i in range(len(lines))]
    page.line([(inner.left, inner.top + _TOP - 5), (inner.right, inner.top + _TOP - 5)], theme.rule, 1)
    for (wordings, colour, text), y in zip(lines, heights):
        room = inner.width - page.width([text(0), "0.0000"], page.digits) - 14
        name = page.first_fitting(wordings, page.small, room) or page.fit(wordings[-1], page.small, room + 8)
        page.text(inner.left, y, name, page.coloured(colour))
    styles = [page.coloured(colour)._replace(mono=True) for _, colour, _ in lines]
    large = page.digits._replace(size=34, bold=True)
    usual_lead, own_lead = _leads(view, inner.width)
    decimals = view.study.baselines.space.shown.decimals

    def paint(pen: Pen, k: int) -> None:
        pen.text(inner.left, inner.top + 20, own_lead if view.own(k) else usual_lead, page.small)
        pen.text(inner.left, inner.top + 51, score := view.score(view.trial(k)), large)
        if view.study.baselines.is_binary and (view.own(k) or not view.study.is_sweep):  # the clock does not say it
            at = f"> {fixed(view.cuts(k)[0], decimals)}"
            if page.width(score, large) + page.width(at, page.digits) + 8 <= inner.width:
                pen.text(inner.right, inner.top + 57, at, page.digits, "right")
        for (_, _, text), style, y in zip(lines, styles, heights):
            pen.text(inner.right, y, text(k), style, "right")

    page.animate(paint)


def _draw_line(view: SearchView, box: Box) -> None:
    page, baselines, y = view.page, view.study.baselines, box.middle
    name, written = capitalised(metric_name(page, view.study)), view.study.metric.written
    page.text(box.left, y, name, page.heading)
    left, bold = box.left + page.width(name, page.heading) + 8, page.digits._replace(bold=True)
    page.animate(lambda brush, k: brush.text(left, y, view.score(view.searched(k)), bold))
    phrase = view.study.optimum_phrase(page.say)
    wordings = [
        f"{baselines.baseline_name(page.say)} {written(baselines.baseline_score)} · {phrase}",
        phrase,
        f"{page.say('optimum')} {written(baselines.best.score)}",
    ]
    page.text(box.right, y, page.first_fitting(wordings, page.small, box.right - left - 76), page.small, "right")


def one_line(page: Page, study: Study, timeline: Timeline) -> Slot:
    """The card's figures for a picture with no room for the card."""
    return Slot(partial(_draw_line, SearchView(page, study, timeline)), Span(0, 1), Span(LINE))


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    view = lone_search(page, study, timeline, "scorecard")
    return Slot(partial(_draw_card, view), side_width(page, study), Span(160, 2, 300), "own thresholds")
