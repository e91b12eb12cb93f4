"""True grades and their scores, from a table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.builtin import DIAMOND_SCORES, is_built_in
from gdviz.data.cells import is_gap, number_in
from gdviz.data.choosing import fault_as_label, is_continuous
from gdviz.data.columns import Column, Labels, plain
from gdviz.data.scores import Choice
from gdviz.data.table import Table
from gdviz.errors import InputError, listing, quoted
from gdviz.options import limits
from gdviz.report import note
from gdviz.shell import command_text

ORDER_COLUMN = "label_position"  # how `oof.csv` carries the order of grades that do not sort into it


@dataclass(frozen=True, eq=False)
class Grades:
    column: Column
    labels: list[Any]  # lowest first
    y: Array  # positions among them; −1 where missing
    stored_positions: Array | None = None  # where `ordinal`'s scores aim, if the table is its `oof.csv` and says so


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    label: str
    labels: list[Any]
    y: Array
    scores: Array
    anchors: Array | None  # where each grade would lie on the scores' scale; None for text
    on_scale: bool = False  # whether the scores are known to be on that scale, as an expected grade is
    score_columns: tuple[str, ...] = ()
    folds: Array | None = None  # the user's own, or those that keep their groups whole; from 0

    def spelled(self) -> list[Any]:
        """The labels as the table spells them, such as `1.0` or `+1`, to be written back."""
        column = self.table.columns[self.label]
        codes, first = np.unique(column.labels.codes, return_index=True)
        typed = self.table.as_typed(column).iloc[first].tolist()
        spellings = {column.labels.names[code]: text for code, text in zip(codes, typed) if code >= 0}
        # Where the plain number is written the same, it stays a number for those who take it from Python.
        return [label if str(spellings.get(label, label)) == str(label) else spellings[label] for label in self.labels]


def _in_order(column: Column, order: tuple[str, ...]) -> list[Any]:
    """The labels that `--order` names. It may name grades that no row has."""
    known = column.labels
    numeric = not any(isinstance(name, str) for name in known.names)
    labels = []
    for name in order:
        at = known.position(name)
        number = number_in(name, ".") if numeric else None
        labels.append(
            known.names[at] if at is not None else plain(number) if number is not None and np.isfinite(number) else name
        )
    if len(set(labels)) < len(labels):
        raise InputError("--order names a grade twice. Name each once, lowest first.")
    limits.within(len(labels), limits.GRADES, "grades")
    return labels


def _note_uneven(column: Column) -> None:
    """Say so if grades that are numbers are not evenly spaced, since QWK takes them to be."""
    grades = column.labels.names
    steps = np.diff(np.array(grades, dtype=float))
    if np.allclose(steps, steps[0]):
        return
    widest = int(steps.argmax())
    lower, upper = grades[widest : widest + 2]
    way_out = "--order can name grades that no row has."
    for step in (steps.min(), 1.0, 0.5):
        count = round(steps.sum() / step) + 1
        if count <= limits.GRADES and np.allclose(steps / step, np.round(steps / step)):
            every = [plain(round(grade, 10)) for grade in np.linspace(grades[0], grades[-1], count).tolist()]
            absent = listing(grade for grade in every if grade not in grades)
            # A list that starts with a minus would be taken for a flag.
            flag = f"--order{'=' if every[0] < 0 else ' '}{','.join(map(str, every))}"
            way_out = f"No row has {absent}; to count such grades too, give {flag}."
            break
    note(
        f"QWK measures distance by position among the grades, so in column {quoted(column.name)} {lower} and {upper}"
        f" are one step apart. {way_out}"
    )


def grades_of(
    column: Column,
    order: tuple[str, ...] | None,
    as_classes: bool = False,
    advice: str = "Choose another column with --label.",
) -> Grades:
    """`as_classes` says that the metric is for yes and no, so that text needs no order."""
    if fault := fault_as_label(column, limits.GRADES, "classes" if as_classes else "grades"):
        raise InputError(f"{fault} {advice}")
    known = column.labels
    if order is None and getattr(column.cells.dtype, "ordered", False):
        order = tuple(map(str, column.cells.cat.categories))
    elif order is None and [str(name).lower() for name in known.names] == ["false", "true"]:
        order = tuple(known.names)
    elif order is None and as_classes:
        if len(known.names) > 2 and column.is_numeric:
            column.numbers()  # names the stray word
        if not any(isinstance(name, str) for name in known.names):
            return Grades(column, known.names, known.codes)
        order = tuple(sorted(map(str, known.names), key=str.casefold))
        if len(order) == 2 and order[1].casefold() != "yes":
            note(f"The yes is {quoted(order[1])}, which sorts last. To swap the two, name the no first in --order.")
    if order is None:
        if any(isinstance(name, str) for name in known.names):
            if column.is_numeric:
                column.numbers()  # names the stray word
            example = command_text([",".join(map(str, known.names[:12]))])
            raise InputError(
                f"The grades in column {quoted(column.name)} are text, which has no order. Give them lowest first,"
                f" rearranging --order {example}."
            )
        _note_uneven(column)
        return Grades(column, known.names, known.codes)
    column.note_merged_spellings()
    labels = _in_order(column, order)
    y = known.positions_in(Labels(labels, known.codes))
    for position, label in enumerate(labels):
        if isinstance(label, str) and is_gap(label):  # a "-" or an "NA" that the order names is a grade
            y[column.cells.isin([label]).to_numpy()] = position
    if (outside := (y < 0) & (known.codes >= 0)).any():
        row = int(outside.argmax())
        raise InputError(
            f"{column.place(row)} has the grade {quoted(column.cells.iloc[row])}, which is not in --order. Add it."
        )
    return Grades(column, labels, y)


def predictions_data(data: object) -> tuple[object, tuple[str, ...] | None]:
    """The DATA of `thresholds` as `table_of` takes it, and the columns of a pair's probabilities if it has any."""
    if not (isinstance(data, tuple | list) and len(data) == 2):
        return DIAMOND_SCORES if is_built_in(data, ["diamonds"]) else data, None
    truth, scores = data
    if not isinstance(truth, pd.Categorical):
        truth = truth.array if isinstance(truth, pd.Series) else np.ravel(truth)
    if np.ndim(scores) == 2 and min(np.shape(scores)) > 1:
        names = map(str, getattr(scores, "columns", range(1, np.shape(scores)[1] + 1)))
        columns = dict(zip(names, np.asarray(scores).T))
    else:
        columns = {"prediction": scores.array if isinstance(scores, pd.Series) else np.ravel(scores)}
    if len(truth) != (rows := len(next(iter(columns.values())))):
        raise InputError(f"y_true has {len(truth):,} grades and y_pred {rows:,} scores. Give one of each a row.")
    return {"label": truth} | columns, tuple(columns) if len(columns) > 1 else None


def _stored_order(table: Table, truth: Column) -> tuple[tuple[str, ...], Array] | None:
    """The order that `ordinal` left in its `oof.csv`, and the positions that its scores aim at."""
    if ORDER_COLUMN not in table.columns or truth.name != "label":
        return None
    places, first = np.unique(table.columns[ORDER_COLUMN].numbers(), return_index=True)
    codes, cells = truth.labels.codes[first], truth.cells.iloc[first]
    return tuple(str(truth.labels.names[code] if code >= 0 else cell) for code, cell in zip(codes, cells)), places


def true_grades(table: Table, choice: Choice, order: tuple[str, ...] | None, as_classes: bool) -> Grades:
    """The grades of a table of predictions, in the order given or else in the one that the table stores."""
    swapped = is_continuous(choice.truth) and not fault_as_label(choice.scores[0], limits.GRADES, "grades")
    advice = "The label and the score look swapped." if swapped else "Choose another column with --label."
    if stored := None if order else _stored_order(table, choice.truth):
        return replace(grades_of(choice.truth, stored[0], as_classes, advice), stored_positions=stored[1])
    return grades_of(choice.truth, order, as_classes, advice)
