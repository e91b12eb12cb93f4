"""Several optimizers side by side on one clock."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gdviz.api.command import Memo, command
from gdviz.data.table import Table, table_of
from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Legend, class_entries
from gdviz.draw.page import LINE, Page
from gdviz.draw.plot import NO_TICKS, Plot, gutter, name_axes, x_ticks, y_ticks
from gdviz.layouts.decision import draw_decision, mark_entries
from gdviz.layouts.race import Race
from gdviz.layouts.standings import accuracies, loss_details, race_alt, race_curves, run_entries
from gdviz.layouts.training import course_of, note_if_guessing
from gdviz.options import limits
from gdviz.options.settings import CompareSettings
from gdviz.panels.loss import draw_loss
from gdviz.player.steering import dials_of
from gdviz.report import note
from gdviz.scene.scene import Scene
from gdviz.scene.script import Script
from gdviz.solver.descent import budget
from gdviz.solver.naming import batch_phrase, captions, rate_phrase, specs_of, tight
from gdviz.solver.problem import Problem, chosen_dataset, problem_of
from gdviz.solver.runs import Linear
from gdviz.solver.spec import OptimizerSpec
from gdviz.wording.words import Words

_OPTIMIZERS = ("gd", "sgd", "minibatch", "adam")
_EPOCHS, _MOST_STEPS = 8, 100_000
_FAIR_BATCH = 10
_GAP = 20


def _shape(count: int, box: Box) -> tuple[int, int]:
    """The rows and columns that give the plots most room."""

    def room(columns: int) -> float:
        width, height = box.width / columns - _GAP, box.height / math.ceil(count / columns) - 2 * LINE
        return min(width / 1.25, height) if width > 110 else width - 1000

    columns = max(range(1, count + 1), key=room)
    return math.ceil(count / columns), columns


@dataclass(frozen=True)
class _Picture:
    problem: Problem
    race: Race[Linear]
    names: list[str]

    def _draw_heading(self, page: Page, box: Box, which: int) -> None:
        race, say = self.race, page.say
        run, at, spec = race.runs[which], race.at[which], race.specs[which]
        setup = [batch_phrase(spec, race.rows, say), rate_phrase(spec, say)]
        setup = [part for part in setup if tight(part) not in self.names[which]] or [""]
        draw_heading(
            page,
            box,
            run_entries(page, self.names)[which],
            Value.of(*accuracies(run, at, say)),
            [" · ".join(setup), tight(" · ".join(setup)), setup[-1]],
            Value.of(say("step"), [str(step) for step in run.steps[at]]),
        )

    def _draw_plots(self, page: Page, box: Box) -> None:
        view, count = self.problem.view, len(self.names)
        rows, columns = _shape(count, box)
        roomy = box.height / rows > 135 and box.width / columns > 150
        heading = 2 * LINE + 3 if box.height / rows > 100 else LINE
        inner = box.inset(bottom=2 * LINE + 3) if roomy else box
        gap_y = 12 if roomy else 4
        ys = y_ticks(view.y, (inner.height + gap_y) // rows - gap_y - heading) if roomy else NO_TICKS
        inner = inner.inset(left=gutter(page, ys) + (LINE + 2) * roomy)
        cells = inner.grid(rows, columns, _GAP if roomy else 12, gap_y)
        xs = x_ticks(page, view.x, cells[0].width, overhang=3) if roomy else NO_TICKS
        if roomy:
            name_axes(page, box, inner, *view.axis_names(page.say))
        for which, cell in enumerate(cells[:count]):
            top, cell = cell.split_top(heading)
            self._draw_heading(page, top, which)
            lowest, leftmost = which + columns >= count, which % columns == 0
            plot = Plot(cell, view.x, view.y).draw_axes(page, xs if lowest else NO_TICKS, ys if leftmost else NO_TICKS)
            draw_decision(page, plot, self.race, which)

    def _draw_loss(self, page: Page, box: Box) -> None:
        problem, race, say = self.problem, self.race, page.say
        curves = race_curves(page, race, self.names, 0.45 * box.width - 22)
        clock = say("Epochs") if race.by_epoch else say("Steps")
        details = loss_details(say, problem.view, problem.l2)
        draw_loss(page, box, curves, race.shown_end, details, clock, problem.floor(), log=True)

    def arrange(self, page: Page, box: Box) -> None:
        view, count = self.problem.view, len(self.names)
        loss = None
        if box.width >= (780 if count > 4 else 690) and box.width > box.height and (count > 3 or box.height < 420):
            box, loss = box.split_right(min((0.35 if count <= 6 else 0.32) * box.width, 420), 24)
        elif box.height >= (600 if count > 4 else 420):
            box, loss = box.split_bottom(min(0.4 * box.height, 380), 14)
        entries = class_entries(page, view.class_names(page.say)) + mark_entries(page, view)
        legend = Legend(page, entries, box.width, 3 if box.height > 480 else 1)
        box, foot = box.split_bottom(legend.height, 8 if box.height > 300 else 3)
        legend.draw(foot)
        hint = page.first_fitting([page.say("deeper shade = more sure")], page.small, foot.width - legend.width - 24)
        page.text(foot.right, foot.top + LINE / 2, hint, page.small, "right")
        self._draw_plots(page, box)
        if loss:
            self._draw_loss(page, loss)


def _recipes(settings: CompareSettings) -> list[OptimizerSpec]:
    specs = specs_of(settings.optimizers or _OPTIMIZERS, settings.l2, fewest=2)
    if settings.steps:
        return specs
    # On the epoch clock, a run that took all rows at once would lose only for taking fewer steps.
    return [r if r.built_in and r.name in ("gd", "sgd") else replace(r, usual_batch=_FAIR_BATCH) for r in specs]


def _most_rows(specs: list[OptimizerSpec]) -> int:
    """The rows on which every run can have the default epochs within the most steps."""
    return min(spec.batch(limits.TABLE_BYTES) for spec in specs) * (_MOST_STEPS // _EPOCHS)


def _epochs(specs: list[OptimizerSpec], rows: int) -> int:
    epochs = min(_EPOCHS, *(_MOST_STEPS // spec.steps_per_epoch(rows) for spec in specs))
    if epochs < _EPOCHS:
        note(f"Running {epochs:g} epochs, so that no run passes {_MOST_STEPS:,} steps; --epochs sets another budget.")
    return epochs


def _script(table: Table, memo: Memo, settings: CompareSettings) -> Script:
    say, specs = Words(settings.lang), _recipes(settings)
    dataset = chosen_dataset(table, settings, memo)
    if not (settings.steps or settings.epochs):
        if dataset.rows > max(_MOST_STEPS, most := _most_rows(specs)):
            note(
                f"All runs get {_EPOCHS} epochs on a stratified sample of {most:,} of the {dataset.rows:,} rows;"
                " --epochs or --steps uses every row."
            )
            dataset = memo(partial(dataset.sampled, most), "sample", dataset, most)
        settings = replace(settings, epochs=_EPOCHS if dataset.sampled_from else _epochs(specs, dataset.rows))
    problem, rows = problem_of(dataset, settings, memo), dataset.rows
    steps = [budget(settings, spec, rows, fewest=0) for spec in specs]
    if 0 in steps:
        note(f"{specs[steps.index(0)].caption} takes no step in {settings.epochs:g} epochs; --steps compares by steps.")
    start, params = problem.start(settings)
    race = course_of(problem, params).race(specs, steps, settings, memo, settings.epochs)
    note_if_guessing(problem, race.runs, guessed_label=settings.label is None)
    names = captions(race.specs, rows, say)
    if sweep := len({spec.caption for spec in specs}) == 1:
        title = say("{optimizer} with {n} different settings", optimizer=say(specs[0].caption), n=len(specs))
    elif race.by_epoch:
        title = say("{n} optimizers, the same data seen", n=len(specs))
    else:
        title = say("{n} optimizers, step for step", n=len(specs))

    def summary() -> dict[str, Any]:
        clock = {"clock": "epoch" if race.by_epoch else "step", "minimum": problem.exact_floor()}
        return problem.summary() | clock | {"runs": race.summaries()}

    return race.script(
        say,
        summary,
        title=title,
        subtitle=[
            say(specs[0].caption) * bool(sweep and settings.title),
            problem.model_phrase(say),
            *problem.view.phrases(say),
            say("same start, same shuffles") if settings.shuffle else say("same start"),
            *problem.phrases(say, start, settings.shuffle),
        ],
        arrange=_Picture(problem, race, names).arrange,
        alt=partial(race_alt, race, names, settings.title or title, say),
        height={2: 800, 3: 800, 4: 740, 5: 740, 6: 740}.get(len(specs), 880),
        inputs=problem.dataset.inputs,
        dials=dials_of(race, lambda specs: {"optimizers": specs}),
    )


@command(CompareSettings)
def compare(settings: CompareSettings, data: Any = "penguins") -> Scene:
    """Two to nine optimizers side by side, from the same start and with the same shuffles."""
    _recipes(settings)  # refused before a large table is read
    return Scene.scripted(partial(_script, table_of(data, settings), Memo()), settings)
