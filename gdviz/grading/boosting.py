"""LightGBM on grades: as classes, and as a regression on their positions."""

from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted
from gdviz.grading.validation import folds_of
from gdviz.report import progress

if TYPE_CHECKING:
    from lightgbm import Booster, Dataset

Params = dict[str, str | float]

_MOST_ROUNDS = 2000
# A smaller fall in the loss is no progress. Without these, a table that can be learned exactly never stops early.
_LEAST_GAIN = {"multiclass": 5e-3, "regression": 1e-5}
_STOPPING_PARTS = 6  # one of so many parts of a model's training rows chooses its number of rounds
_CELLS_FOR_THREADS = 1_000_000  # in a smaller table, threads spend more time waiting for one another than they save


def require_lightgbm() -> ModuleType:
    try:
        import lightgbm
    except ImportError:
        raise InputError(
            '`ordinal` needs LightGBM: run pip install "gdviz[ordinal]", or ".[ordinal]" in a clone.'
        ) from None
    except OSError as error:
        raise InputError(f"LightGBM does not load ({quoted(error)}). Install OpenMP: libomp or libgomp1.") from None
    return lightgbm


def _params(X: Array, seed: int) -> Params:
    """LightGBM's defaults, with its minimum counts lowered for a small table, where they would forbid every split."""
    rows = len(X)
    return {
        "min_data_in_leaf": int(np.clip(rows // 50, 2, 20)),
        "min_data_per_group": int(np.clip(rows // 50, 1, 100)),
        "min_data_in_bin": int(np.clip(rows // 200, 1, 3)),
        "cat_smooth": min(rows / 500, 10),  # a category with fewer rows than this is never split off
        "cat_l2": min(rows / 500, 10),
        "num_threads": 1 if X.size < _CELLS_FOR_THREADS else 0,  # 0 is one for each core
        # Each feature is then summed by one thread, so results do not depend on how many there are.
        "force_col_wise": True,
        "deterministic": True,
        "seed": seed % 2**31,
        "verbosity": -1,
    }


class OutOfFold(NamedTuple):
    """What models that never saw a row say about it."""

    classes: Array  # the grades given by a classifier that knows nothing of their order
    scores: Array  # the regression's, on the scale of the grades' positions
    regressors: list["Booster"]

    def predict(self, X: Array) -> Array:
        """The scores of new rows: the average of the folds' regressors."""
        return np.mean([_predicted(model, X) for model in self.regressors], axis=0)


def _predicted(model: "Booster", X: Array) -> Array:
    return np.asarray(model.predict(X, num_threads=model.params["num_threads"]))


def _trained(params: Params, rows: "Dataset", stopping: Array) -> "Booster":
    """A model of all `rows`. A trial model without the `stopping` rows stops early on them, which gives the rounds.

    The count is then raised in step with the number of rows.
    """
    lightgbm = require_lightgbm()
    train, valid = (rows.subset(np.flatnonzero(part).tolist()) for part in (~stopping, stopping))
    objective = str(params["objective"])
    # On a table of some size, a regression's loss is flat and noisy long before its best round.
    patience = int(np.clip(len(stopping) // 15, 30, 150)) if objective == "regression" else 20
    stop = lightgbm.early_stopping(patience, verbose=False, min_delta=_LEAST_GAIN[objective])
    # Only its count of rounds is wanted, so the trial model is spared being copied through text.
    trial = lightgbm.train(params, train, _MOST_ROUNDS, [valid], callbacks=[stop], keep_training_booster=True)
    return lightgbm.train(params, rows, round(trial.best_iteration / (~stopping).mean()))


@dataclass(frozen=True, eq=False)
class CrossValidation:
    X: Array
    categorical: list[int]  # columns of X
    y: Array
    grades: int
    folds: Array
    groups: Array | None
    seed: int

    def _stopping_rows(self, train: Array) -> Array:
        """Which of the `train` rows choose the number of rounds. Groups stay whole, if there are several."""
        groups = None if self.groups is None else np.unique(self.groups[train], return_inverse=True)[1]
        if groups is not None and not groups.any():
            groups = None
        parts = folds_of(self.y[train], _STOPPING_PARTS, self.seed, groups)
        return parts == parts.max()

    def run(self) -> OutOfFold:
        """Train both models for each fold. A fold's rows have no part in its models, their rounds or their bins."""
        lightgbm, params = require_lightgbm(), _params(self.X, self.seed)
        as_classes: Params = params | {"objective": "multiclass", "num_class": self.grades, "lambda_l2": 1.0}
        as_numbers: Params = params | {"objective": "regression"}
        result = OutOfFold(np.empty_like(self.y), np.empty(len(self.y)), [])
        folds = np.unique(self.folds)
        for fold in progress(folds, "Training multiclass and regression models", len(folds), "folds", log=True):
            held = self.folds == fold
            rows = lightgbm.Dataset(self.X[~held], self.y[~held], categorical_feature=self.categorical, params=params)
            stopping = self._stopping_rows(~held)
            result.classes[held] = _predicted(_trained(as_classes, rows, stopping), self.X[held]).argmax(axis=1)
            result.regressors.append(_trained(as_numbers, rows, stopping))
            result.scores[held] = _predicted(result.regressors[-1], self.X[held])
        return result
