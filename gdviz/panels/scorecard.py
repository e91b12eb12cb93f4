"""A search's best QWK in large figures, with the others to hold it against."""

from collections.abc import Callable
from functools import partial

from gdviz.draw.box import Box
from gdviz.draw.page import LINE, Page
from gdviz.draw.pen import Pen
from gdviz.grading.study import Study
from gdviz.options.settings import Look
from gdviz.panels.search_marks import SearchView, lone_search, side_width
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.wording.numbers import NOTHING, fixed

_PAD, _TOP = 15, 82


def _draw_card(view: SearchView, box: Box) -> None:
    """Lines that find no room are left out, last first."""
    page, theme, say, baselines = view.page, view.page.theme, view.page.say, view.study.baselines
    lines: list[tuple[str, str, Callable[[int], str]]] = [
        (say("exact optimum"), theme.exact, lambda k: fixed(baselines.best.qwk, 4)),
        (say("optimum, held out"), theme.exact, lambda k: fixed(view.study.advice.held_out_qwk, 4)),
        (baselines.baseline_name(say), theme.secondary, lambda k: fixed(baselines.baseline_qwk, 4)),
        (say("this trial"), theme.accent, lambda k: NOTHING if view.own(k) else fixed(view.trial(k).qwk, 4)),
        (say("best found at trial"), theme.ink, lambda k: str(view.trial(k).best_trial or NOTHING)),
    ]
    page.fill(box.corners, theme.card)
    inner = box.inset(_PAD, 0, _PAD, 8)
    lines = lines[: max(0, int((inner.height - _TOP) // LINE))]
    pitch = min(28, (inner.height - _TOP) / max(1, len(lines)))
    heights = [inner.top + _TOP + pitch * (i + 0.5) for i in range(len(lines))]
    page.line([(inner.left, inner.top + _TOP - 5), (inner.right, inner.top + _TOP - 5)], theme.rule, 1)
    for (name, colour, _), y in zip(lines, heights):
        page.text(inner.left, y, page.fit(name, page.small, inner.width - 70), page.coloured(colour))
    styles = [page.coloured(colour)._replace(mono=True) for _, colour, _ in lines]
    large = page.digits._replace(size=34, bold=True)

    def paint(pen: Pen, k: int) -> None:
        lead = say("QWK of your thresholds") if view.own(k) else say("Best QWK so far")
        pen.text(inner.left, inner.top + 20, lead, page.small)
        pen.text(inner.left, inner.top + 51, fixed(view.trial(k).best_qwk, 4), large)
        for (_, _, text), style, y in zip(lines, styles, heights):
            pen.text(inner.right, y, text(k), style, "right")

    page.animate(paint)


def _draw_line(view: SearchView, box: Box) -> None:
    page, baselines, y = view.page, view.study.baselines, box.middle
    page.text(box.left, y, "QWK", page.heading)
    left, bold = box.left + page.width("QWK", page.heading) + 8, page.digits._replace(bold=True)
    page.animate(lambda brush, k: brush.text(left, y, fixed(view.searched(k).best_qwk, 4), bold))
    short = view.study.optimum_phrase(page.say)
    wordings = [f"{baselines.baseline_name(page.say)} {fixed(baselines.baseline_qwk, 4)} · {short}", short]
    page.text(box.right, y, page.first_fitting(wordings, page.small, box.right - left - 76), page.small, "right")


def one_line(page: Page, study: Study, timeline: Timeline) -> Slot:
    """The card's figures for a picture with no room for the card."""
    return Slot(partial(_draw_line, SearchView(page, study, timeline)), Span(0, 1), Span(LINE))


def slot(page: Page, study: Study, timeline: Timeline, settings: Look) -> Slot:
    view = lone_search(page, study, timeline, "scorecard")
    return Slot(partial(_draw_card, view), side_width(page, study), Span(160, 2, 300), "own thresholds")
