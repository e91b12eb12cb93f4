"""`gdviz.thresholds`."""

from functools import partial
from pathlib import Path

import numpy as np

from gdviz.api.command import command
from gdviz.data.grades import predictions_data
from gdviz.data.inputs import Input
from gdviz.data.scores import counterparts
from gdviz.data.table import table_of
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.study import Extras, Study, searches_of
from gdviz.grading.tables import baselines_of, graded_table, scores_in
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


def _compute(
    data: Input, probabilities: tuple[str, ...] | None, extras: Extras, settings: ThresholdsSettings, cache: Cache
) -> Study:
    table, prediction = data.table(settings), settings.prediction or probabilities
    _, baselines = cache.call(baselines_of, table, settings.label, prediction, settings.order)
    return Study.of(baselines, settings, extras._replace(files=(table.path, *extras.files)), cache)


@command(ThresholdsSettings)
def thresholds(settings: ThresholdsSettings, data: object = "diamonds") -> Scene:
    """A search for the thresholds with the best QWK.

    Parameters
    ----------
    data
        A table of predictions, or a pair of true grades and their scores or (rows, grades) probabilities.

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
    searches_of(settings)  # refused before a large table is read
    data, probabilities = predictions_data(data)
    source, extras, tables, cache = Input(data), Extras(), {}, Cache()
    if settings.apply is not None and settings.out_dir:
        table, new = source.table(settings), table_of(settings.apply, settings)
        check_destination(path := _graded_path(new.path, settings.out_dir), [table.path, new.path])
        choice, baselines = cache.call(
            baselines_of, table, settings.label, settings.prediction or probabilities, settings.order
        )
        columns = counterparts(new, choice, in_order=isinstance(settings.apply, np.ndarray))
        extras = Extras((new.path, path), scores := scores_in(columns, baselines.predictions.labels))
        tables[path] = graded_table(new, scores, baselines, baselines.advice(settings.seed).thresholds)
    scene = ThresholdsScene.of(partial(_compute, source, probabilities, extras), settings, cache)
    scene.files += write_tables(tables, ())
    return scene
