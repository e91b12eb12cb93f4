"""From the columns of a table to Baselines, and from new scores back to a table of grades."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.columns import Column
from gdviz.data.dataset import complete_rows
from gdviz.data.folds import folds_in
from gdviz.data.grades import Predictions, true_grades
from gdviz.data.scores import Choice, choice_of
from gdviz.data.table import Table
from gdviz.errors import InputError, plural, quoted
from gdviz.grading.baselines import Baselines, UselessScoresError
from gdviz.grading.metrics import Metric
from gdviz.grading.scale import anchors_of, expected_grades, numbers_of
from gdviz.grading.tally import graded
from gdviz.report import note
from gdviz.shell import command_text

_TOO_MANY_ALIKE = 20  # new rows, for it to be odd that all get one grade


class Columns(NamedTuple):
    """What the settings say about a table of predictions."""

    label: str | None
    prediction: str | tuple[str, ...] | None
    order: tuple[str, ...] | None
    fold: str | None


def scores_in(columns: list[Column], anchors: Array, used: Array | bool = True) -> Array:
    """One column's numbers, or the expected grade of a probability for each grade. Gaps are NaN."""
    if len(columns) == 1:
        return columns[0].numbers(used)
    probabilities = np.column_stack([np.where(used, column.numbers(used), np.nan) for column in columns])
    return expected_grades(probabilities, anchors, columns[0].place)


def baselines_of(table: Table, named: Columns, metric: Metric) -> tuple[Choice, Baselines]:
    fold = table.column(named.fold) if named.fold else None
    if fold and fold in (table.find(named.label or "label"), table.find(named.prediction or "prediction")):
        raise InputError(f"Column {quoted(fold.name)} cannot be the folds and also the label or the score.")
    choice = choice_of(table.without(fold), named.label, named.prediction, named.order)
    grades = true_grades(table, choice, named.order, metric.for_two_classes)
    metric.check_fits(grades.labels)
    whole = complete_rows(table, grades.y >= 0, np.ones(table.rows, dtype=bool), choice.scores)
    anchors: Array | None
    anchors = anchors_of(grades.labels, metric)
    y, scores = grades.y[whole], scores_in(choice.scores, anchors, whole)[whole]
    if y.min() == y.max():
        kind = "class" if len(grades.labels) == 2 else "grade"
        raise InputError(
            f"Only one {kind} is left once rows with gaps are dropped from {table.name},"
            f" and {metric.caption} needs two."
        )
    names, expected = tuple(column.name for column in choice.scores), len(choice.scores) > 1
    if not expected:
        anchors = numbers_of(grades.labels) if grades.stored_positions is None else grades.stored_positions
    folds = folds_in(fold, whole) if fold else None
    predictions = Predictions(table, choice.truth.name, grades.labels, y, scores, anchors, expected, names, folds)
    try:
        baselines = Baselines(predictions, metric)
    except UselessScoresError as error:
        if len(grades.labels) > 2 or np.ptp(scores) == 0:
            raise
        if expected:
            raise InputError(
                f"Column {quoted(names[1])} is lower for a yes. In --prediction, name the probability of no first."
            ) from None
        swapped = command_text([f"--order={grades.labels[1]},{grades.labels[0]}"])
        raise InputError(f"{error.for_command_line.rstrip('.')}, with {swapped}.") from None
    if baselines.wild.any():
        first = int(baselines.wild.argmax())
        others = f", as do {baselines.wild.sum() - 1:,} more" if baselines.wild.sum() > 1 else ""
        note(
            f"{choice.truth.place(int(np.flatnonzero(whole)[first]))}: the score {scores[first]:g} lies far from the"
            f" rest{others}. It counts in every {metric.caption}, and is drawn at the edge of the plot."
        )
    return choice, baselines


def grades_for(new: Table, scores: Array, baselines: Baselines, thresholds: Array) -> Array:
    """The grade of each row of a new table, as the old one spells it."""
    known = np.isfinite(scores)
    if not known.all():
        note(f"The grade is left empty in {plural((~known).sum(), 'row')} of {new.name} with no finite score.")
    if known.any():
        baselines.note_shift(scores[known], new.name)
    grades = np.array(baselines.predictions.spelled(), dtype=object)[graded(scores, thresholds)]
    if known.sum() >= _TOO_MANY_ALIKE and len(set(grades[known])) == 1:
        note(
            f"Every row of {new.name} gets {quoted(grades[known][0])}: its scores run from {scores[known].min():.3g} to"
            f" {scores[known].max():.3g}. Check that they are on the same scale as the old ones."
        )
    return np.where(known, grades, "")


def submission(new: Table, identity: Column, label: str, grades: Array) -> pd.DataFrame:
    """The ids as they were typed, and the grades under the label's name."""
    heading = "id" if identity.unnamed else identity.name
    return pd.DataFrame({heading: new.as_typed(identity).to_numpy(), "grade" if label == heading else label: grades})


def graded_table(new: Table, grades: Array) -> pd.DataFrame:
    """The new table as it was typed, with a `grade` column."""
    name = "grade"
    while name in new.columns:
        name = f"predicted_{name}"
    if name != "grade":
        note(f'{new.name} already has a "grade" column, so the new one is {quoted(name)}.')
    table = pd.DataFrame({one.name: new.as_typed(one) for one in new.columns.values()} | {name: grades})
    return table.rename(columns={one.name: "" for one in new.columns.values() if one.unnamed})
