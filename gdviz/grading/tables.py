"""From the columns of a table to Baselines, and from new scores back to a table of grades."""

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.columns import Column
from gdviz.data.dataset import complete_rows
from gdviz.data.grades import Predictions, true_grades
from gdviz.data.scores import Choice, choice_of
from gdviz.data.table import Table
from gdviz.errors import InputError, plural, quoted
from gdviz.grading.baselines import Baselines
from gdviz.grading.exact import graded
from gdviz.grading.scale import anchors_of, expected_grades, numbers_of
from gdviz.report import note


def scores_in(columns: list[Column], labels: list[object], used: Array | bool = True) -> Array:
    """One column's numbers, or the expected grade of a probability for each grade. Gaps are NaN."""
    if len(columns) == 1:
        return columns[0].numbers(used)
    probabilities = np.column_stack([np.where(used, column.numbers(used), np.nan) for column in columns])
    return expected_grades(probabilities, anchors_of(labels), columns[0].place)


def baselines_of(
    table: Table, label: str | None, prediction: str | tuple[str, ...] | None, order: tuple[str, ...] | None
) -> tuple[Choice, Baselines]:
    choice = choice_of(table, label, prediction, order)
    grades = true_grades(table, choice, order)
    whole = complete_rows(table, grades.y >= 0, np.ones(table.rows, dtype=bool), choice.scores)
    y, scores = grades.y[whole], scores_in(choice.scores, grades.labels, whole)[whole]
    if y.min() == y.max():
        raise InputError(
            f"Only one grade is left once rows with gaps are dropped from {table.name}, and QWK needs two."
        )
    names, expected = tuple(column.name for column in choice.scores), len(choice.scores) > 1
    if expected:
        anchors: Array | None = anchors_of(grades.labels)
    else:
        anchors = numbers_of(grades.labels) if grades.stored_positions is None else grades.stored_positions
    baselines = Baselines(Predictions(table, choice.truth.name, grades.labels, y, scores, anchors, expected, names))
    if baselines.wild.any():
        first = int(baselines.wild.argmax())
        others = f", as do {baselines.wild.sum() - 1:,} more" if baselines.wild.sum() > 1 else ""
        note(
            f"{choice.truth.place(int(np.flatnonzero(whole)[first]))}: the score {scores[first]:g} lies far from the"
            f" rest{others}. It counts in every QWK, and is drawn at the edge of the plot."
        )
    return choice, baselines


def graded_table(new: Table, scores: Array, baselines: Baselines, thresholds: Array) -> pd.DataFrame:
    """The new table as it was typed, with a `grade` column."""
    known = np.isfinite(scores)
    if not known.all():
        note(f"The grade is left empty in {plural((~known).sum(), 'row')} of {new.name} with no finite score.")
    if known.any():
        baselines.note_shift(scores[known], new.name)
    grades = np.array(baselines.predictions.spelled(), dtype=object)[graded(scores, thresholds)]
    name = "grade"
    while name in new.columns:
        name = f"predicted_{name}"
    if name != "grade":
        note(f'{new.name} already has a "grade" column, so the new one is {quoted(name)}.')
    table = pd.DataFrame(
        {one.name: new.as_typed(one) for one in new.columns.values()} | {name: np.where(known, grades, "")}
    )
    return table.rename(columns={one.name: "" for one in new.columns.values() if one.unnamed})
