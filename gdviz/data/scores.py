"""Which columns of a table hold the true grades and the scores, and a command to suggest where that is unclear."""

import re
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from gdviz.data.choosing import label_candidates
from gdviz.data.columns import Column
from gdviz.data.table import Table
from gdviz.errors import InputError, listing, quoted
from gdviz.options import checks, limits
from gdviz.options.settings import checked
from gdviz.report import note
from gdviz.shell import command_text

_GLANCE = 2_000  # rows enough to see how two columns go together
_SHORTLIST = 30  # columns of each kind that are tried in pairs
_CLEAR = 0.5  # a rank correlation that is no accident
_PREDICTED = re.compile(r"pred|prob(?!l)|(?<![a-z])oof|[_y]hat$|rounded|estimate|予測", re.IGNORECASE)
_TRUE = re.compile(r"true|truth|actual|target|label|正解", re.IGNORECASE)


class Choice(NamedTuple):
    truth: Column
    scores: list[Column]  # one of scores, or a probability for each grade


def score_candidates(table: Table, *others: Column | None) -> list[Column]:
    """Columns of numbers that are neither ids nor folds, those with most values first."""
    columns = [c for c in table.columns.values() if c not in others and c.is_numeric and not (c.is_id or c.is_fold)]
    return sorted(columns, key=lambda column: -column.cells.iloc[:_GLANCE].nunique())


def _named(table: Table, prediction: str | tuple[str, ...]) -> list[Column]:
    """The columns that --prediction names. A column's own name may hold a comma."""
    if isinstance(prediction, str) and prediction in table.columns:
        return [table.columns[prediction]]
    names = checked("--prediction", checks.names, prediction)
    if not all(map(table.find, names)) and (whole := table.find(prediction)):
        return [whole]
    columns = list(map(table.column, names))
    if len(set(columns)) < len(columns):
        raise InputError("--prediction names a column twice. Name each once.")
    return columns


def _probabilities(truth: Column, candidates: list[Column], order: tuple[str, ...] | None) -> list[Column]:
    """Neighbouring columns, one for each grade and in the grades' order, whose rows sum to 1; or none."""
    grades = [str(grade).casefold() for grade in order or truth.labels.names]
    shares = [c for c in candidates if c is not truth and not (np.abs(c.values[:_GLANCE] - 0.5) > 0.5).any()]
    shares.sort(key=lambda column: column.position)
    for start in range(len(shares) - len(grades) + 1):
        run = shares[start : start + len(grades)]
        error = np.abs(np.sum([column.values[:_GLANCE] for column in run], axis=0) - 1)
        # Columns of nothing but 0 and 1 are more likely to be a category, one-hot encoded.
        if (error < 0.01).any() and not (error > 0.02).any() and (run[0].values[:_GLANCE] % 1 > 0).any():
            by_ending = {re.split(r"[\s_:=()\[\]]+", c.name.casefold().rstrip(")]"))[-1]: c for c in run}
            return [by_ending[grade] for grade in grades] if by_ending.keys() == set(grades) else run
    return []


def _agreement(choice: Choice) -> float:
    """The rank correlation of the grades with the scores, or with the expected position; 0 if there is none."""
    values = [column.values[:_GLANCE] for column in choice.scores]
    scores = values[0] if len(values) == 1 else np.arange(len(values)) @ values
    codes = choice.truth.labels.codes[:_GLANCE]
    both = pd.DataFrame({"grade": codes, "score": scores})[codes >= 0]
    return float(np.nan_to_num(both.corr("spearman").to_numpy()[0, 1]))


def _is_derived(choice: Choice) -> bool:
    """Whether the grades are merely the scores rounded, or the likeliest of the probabilities."""
    values = [column.values[:_GLANCE] for column in choice.scores]
    if len(values) == 1:
        return np.array_equal(values[0].round(), choice.truth.values[:_GLANCE], equal_nan=True)
    return np.array_equal(np.argmax(values, axis=0), choice.truth.labels.codes[:_GLANCE])


def _merit(choice: Choice) -> tuple[bool | float, ...]:
    """What makes a choice likely, weightiest first: the columns' names, and then how well they go together."""
    truth, [score, *others] = choice
    agreement = _agreement(choice)
    predicted = bool(_PREDICTED.search(score.name))
    return (
        not _PREDICTED.search(truth.name),
        not _is_derived(choice),
        agreement > 0 or not truth.is_numeric,
        predicted and truth.name.casefold() in score.name.casefold(),  # as in Speed and Speed_pred
        bool(_TRUE.search(truth.name)),
        bool(others),
        predicted or "score" in score.name.casefold(),
        truth.is_numeric,
        agreement > _CLEAR and score.has_more_values_than(len(truth.labels.names)),  # a score, not a grade from it
        round(agreement, 6),
        -truth.position,
    )


def _suggestion(table: Table, choices: list[Choice], order: tuple[str, ...] | None) -> str:
    """The command for the likeliest of some choices."""

    def joined(names: list[str]) -> str:
        return ",".join('"{}"'.format(name.replace('"', '""')) if set(name) & set(',"') else name for name in names)

    truth, scores = max(choices, key=_merit)
    prediction = scores[0].name if len(scores) == 1 else joined([column.name for column in scores])
    data = table.built_in.name if table.built_in else str(table.path or "-")
    words = ["gdviz", "thresholds", data, "--label", truth.name, "--prediction", prediction]
    return command_text([*words, f"--order={joined(list(order))}"] if order else words)


def _unclear(
    table: Table, truths: list[Column], named: list[Column], role: str, order: tuple[str, ...] | None
) -> InputError:
    """The refusal of a table in which several columns could be the label, or else the score."""
    scores = score_candidates(table)
    if named:
        choices = [Choice(truth, named) for truth in truths]
    else:
        pairs = product(truths[:_SHORTLIST], sorted(scores, key=lambda c: not _PREDICTED.search(c.name))[:_SHORTLIST])
        choices = [Choice(truth, [score]) for truth, score in pairs if truth is not score]
        choices += [Choice(truth, run) for truth in truths if (run := _probabilities(truth, scores, order))]
    if not choices:
        return _none_can_be(table, "score")
    rivals = truths if role == "label" else [column for column in scores if column not in truths]
    return InputError(
        f"Several columns of {table.name} could be the {role}: {listing(column.name for column in rivals)}."
        f" Name the right one, as in: {_suggestion(table, choices, order)}"
    )


def _none_can_be(table: Table, role: str) -> InputError:
    return InputError(f"No column of {table.name} can be the {role}. It takes a column of grades and one of scores.")


def _truth(table: Table, scores: list[Column], order: tuple[str, ...] | None) -> Column:
    """The only column that could hold the grades."""
    truths = [column for column in label_candidates(table, limits.GRADES) if column not in scores and not column.is_id]
    if len(truths) > 1:
        raise _unclear(table, sorted(truths, key=lambda column: not column.is_numeric), scores, "label", order)
    if not truths and not scores and len(score_candidates(table)) > 1:
        raise InputError(
            f"No column of {table.name} holds 2 to {limits.GRADES} grades that repeat: each is continuous or has"
            " only one grade. Name the true grades with --label."
        )
    if not truths:
        raise _none_can_be(table, "label")
    note(f"The label is column {quoted(truths[0].name)}.")
    return truths[0]


def _score(table: Table, truth: Column, order: tuple[str, ...] | None) -> Column:
    """The only column that could hold the scores."""
    scores = score_candidates(table, truth)
    if len(scores) != 1:
        raise _unclear(table, [truth], [], "score", order)
    note(f"The score is column {quoted(scores[0].name)}.")
    return scores[0]


def choice_of(
    table: Table, label: str | None, prediction: str | tuple[str, ...] | None, order: tuple[str, ...] | None
) -> Choice:
    """The columns that are named, or else those called label and prediction, or else the only candidates."""
    truth = table.column(label) if label else table.find("label")
    if prediction:
        scores = _named(table, prediction)
        truth = None if truth in scores and not label else truth
    else:
        usual = table.find("prediction")
        scores = [usual] if usual and usual is not truth else []
    truth = truth or _truth(table, scores, order)
    if truth in scores:
        raise InputError(f"Column {quoted(truth.name)} cannot be both the label and the score. Name two columns.")
    return Choice(truth, scores or [_score(table, truth, order)])


def counterparts(new: Table, choice: Choice, in_order: bool) -> list[Column]:
    """The columns of a new table that hold the same scores: those of the same names, or else the only candidates.

    `in_order` says that its columns' names mean nothing, as an array's do not.
    """
    names, named = [column.name for column in choice.scores], new.reading.has_header and not in_order
    found = [column for name in names if named and (column := new.find(name))]
    if len(found) == len(names):
        return found
    candidates = score_candidates(new, new.find(choice.truth.name) if named else None)
    # Probabilities under other names could be in any order, so only those with no names are taken as they stand.
    if len(candidates) == len(names) and (len(names) == 1 or not named):
        return sorted(candidates, key=lambda column: column.position)
    lacking = listing(name for name in names if not (named and new.find(name)))
    could_be = f"; it could be {listing(c.name for c in candidates)}" if candidates and not found else ""
    raise InputError(f"{new.name} has no column {lacking} of scores{could_be}. Rename one.")
