"""`gdviz.thresholds`."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gdviz.api.command import command
from gdviz.data.builtin import DIAMOND_SCORES, SCREENING
from gdviz.data.grades import predictions_data
from gdviz.data.inputs import Input
from gdviz.data.scores import Choice, counterparts
from gdviz.data.table import Table, table_of
from gdviz.errors import InputError
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.baselines import Baselines
from gdviz.grading.metrics import Metric
from gdviz.grading.scale import anchors_of
from gdviz.grading.study import Extras, Study, searches_of
from gdviz.grading.tables import Columns, baselines_of, graded_table, grades_for, scores_in, submission
from gdviz.layouts.searches import ThresholdsScene
from gdviz.options.settings import ThresholdsSettings
from gdviz.reuse import Cache
from gdviz.scene.scene import Scene

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".data", ".xlsx", ".parquet", ".zip", ".gz", ".bz2", ".xz"}


def _graded_path(source: Path | None, out_dir: str) -> Path:
    stem = Path(source or "scores")
    while stem.suffix.lower() in _TABLE_SUFFIXES:
        stem = stem.with_suffix("")
    return Path(out_dir) / f"{stem.name}_graded.csv"


def _baselines(
    table: Table, probabilities: tuple[str, ...] | None, settings: ThresholdsSettings, cache: Cache
) -> tuple[Choice, Baselines]:
    named = Columns(settings.label, settings.prediction or probabilities, settings.order, settings.fold)
    return cache.call(baselines_of, table, named, Metric.of(settings.metric))


def _compute(
    data: Input, probabilities: tuple[str, ...] | None, extras: Extras, settings: ThresholdsSettings, cache: Cache
) -> Study:
    table = data.table(settings)
    _, baselines = _baselines(table, probabilities, settings, cache)
    return Study.of(baselines, settings, extras._replace(files=(table.path, *extras.files)), cache)


def _applied(
    table: Table, probabilities: tuple[str, ...] | None, settings: ThresholdsSettings, cache: Cache
) -> tuple[Extras, dict[Path, pd.DataFrame]]:
    """The tables that `apply` writes, graded with the advised thresholds."""
    new = table_of(settings.apply, settings)
    identity = new.column(settings.id) if settings.id else None
    paths = [
        _graded_path(new.path, settings.out_dir),
        *([Path(settings.out_dir) / "submission.csv"] if identity else []),
    ]
    for path in paths:
        check_destination(path, [table.path, new.path])
    choice, baselines = _baselines(table, probabilities, settings, cache)
    columns = counterparts(new.without(identity), choice, in_order=isinstance(settings.apply, np.ndarray))
    scores = scores_in(columns, anchors_of(baselines.predictions.labels, baselines.metric))
    grades = grades_for(new, scores, baselines, baselines.advice(settings.seed).thresholds)
    tables = [graded_table(new, grades), *([submission(new, identity, choice.truth.name, grades)] if identity else [])]
    return Extras((new.path, *paths), scores), dict(zip(paths, tables))


@command(ThresholdsSettings)
def thresholds(settings: ThresholdsSettings, data: object = None) -> Scene:
    """A search for the thresholds with the best QWK, or a sweep for the best F1, MCC, accuracy or cost.

    Parameters
    ----------
    data
        A table of predictions, or a pair of true grades and their scores or (rows, grades) probabilities.
        By default it is "diamonds", or "screening" for two classes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.thresholds(([0, 0, 1, 1, 2, 2], [0.2, 0.7, 0.9, 1.1, 1.3, 1.8]), search="exact")
    >>> scene.summary["best"]["qwk"]
    1.0
    """
    sweeps = any(search.name == "sweep" for search in searches_of(settings))  # refused before a large table is read
    if settings.id and settings.apply is None:
        raise InputError("--id names the ids of the table that --apply grades. Give that table too.")
    if data is None:
        data = SCREENING if sweeps or Metric.of(settings.metric).for_two_classes else DIAMOND_SCORES
    data, probabilities = predictions_data(data)
    source, extras, cache = Input(data), Extras(), Cache()
    tables: dict[Path, pd.DataFrame] = {}
    if settings.apply is not None and settings.out_dir:
        extras, tables = _applied(source.table(settings), probabilities, settings, cache)
    scene = ThresholdsScene.of(partial(_compute, source, probabilities, extras), settings, cache)
    scene.files += write_tables(tables, ())
    return scene
