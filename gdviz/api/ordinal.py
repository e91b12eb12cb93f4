"""`gdviz.ordinal`."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from gdviz.api.command import command
from gdviz.data.table import table_of
from gdviz.errors import InputError
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.exact import Thresholds
from gdviz.grading.lightgbm_params import checked_params
from gdviz.grading.metrics import Metric, NamedAfterMetric
from gdviz.grading.ordinal import SUBMISSIONS, Trained, cross_validate
from gdviz.grading.own_model import check_regressor
from gdviz.grading.study import Study, searches_of
from gdviz.layouts.searches import OrdinalScene
from gdviz.options.settings import OrdinalSettings
from gdviz.reuse import Cache, Noted
from gdviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class OrdinalResult(NamedAfterMetric):
    """What `ordinal` found. Each score also goes by the metric's name, as `held_out_qwk` or `held_out_f1`."""

    metric: Metric
    multiclass_score: float | None  # None where no classifier of grades was trained
    rounding_score: float
    optimized_score: float
    held_out_score: float
    standard_error: float  # of the held-out score
    no_twin_score: float | None  # the held-out score of the rows with no twin, if enough rows have one
    best: Thresholds = field(repr=False)
    advised: Thresholds = field(repr=False)  # the optimum, or rounding where that does as well on held-out rows
    scene: Scene = field(repr=False)
    oof: pd.DataFrame = field(repr=False)
    unoptimized_submission: pd.DataFrame | None = field(default=None, repr=False)
    optimized_submission: pd.DataFrame | None = field(default=None, repr=False)


def _search(trained: Noted[Trained], files: tuple[Path | None, ...], settings: OrdinalSettings, cache: Cache) -> Study:
    baselines, extras, _ = trained.get()
    return Study.of(baselines, settings, extras._replace(files=files), cache)


@command(OrdinalSettings)
def ordinal(settings: OrdinalSettings, data: object = "diamonds") -> OrdinalResult:
    """Cross-validate LightGBM, or a regressor of your own, and find the best thresholds on its scores.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).

    Returns
    -------
    OrdinalResult
        The scores, the thresholds, the tables, and the `scene` of the search.

    Examples
    --------
    >>> result = gdviz.ordinal("iris", order=["setosa", "versicolor", "virginica"], search="exact", out_dir=False)
    >>> result.held_out_qwk > 0.9
    True
    """
    searches_of(settings)
    if settings.model is not None:
        check_regressor(settings.model)
        if settings.params:
            raise InputError("--param is for gdviz's own LightGBM. With a model of your own, give it its settings.")
    params = checked_params(settings.params) if settings.model is None else {}
    table = table_of(data, settings)
    test = None if settings.test is None else table_of(settings.test, settings)
    inputs = [table.path, test.path if test else None]
    names = ["oof", *(SUBMISSIONS if test else ())]
    paths = {name: Path(settings.out_dir) / f"{name}.csv" for name in names} if settings.out_dir else {}
    for path in paths.values():
        check_destination(path, inputs)

    trained = Noted.of(cross_validate, table, test, params, settings)
    baselines, extras, tables = trained.value
    written = write_tables({path: tables[name] for name, path in paths.items()}, inputs)
    scene = OrdinalScene.of(partial(_search, trained, (*inputs, *paths.values())), settings)
    scene.files += written
    advice = scene.result.advice
    return OrdinalResult(
        metric=baselines.metric,
        multiclass_score=extras.multiclass_score,
        rounding_score=baselines.baseline_score,
        optimized_score=baselines.best.score,
        held_out_score=advice.held_out.score,
        standard_error=advice.held_out.standard_error,
        no_twin_score=extras.twinless[1].score if extras.twinless else None,
        best=baselines.best,
        advised=baselines.as_result(advice.thresholds),
        scene=scene,
        **tables,
    )
