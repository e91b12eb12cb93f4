"""True grades and their scores, from a table."""

import shlex
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.data.cells import number_in
from gdviz.data.choosing import fault_as_label, is_continuous, label_candidates
from gdviz.data.columns import Column, Labels, plain
from gdviz.data.dataset import complete_rows
from gdviz.data.table import Table
from gdviz.errors import InputError, listing, quoted
from gdviz.options import limits
from gdviz.report import note

ORDER_COLUMN = "label_position"  # how `oof.csv` carries the order of grades that do not sort into it


@dataclass(frozen=True, eq=False)
class Grades:
    column: Column
    labels: list[Any]  # lowest first
    y: Array  # positions among them; −1 where missing

    @property
    def numbers(self) -> Array | None:
        """The grades as numbers, if they are numbers and rise."""
        if any(isinstance(label, str) for label in self.labels):
            return None
        return np.array(self.labels, dtype=float) if self.labels == sorted(self.labels) else None


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    label: str
    labels: list[Any]
    y: Array
    scores: Array
    anchors: Array | None  # where each grade lies on the scores' scale; None if rounding means nothing
    score_column: str | None = None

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


def grades_of(
    column: Column, order: tuple[str, ...] | None, advice: str = "Choose another column with --label."
) -> Grades:
    if fault := fault_as_label(column, limits.GRADES, "grades"):
        raise InputError(f"{fault} {advice}")
    known = column.labels
    if order is None and getattr(column.cells.dtype, "ordered", False):
        order = tuple(map(str, column.cells.cat.categories))
    elif order is None and [str(name).lower() for name in known.names] == ["false", "true"]:
        order = tuple(known.names)
    if order is None:
        if any(isinstance(name, str) for name in known.names):
            if column.is_numeric:
                column.numbers()  # names the stray word
            example = shlex.quote(",".join(map(str, known.names[:12])))
            raise InputError(
                f"The grades in column {quoted(column.name)} are text, which has no order. Give them lowest first,"
                f" rearranging --order {example}."
            )
        return Grades(column, known.names, known.codes)
    column.note_merged_spellings()
    labels = _in_order(column, order)
    y = known.positions_in(Labels(labels, known.codes))
    if (outside := (y < 0) & (known.codes >= 0)).any():
        row = int(outside.argmax())
        raise InputError(
            f"{column.place(row)} has the grade {quoted(column.cells.iloc[row])}, which is not in --order. Add it."
        )
    return Grades(column, labels, y)


def _only(table: Table, candidates: list[Column], role: str, flags: str) -> Column:
    if len(candidates) == 1:
        note(f"The {role} is column {quoted(candidates[0].name)}.")
        return candidates[0]
    if not candidates:
        raise InputError(f"No column of {table.name} can be the {role}. It takes a column of grades and one of scores.")
    command = f"gdviz thresholds {shlex.quote(str(table.path or '-'))} {flags}"
    raise InputError(
        f"Several columns of {table.name} could be the {role}: {listing(c.name for c in candidates)}."
        f" Name the right one, as in: {command}"
    )


def score_candidates(table: Table, *others: Column | None) -> list[Column]:
    """Columns of numbers that are no id, those with most values first."""
    columns = [c for c in table.columns.values() if c not in others and c.is_numeric and not c.is_id]
    return sorted(columns, key=lambda column: -column.cells.iloc[:2000].nunique())


def _columns(table: Table, label: str | None, prediction: str | None) -> tuple[Column, Column]:
    truth = table.column(label) if label else table.find("label")
    score = table.column(prediction) if prediction else table.find("prediction")
    if truth is not None and truth is score:
        truth, score = (truth, None) if not prediction else (None, score) if not label else (truth, score)
    if truth is None:
        grades = [c for c in label_candidates(table, limits.GRADES) if c is not score and not c.is_id]
        grades.sort(key=lambda column: not column.is_numeric)
        scores = [score] if score else score_candidates(table)
        if not grades and len(scores) > 1:
            raise InputError(
                f"No column of {table.name} holds 2 to {limits.GRADES} grades that repeat: each is continuous or has"
                " only one grade. Name the true grades with --label."
            )
        flags = shlex.join(
            [
                "--label",
                *[c.name for c in grades[:1]],
                "--prediction",
                *[c.name for c in scores if c not in grades[:1]][:1],
            ]
        )
        truth = _only(table, grades, "label", flags)
    if score is None:
        scores = score_candidates(table, truth)
        score = _only(
            table, scores, "score", shlex.join(["--label", truth.name, "--prediction", *[c.name for c in scores[:1]]])
        )
    if truth is score:
        raise InputError(f"Column {quoted(truth.name)} cannot be both the label and the score. Name two columns.")
    return truth, score


def _stored_order(table: Table, truth: Column) -> tuple[tuple[str, ...], Array] | None:
    """The order that `ordinal` left in its `oof.csv`, and the positions that its scores aim at."""
    if ORDER_COLUMN not in table.columns or truth.name != "label":
        return None
    places, first = np.unique(table.columns[ORDER_COLUMN].numbers(), return_index=True)
    return tuple(str(truth.labels.names[code]) for code in truth.labels.codes[first]), places


def predictions_of(
    table: Table, label: str | None, prediction: str | None, order: tuple[str, ...] | None
) -> Predictions:
    truth, score = _columns(table, label, prediction)
    swapped = is_continuous(truth) and not fault_as_label(score, limits.GRADES, "grades")
    stored = None if order else _stored_order(table, truth)
    advice = "The label and the score look swapped." if swapped else "Choose another column with --label."
    grades = grades_of(truth, stored[0] if stored else order, advice)
    whole = complete_rows(table, grades.y >= 0, np.ones(table.rows, dtype=bool), [score])
    y, scores = grades.y[whole], score.values[whole]
    if y.min() == y.max():
        raise InputError(
            f"Only one grade is left once rows with gaps are dropped from {table.name}, and QWK needs two."
        )
    anchors = stored[1] if stored else grades.numbers
    if anchors is not None:
        # Half a grade, measured in positions, so that gaps and half grades are treated alike.
        place = np.interp(
            [scores.mean(), anchors[y].mean()],
            np.pad(anchors, 1, "reflect", reflect_type="odd"),
            np.arange(len(anchors) + 2),
        )
        anchors = anchors if abs(place[0] - place[1]) <= 0.5 else None
    return Predictions(table, truth.name, grades.labels, y, scores, anchors, score.name)
