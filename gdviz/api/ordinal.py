"""`gdviz.ordinal`."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from gdviz.api.command import command
from gdviz.data.table import table_of
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.boosting import require_lightgbm
from gdviz.grading.exact import Thresholds
from gdviz.grading.ordinal import SUBMISSIONS, Trained, cross_validate
from gdviz.grading.study import Study, searches_of
from gdviz.layouts.searches import OrdinalScene
from gdviz.options.settings import OrdinalSettings
from gdviz.reuse import Cache, Noted
from gdviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class OrdinalResult:
    multiclass_qwk: float
    rounding_qwk: float
    optimized_qwk: float
    held_out_qwk: float
    no_twin_qwk: float | None  # the held-out QWK of the rows with no twin, if enough rows have one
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
    """Cross-validate LightGBM as a classifier, as a rounded regression, and with the best thresholds.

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
    require_lightgbm()
    table = table_of(data, settings)
    test = None if settings.test is None else table_of(settings.test, settings)
    inputs = [table.path, test.path if test else None]
    names = ["oof", *(SUBMISSIONS if test else ())]
    paths = {name: Path(settings.out_dir) / f"{name}.csv" for name in names} if settings.out_dir else {}
    for path in paths.values():
        check_destination(path, inputs)

    trained = Noted.of(cross_validate, table, test, settings)
    baselines, extras, tables = trained.value
    written = write_tables({path: tables[name] for name, path in paths.items()}, inputs)
    scene = OrdinalScene.of(partial(_search, trained, (*inputs, *paths.values())), settings)
    scene.files += written
    advice = scene.result.advice
    return OrdinalResult(
        multiclass_qwk=extras.multiclass_qwk or 0.0,
        rounding_qwk=baselines.baseline_qwk,
        optimized_qwk=baselines.best.qwk,
        held_out_qwk=advice.held_out_qwk,
        no_twin_qwk=extras.twinless[1] if extras.twinless else None,
        best=baselines.best,
        advised=Thresholds(advice.thresholds, baselines.space.qwk(advice.thresholds), baselines.best.labels),
        scene=scene,
        **tables,
    )
