"""LightGBM on a table of grades, three ways, and then the search for thresholds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.choosing import label_of
from gdviz.data.columns import Column
from gdviz.data.dataset import complete_rows
from gdviz.data.features import Features
from gdviz.data.grades import ORDER_COLUMN, Grades, Predictions, grades_of
from gdviz.data.table import Table, table_of
from gdviz.errors import InputError, quoted
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.boosting import CrossValidation, require_lightgbm
from gdviz.grading.exact import Thresholds, graded
from gdviz.grading.kappa import kappa
from gdviz.grading.validation import folds_of
from gdviz.layouts.command import Memo, command
from gdviz.layouts.contest import searches_of
from gdviz.layouts.standards import Standards
from gdviz.layouts.thresholds import search_script
from gdviz.options import limits
from gdviz.options.settings import OrdinalSettings
from gdviz.report import note
from gdviz.scene.scene import Scene

_SUBMISSIONS = ("unoptimized_submission", "optimized_submission")
_NOTABLE_REPEATS = 0.01


@dataclass(frozen=True, eq=False)
class OrdinalResult:
    multiclass_qwk: float
    rounding_qwk: float
    optimized_qwk: float
    held_out_qwk: float
    best: Thresholds = field(repr=False)
    scene: Scene = field(repr=False)
    oof: pd.DataFrame = field(repr=False)
    unoptimized_submission: pd.DataFrame | None = field(default=None, repr=False)
    optimized_submission: pd.DataFrame | None = field(default=None, repr=False)


def _id_column(table: Table, name: str | None, *others: Column | None) -> Column | None:
    if name:
        if (column := table.column(name)) in others:
            raise InputError(f"Column {quoted(name)} cannot be the id and also the label or the group.")
        return column
    ids = [c for c in table.columns.values() if c not in others and not table.label and c.is_id and c.cells.is_unique]
    if ids := [column for column in ids if not column.unnamed] or ids:
        note(f"The id is column {quoted(ids[0].name)}; --id chooses another.")
    return ids[0] if ids else None


def _ids(table: Table, column: Column | None) -> tuple[str, Array]:
    """A heading and the ids as typed, or else row numbers from 1."""
    if column is None:
        return "id", np.arange(1, table.rows + 1)
    return "id" if column.unnamed else column.name, table.as_typed(column).to_numpy()


def _folds(X: Array, y: Array, group: Column | None, used: Array, settings: OrdinalSettings) -> Array:
    groups = None
    if group:
        codes = pd.factorize(group.cells[used])[0]
        groups = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)  # a row with no group is its own
    elif (repeats := int(pd.DataFrame(X).duplicated().sum())) > _NOTABLE_REPEATS * len(y):
        note(f"{repeats:,} rows repeat another's features, which lifts every score; see --group.")
    units = len(y) // 2 if groups is None else groups.max() + 1
    if units < settings.folds:
        raise InputError(
            f"There are too few {'groups' if group else 'rows'} for {settings.folds} folds. Lower --folds."
        )
    return folds_of(y, settings.folds, settings.seed, groups)


def _anchors(grades: Grades) -> Array:
    return np.arange(len(grades.labels), dtype=float) if grades.numbers is None else grades.numbers


def _rescaled(scores: Array, anchors: Array) -> Array:
    """From positions, which the models learn, to the grades' own numbers, in a way that keeps rounding the same."""
    lower = np.floor(scores).astype(int).clip(0, len(anchors) - 2)
    return anchors[lower] + (scores - lower) * np.diff(anchors)[lower]


@command(OrdinalSettings)
def ordinal(settings: OrdinalSettings, data: Any = "diamonds") -> OrdinalResult:
    """Cross-validate LightGBM as a classifier, as a rounded regression, and with the best thresholds."""
    searches_of(settings)
    require_lightgbm()
    table = table_of(data, settings)
    test = None if settings.test is None else table_of(settings.test, settings)
    inputs = [table.path, test.path if test else None]
    names = ["oof", *(_SUBMISSIONS if test else ())]
    paths = {name: Path(settings.out_dir) / f"{name}.csv" for name in names} if settings.out_dir else {}
    for path in paths.values():
        check_destination(path, inputs)

    label = label_of(table, settings.label, limits.GRADES, "grades")
    usual_order = table.built_in.order if table.built_in and label.name == table.built_in.label else None
    grades = grades_of(label, settings.order or usual_order)
    group = table.column(settings.group) if settings.group else None
    identity = _id_column(table, settings.id, label, group)
    features = Features.of(table, [label, identity, group])
    used = complete_rows(table, grades.y >= 0, np.ones(table.rows, dtype=bool), [])
    X, y = features.matrix(table, used)[used], grades.y[used]
    if test:  # read before training, so that a missing column is refused at once
        test = test.aligned_with(table, label)
        new_X, (new_heading, new_ids) = (
            features.matrix(test),
            _ids(test, test.column(identity.name) if identity else _id_column(test, None)),
        )

    validation = CrossValidation(
        X, features.categorical, y, len(grades.labels), _folds(X, y, group, used, settings), settings.seed
    )
    multiclass = kappa(y, validation.multiclass())
    positions, predict = validation.regression()
    anchors = _anchors(grades)
    predictions = Predictions(table, label.name, grades.labels, y, _rescaled(positions, anchors), anchors)
    if np.corrcoef(y, positions + 1e-12 * validation.folds)[0, 1] <= 0:
        raise InputError(
            f"The features of {table.name} tell nothing about {quoted(label.name)}, so there are no thresholds to find."
        )
    standards, spelled = Standards(predictions), np.array(predictions.spelled(), dtype=object)

    heading, ids = _ids(table, identity)
    oof = pd.DataFrame({"fold": validation.folds + 1, "label": spelled[y], "prediction": predictions.scores})
    oof.insert(0, heading if heading not in oof else "id", ids[used])
    tables = {"oof": oof if grades.numbers is not None else oof.assign(**{ORDER_COLUMN: y})}
    if test:
        scores = _rescaled(predict(new_X), anchors)
        standards.note_shift(scores, test.name)
        for name, thresholds in zip(_SUBMISSIONS, (standards.ground.baseline, standards.best.thresholds)):
            tables[name] = pd.DataFrame({new_heading: new_ids, label.name: spelled[graded(scores, thresholds)]})
    written = write_tables({path: tables[name] for name, path in paths.items()}, inputs)

    memo = Memo()
    scene = Scene.scripted(
        lambda now: search_script(standards, memo, now, [*inputs, *paths.values()], multiclass), settings
    )
    scene.files += written
    held_out = scene.summary["best"]["held_out_qwk"]
    return OrdinalResult(
        multiclass, standards.baseline_qwk, standards.best.qwk, held_out, standards.best, scene, **tables
    )
