"""LightGBM on grades: as classes, and as a regression on their positions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted
from gdviz.grading.kappa import kappa
from gdviz.report import progress

_PARAMS = {"verbosity": -1, "deterministic": True, "force_row_wise": True}
_MOST_ROUNDS, _PATIENCE = 2000, 50


def require_lightgbm() -> Any:
    try:
        import lightgbm
    except ImportError:
        raise InputError(
            '`ordinal` needs LightGBM: run pip install "gdviz[ordinal]", or ".[ordinal]" in a clone.'
        ) from None
    except OSError as error:
        raise InputError(f"LightGBM does not load ({quoted(error)}). Install OpenMP: libomp or libgomp1.") from None
    return lightgbm


@dataclass(frozen=True, eq=False)
class CrossValidation:
    X: Array
    categorical: list[int]
    y: Array
    grades: int
    folds: Array
    seed: int

    def _fit(
        self, label: str, params: dict[str, Any], judge: Callable[..., Any] | None = None
    ) -> tuple[Array, list[Any]]:
        """Out-of-fold predictions and the fold models, each stopped early on its own fold."""
        lightgbm = require_lightgbm()
        small = {"min_data_in_leaf": int(np.clip(len(self.y) // 25, 2, 20))}
        params = _PARAMS | small | params | {"seed": self.seed % 2**31}
        everything = lightgbm.Dataset(self.X, self.y, categorical_feature=self.categorical, params=params)
        predictions = np.empty((len(self.y), params["num_class"]) if "num_class" in params else len(self.y))
        models = []
        folds = np.unique(self.folds)
        for fold in progress(folds, label, len(folds), "folds", log=True):
            held = self.folds == fold
            train, valid = (everything.subset(np.flatnonzero(rows).tolist()) for rows in (~held, held))
            stop = lightgbm.early_stopping(_PATIENCE, verbose=False)
            models.append(lightgbm.train(params, train, _MOST_ROUNDS, [valid], feval=judge, callbacks=[stop]))
            predictions[held] = models[-1].predict(self.X[held])
        return predictions, models

    def multiclass(self) -> Array:
        """The out-of-fold grades of a classifier that knows nothing of their order."""

        def judge(chances: Array, rows: Any) -> tuple[str, float, bool]:
            return "qwk", np.nan_to_num(kappa(rows.get_label(), chances.argmax(axis=1))), True

        params = {"objective": "multiclass", "num_class": self.grades, "metric": "None", "lambda_l2": 1.0}
        return self._fit("Training multiclass models", params, judge)[0].argmax(axis=1)

    def regression(self) -> tuple[Array, Callable[[Array], Array]]:
        """Out-of-fold scores, and the average of the fold models for new rows."""
        scores, models = self._fit("Training regression models", {"objective": "regression"})
        return scores, lambda X: np.mean([model.predict(X) for model in models], axis=0)
