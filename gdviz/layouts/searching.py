"""The picture of a threshold search, alone or in a race."""

import math

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.curves import Curve
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Entry
from gdviz.draw.page import LINE, Page
from gdviz.draw.plot import name_axes
from gdviz.draw.points import solid
from gdviz.grading.study import Contest
from gdviz.layouts.board import AXIS, Board
from gdviz.panels.matrix import draw_matrix
from gdviz.panels.scorecard import Line, draw_scorecard, draw_tag
from gdviz.panels.trials import draw_bests, draw_trials, staircase
from gdviz.wording.numbers import NOTHING, fixed


def _search_qwk(board: Board, which: int) -> Value:
    """A search's own best QWK in each picture, whatever its panel shows."""
    return Value("", lambda k: fixed(board.contest.searched[k][which].best_qwk, 4), "0.0000")


def _panel_qwk(board: Board, which: int, k: int) -> str:
    """The QWK of the thresholds that a panel shows, whether they are its search's best or the user's."""
    return fixed(board.hands[which].trial(k).best_qwk, 4)


def _draw_own_tag(board: Board, box: Box, which: int) -> None:
    """Name the thresholds as the user's, with their QWK, whenever a panel shows those."""
    say, hand = board.page.say, board.hands[which]
    names = [say("Your thresholds"), say("Yours")]
    draw_tag(board.page, box, names, lambda k: _panel_qwk(board, which, k) if hand.shows_own(k) else None)


def _draw_card(board: Board, box: Box) -> None:
    theme, say, contest, [hand] = board.page.theme, board.page.say, board.contest, board.hands

    def lead(k: int) -> tuple[str, str]:
        return say("QWK of your thresholds") if hand.shows_own(k) else say("Best QWK so far"), _panel_qwk(board, 0, k)

    lines = [
        Line(board.exact.name, theme.exact, lambda k: fixed(board.exact.qwk, 4)),
        Line(say("optimum, held out"), theme.exact, lambda k: fixed(contest.advice.held_out_qwk, 4)),
        Line(board.baseline.name, theme.secondary, lambda k: fixed(board.baseline.qwk, 4)),
        Line(say("this trial"), theme.accent, lambda k: NOTHING if hand.shows_own(k) else fixed(hand.trial(k).qwk, 4)),
        Line(say("best found at trial"), theme.ink, lambda k: str(hand.trial(k).best_trial or NOTHING)),
    ]
    draw_scorecard(board.page, box, lead, lines)


def _draw_figures(board: Board, box: Box) -> None:
    """The card's figures on one line, for a picture with no room for it."""
    page, y = board.page, box.middle
    bold, reading = page.digits._replace(bold=True), _search_qwk(board, 0).text
    page.text(box.left, y, "QWK", page.heading)
    left = box.left + page.width("QWK", page.heading) + 8
    page.animate(lambda brush, k: brush.text(left, y, reading(k), bold))
    short = board.contest.optimum_phrase(page.say)
    wordings = [f"{board.baseline.name} {fixed(board.baseline.qwk, 4)} · {short}", short]
    page.text(box.right, y, page.first_fitting(wordings, page.small, box.right - left - 76), page.small, "right")


def _draw_matrix(board: Board, box: Box, lines_below: int) -> None:
    page, say = board.page, board.page.say
    draw_matrix(page, box, board.grades, board.standards.confusion, board.hands[0].best)
    captions = [say("Rows by true and given grade"), say("shade = share of the row")]
    for line, text in enumerate(captions[:lines_below]):
        fitting = page.first_fitting([text], page.small, box.width)
        page.text(box.center, box.bottom + 19 + LINE * line, fitting, page.small, "center")


def arrange_search(contest: Contest, page: Page, box: Box) -> None:
    board, say = Board(contest, page), page.say
    grades, column = len(board.grades), max(40, min(page.width(board.grades, page.small), 60) + 6)
    side = min(max(0.34 * box.width, column * grades if grades <= 12 else 0), 0.45 * box.width)
    box, wide, card = board.draw_legend(box), box.width >= 640, None
    if box.height >= 480:
        box, strip = box.split_bottom(min(0.36 * box.height, 300), 16)
        if box.width > 490:
            strip, card = strip.split_right(side if wide else 220, 20)
        scores = np.array([trial.qwk for trial in contest.runs[0]])
        draw_trials(page, strip, scores, contest.heads(0), contest.end, board.baseline, board.exact)
    if card:
        _draw_card(board, card)
    else:
        top, box = box.split_top(LINE, 2)
        _draw_figures(board, top)
    roomy = box.height > 260
    rows = box.inset(top=LINE + 2, bottom=AXIS + LINE if roomy else AXIS)
    if wide:
        rows, cells = rows.split_right(side, 26)
        _draw_matrix(board, cells, 2 if roomy else 1)
    rows = board.label_rows(rows, roomy)
    corner = page.first_fitting([say("graded as")], page.small, rows.left - box.left - 2)
    page.text(box.left, rows.top - 13, corner, page.small)
    if roomy:
        x_name, y_name = board.axis_names
        wordings = [say("{score} (each row scaled separately)", score=x_name), x_name]
        name_axes(
            page, box._replace(right=rows.right), rows, page.first_fitting(wordings, page.body, rows.width), y_name
        )
    board.draw_ridges(rows, 0, named=True)
    if not card:
        _draw_own_tag(board, rows, 0)


def _draw_bests(board: Board, box: Box) -> None:
    contest, curves = board.contest, []
    at = 2 * (np.maximum(contest.clock, 1) - 1)
    for which, (run, name) in enumerate(zip(contest.runs, contest.names(board.page.say))):
        # A search that has finished keeps its level.
        best = np.pad([trial.best_qwk for trial in run], (0, contest.end - len(run)), "edge")
        colour, shape = board.look(which)
        curves.append(
            Curve(*staircase(best), at, colour, shape, [name] * len(at), board.page.coloured(colour, bold=True))
        )
    draw_bests(board.page, box, curves, contest.end, board.baseline, board.exact)


def _draw_heading(board: Board, box: Box, which: int) -> None:
    say, contest = board.page.say, board.contest
    starts = {
        "tpe": [say("starts from random guesses"), say("from random guesses")],
        "nelder-mead": [say("starts from {baseline}", baseline=board.baseline.name), board.baseline.name],
        "exact": [say("computed directly, no trials"), say("no trials")],
    }
    colour, shape = board.look(which)
    entry = Entry(contest.names(say)[which], solid(colour, shape, 12), colour)
    draw_heading(board.page, box, entry, _search_qwk(board, which), starts[contest.searches[which].name])


def arrange_race(contest: Contest, page: Page, box: Box) -> None:
    board, count = Board(contest, page), len(contest.runs)
    box, wide = board.draw_legend(box), box.width > 600
    lines = math.ceil(count / max(3, box.width // 210))
    columns = math.ceil(count / lines)
    if box.height >= 230 * (lines + 1):
        box, strip = box.split_bottom(min(0.42 * box.height / lines**0.5, 380), 14)
        _draw_bests(board, strip)
    roomy = box.height / lines > 240
    for line, band in enumerate(box.inset(bottom=LINE if roomy else 0).grid(lines, 1, 0, 4)):
        top, rows = band.inset(bottom=AXIS).split_top(2 * LINE + 2 if band.height > 130 else LINE)
        rows = board.label_rows(rows, roomy and wide)
        for which, cell in zip(range(line * columns, count), rows.grid(1, columns, 22 if wide else 12)):
            _draw_heading(board, top._replace(left=cell.left, right=cell.right), which)
            board.draw_ridges(cell, which)
            _draw_own_tag(board, cell, which)
    if roomy:
        x_name, y_name = board.axis_names
        name_axes(page, box, rows._replace(top=box.top + 2 * LINE), x_name, y_name if wide else "")
