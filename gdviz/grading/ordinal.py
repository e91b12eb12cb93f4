"""A model trained on a table of grades: out-of-fold predictions, their figures, and submissions."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.choosing import label_of
from gdviz.data.columns import Column
from gdviz.data.dataset import complete_rows
from gdviz.data.features import Features, features_of
from gdviz.data.folds import fault_as_folds, folds_in
from gdviz.data.grades import ORDER_COLUMN, Predictions, grades_of
from gdviz.data.table import Table
from gdviz.errors import InputError, quoted
from gdviz.grading.baselines import Baselines, UselessScoresError
from gdviz.grading.boosting import CrossValidation
from gdviz.grading.lightgbm_params import Params
from gdviz.grading.metrics import Metric
from gdviz.grading.own_model import out_of_fold
from gdviz.grading.scale import anchors_of, numbers_of, rescaled
from gdviz.grading.study import Extras, check_labels
from gdviz.grading.tally import graded
from gdviz.grading.validation import HeldOut, folds_of, has_twin_elsewhere, held_out
from gdviz.options import limits
from gdviz.options.settings import OrdinalSettings
from gdviz.report import note

SUBMISSIONS = ("unoptimized_submission", "optimized_submission")
_FOLDS = 5
_NOTABLE_TWINS = 0.01  # as a share of the rows
_FEWEST_TWINLESS = 20  # rows, for their score to mean anything


class Trained(NamedTuple):
    baselines: Baselines
    extras: Extras
    tables: dict[str, pd.DataFrame]  # "oof", and the submissions if there is a test table


def _id_column(table: Table, name: str | None, *others: Column | None) -> Column | None:
    if name:
        if (column := table.column(name)) in others:
            raise InputError(f"Column {quoted(name)} cannot be the id and also the label, the group or the folds.")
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


def _test_ids(test: Table, identity: Column | None, required: bool) -> tuple[str, Array]:
    """The ids of the test table: in the training table's id column if it has that too, or else in one of its own."""
    if identity and (required or test.find(identity.name)):
        return _ids(test, test.column(identity.name))
    return _ids(test, _id_column(test, None))


def _groups(group: Column, used: Array) -> Array:
    """A number for each row's group. A row with no group is its own."""
    codes = pd.factorize(group.cells[used])[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _fold_column(table: Table, used: Array, settings: OrdinalSettings, label: Column) -> Column | None:
    """The one that is named, or else one called fold or kfold, unless the settings say how to make folds."""
    if settings.fold:
        if settings.folds:
            raise InputError("Both --fold and --folds say what the folds are. Leave one out.")
        if (column := table.column(settings.fold)) is label:
            raise InputError(f"Column {quoted(label.name)} cannot be the folds and also the label.")
        return column
    usual = [column for column in table.columns.values() if column.is_fold and column is not label]
    if not usual or settings.folds or settings.group or usual[0] in map(table.find, settings.drop or ()):
        return None
    if fault := fault_as_folds(usual[0], used):
        note(f"{fault} gdviz makes its own folds.")
        return None
    note(f"The folds are those of column {quoted(usual[0].name)}; --folds makes new ones.")
    return usual[0]


def _new_folds(y: Array, groups: Array | None, settings: OrdinalSettings) -> Array:
    count, units = settings.folds or _FOLDS, len(y) // 2 if groups is None else groups.max() + 1
    if units < count:
        raise InputError(
            f"There are too few {'rows' if groups is None else 'groups'} for {count} folds. Lower --folds."
        )
    return folds_of(y, count, settings.seed, groups)


def _twinless(features: Features, folds: Array, baselines: Baselines, seed: int) -> tuple[int, HeldOut] | None:
    """How many rows have no twin, and their held-out score, if enough others were trained on through theirs."""
    twins, y = features.twins(), baselines.predictions.y
    if has_twin_elsewhere(twins, folds).mean() <= _NOTABLE_TWINS:
        return None
    alone = np.bincount(twins)[twins] == 1
    lead = f"{len(y) - twins.max() - 1:,} rows repeat another's features, so a model may have seen a row's twin."
    if alone.sum() < _FEWEST_TWINLESS or np.ptp(y[alone]) == 0:
        note(f"{lead} Too few have no twin to be scored apart. If the repeats are copies, drop them.")
        return None
    held = held_out(baselines.predictions, baselines.metric, seed, among=alone)
    figure = held.written(baselines.metric.decimals)
    note(f"{lead} The {alone.sum():,} rows with no twin score {figure} held out; expect that of rows that are new.")
    return int(alone.sum()), held


def cross_validate(table: Table, test: Table | None, params: Params, settings: OrdinalSettings) -> Trained:
    metric, label = Metric.of(settings.metric), label_of(table, settings.label, limits.GRADES, "grades")
    usual_order = table.built_in.order if table.built_in and label.name == table.built_in.label else None
    grades = grades_of(label, settings.order or usual_order, metric.for_two_classes)
    check_labels(grades.labels, settings)
    dropped = [table.column(name) for name in settings.drop or ()]
    if label in dropped:
        raise InputError(f"Column {quoted(label.name)} is the label. Take it out of --drop, or name another --label.")
    used = complete_rows(table, grades.y >= 0, np.ones(table.rows, dtype=bool), [])
    group, fold = table.column(settings.group) if settings.group else None, _fold_column(table, used, settings, label)
    own_folds, identity = folds_in(fold, used) if fold else None, _id_column(table, settings.id, label, group, fold)
    if test:  # read before training, so that a fault in it is refused at once
        test = test.aligned_with(table, label)
        new_heading, new_ids = _test_ids(test, identity, required=bool(settings.id))
    features, y = features_of(table, [label, identity, group, fold, *dropped], used, test), grades.y[used]
    groups = _groups(group, used) if group else None
    folds = _new_folds(y, groups, settings) if own_folds is None else own_folds

    if settings.model is None:
        data = features.X, features.categorical, y, len(grades.labels)
        models = CrossValidation(*data, folds, groups, settings.seed, params, metric.for_two_classes).run()
    else:
        models = out_of_fold(settings.model, features, y, folds, settings.seed)
    anchors = anchors_of(grades.labels, metric)

    def on_scale(positions: Array) -> Array:
        """A regression on yes and no can overshoot, and would then be read back as raw margins."""
        return positions.clip(0, 1) if metric.for_two_classes else rescaled(positions, anchors)

    held_out_by = folds if fold or group else None  # related rows must not help to fit one another's thresholds
    predictions = Predictions(
        table, label.name, grades.labels, y, on_scale(models.scores), anchors, on_scale=True, folds=held_out_by
    )
    try:
        baselines = Baselines(predictions, metric)
    except UselessScoresError:
        raise InputError(
            f"The features of {table.name} tell nothing about {quoted(label.name)}, so there are no thresholds to find."
        ) from None
    advice, spelled = baselines.advice(settings.seed), np.array(predictions.spelled(), dtype=object)

    heading, ids = _ids(table, identity)
    oof = pd.DataFrame(
        {
            "fold": table.as_typed(fold).to_numpy()[used] if fold else folds + 1,
            "label": spelled[y],
            "prediction": predictions.scores,
        }
    )
    oof.insert(0, heading if heading not in oof else "id", ids[used])
    tables = {"oof": oof if numbers_of(grades.labels) is not None else oof.assign(**{ORDER_COLUMN: y})}
    scores = None
    if test and features.test_X is not None:
        scores = on_scale(models.predict(features.test_X))
        baselines.note_shift(scores, test.name)
        for name, thresholds in zip(SUBMISSIONS, (baselines.space.baseline, advice.thresholds)):
            tables[name] = pd.DataFrame({new_heading: new_ids, label.name: spelled[graded(scores, thresholds)]})
    multiclass = None if models.classes is None else metric.of_rows(y, models.classes)
    return Trained(
        baselines, Extras((), scores, multiclass, _twinless(features, folds, baselines, settings.seed)), tables
    )
