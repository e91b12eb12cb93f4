"""A search for the thresholds with the best QWK, on saved predictions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gdviz.api.command import Memo, command
from gdviz.arrays import Array
from gdviz.data.columns import Column
from gdviz.data.dataset import complete_rows
from gdviz.data.grades import Predictions, predictions_table, true_grades
from gdviz.data.naming import counted
from gdviz.data.scores import Choice, choice_of, counterparts
from gdviz.data.table import Table, table_of
from gdviz.errors import InputError, plural, quoted
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.baseline import Standards
from gdviz.grading.exact import graded
from gdviz.grading.scale import anchors_of, expected_grades, numbers_of
from gdviz.grading.study import Contest, Extras, searches_of
from gdviz.layouts.searching import arrange_race, arrange_search
from gdviz.options.settings import Graded, ThresholdsSettings
from gdviz.report import note
from gdviz.scene.scene import Scene
from gdviz.scene.script import Clock, Script
from gdviz.wording.numbers import fixed
from gdviz.wording.words import Words

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".data", ".xlsx", ".parquet", ".zip", ".gz", ".bz2", ".xz"}


def _origin(predictions: Predictions, say: Words) -> str:
    """Where the scores come from, for the subtitle, if that is worth saying."""
    columns = predictions.score_columns
    if predictions.table.built_in or not columns:
        return say("out-of-fold predictions")
    if len(columns) > 1:
        return say("expected grade from {n} probabilities", n=len(columns))
    return "" if predictions.table.label or columns == ("prediction",) else say("scores: {name}", name=columns[0])


def search_script(
    standards: Standards, memo: Memo, settings: Graded, inputs: Sequence[Path | None], extras: Extras
) -> Script:
    say, contest = Words(settings.lang), Contest.of(standards, settings, memo)
    predictions, names = standards.predictions, contest.names(say)
    racing, count = len(names) > 1, standards.grades - 1
    title = (
        say("{n} ways to find the thresholds", n=len(names)) if racing else say("Where should a score become a grade?")
    )
    if racing:
        doing = contest.optimum_phrase(say)
    elif count == 1:
        doing = say("{search} seeks the threshold with the best QWK", search=names[0])
    else:
        doing = say("{search} seeks the {n} thresholds with the best QWK", search=names[0], n=count)
    shown = contest.clock

    def alt() -> str:
        return say(
            "{title}: QWK goes from {baseline} with {name} to {found}; the exact optimum is {best}.",
            title=(settings.title or title).rstrip("?？.。"),
            baseline=fixed(standards.baseline_qwk, 4),
            name=standards.baseline_name(say),
            found=fixed(max(run[-1].best_qwk for run in contest.runs), 4),
            best=fixed(standards.best.qwk, 4),
        )

    return Script(
        title=title,
        subtitle=[
            counted(predictions.table, len(predictions.y), say),
            say("quadratic weighted kappa (QWK)") if racing else "",
            doing,
            _origin(predictions, say),
        ],
        clock=Clock(
            say("trial"), [f"{trial}/{contest.end}" for trial in shown], [trial / contest.end for trial in shown]
        ),
        frames=lambda: [tuple(trials) if racing else trials[0] for trials in contest.frames],
        arrange=partial(arrange_race if racing else arrange_search, contest),
        alt=alt,
        height=800 if racing else 850,
        summary=partial(contest.summary, extras),
        report=partial(contest.report, extras),
        sheet=contest.sheet,
        inputs=inputs,
        hint="Drag a threshold to try your own.",
    )


def _scores(columns: list[Column], labels: list[Any], used: Array | bool = True) -> Array:
    """One column's numbers, or the expected grade of a probability for each grade. Gaps are NaN."""
    if len(columns) == 1:
        return columns[0].numbers(used)
    probabilities = np.column_stack([np.where(used, column.numbers(used), np.nan) for column in columns])
    return expected_grades(probabilities, anchors_of(labels), columns[0].place)


def _standards(table: Table, choice: Choice, order: tuple[str, ...] | None) -> Standards:
    grades = true_grades(table, choice, order)
    whole = complete_rows(table, grades.y >= 0, np.ones(table.rows, dtype=bool), choice.scores)
    y, scores = grades.y[whole], _scores(choice.scores, grades.labels, whole)[whole]
    if y.min() == y.max():
        raise InputError(
            f"Only one grade is left once rows with gaps are dropped from {table.name}, and QWK needs two."
        )
    names, expected = tuple(column.name for column in choice.scores), len(choice.scores) > 1
    if expected:
        anchors: Array | None = anchors_of(grades.labels)
    else:
        anchors = numbers_of(grades.labels) if grades.stored_positions is None else grades.stored_positions
    standards = Standards(Predictions(table, choice.truth.name, grades.labels, y, scores, anchors, expected, names))
    if standards.wild.any():
        first = int(standards.wild.argmax())
        others = f", as do {standards.wild.sum() - 1:,} more" if standards.wild.sum() > 1 else ""
        note(
            f"{choice.truth.place(int(np.flatnonzero(whole)[first]))}: the score {scores[first]:g} lies far from the"
            f" rest{others}. It counts in every QWK, and is drawn at the edge of the plot."
        )
    return standards


def _graded(new: Table, scores: Array, standards: Standards, thresholds: Array) -> pd.DataFrame:
    """The new table as it was typed, with a `grade` column."""
    known = np.isfinite(scores)
    if not known.all():
        note(f"The grade is left empty in {plural((~known).sum(), 'row')} of {new.name} with no finite score.")
    if known.any():
        standards.note_shift(scores[known], new.name)
    grades = np.array(standards.predictions.spelled(), dtype=object)[graded(scores, thresholds)]
    name = "grade"
    while name in new.columns:
        name = f"predicted_{name}"
    if name != "grade":
        note(f'{new.name} already has a "grade" column, so the new one is {quoted(name)}.')
    table = pd.DataFrame(
        {one.name: new.as_typed(one) for one in new.columns.values()} | {name: np.where(known, grades, "")}
    )
    return table.rename(columns={one.name: "" for one in new.columns.values() if one.unnamed})


@command(ThresholdsSettings)
def thresholds(settings: ThresholdsSettings, data: Any = "diamonds") -> Scene:
    """A search for the thresholds with the best QWK.

    `data` is a table of predictions, or a pair (y_true, y_pred) where y_pred holds a score for each row or
    (rows, grades) probabilities.
    """
    searches_of(settings)  # refused before a large table is read
    table, probabilities = predictions_table(data, settings)
    new = None if settings.apply is None else table_of(settings.apply, settings)
    memo, inputs, tables, extras = Memo(), [table.path, new.path if new else None], {}, Extras()

    def chosen(now: ThresholdsSettings) -> tuple[Choice, Standards]:
        def compute() -> tuple[Choice, Standards]:
            choice = choice_of(table, now.label, now.prediction or probabilities, now.order)
            return choice, _standards(table, choice, now.order)

        return memo(compute, "standards", now.label, now.prediction, now.order)

    if new and settings.out_dir:
        stem = Path(new.path or "scores")
        while stem.suffix.lower() in _TABLE_SUFFIXES:
            stem = stem.with_suffix("")
        path = Path(settings.out_dir) / f"{stem.name}_graded.csv"
        check_destination(path, inputs)
        choice, standards = chosen(settings)
        columns = counterparts(new, choice, in_order=isinstance(settings.apply, np.ndarray))
        extras = Extras(scores := _scores(columns, standards.predictions.labels))
        tables[path] = _graded(new, scores, standards, standards.advice(settings.seed).thresholds)
    scene = Scene.scripted(lambda now: search_script(chosen(now)[1], memo, now, [*inputs, *tables], extras), settings)
    scene.files += write_tables(tables, inputs)
    return scene
