"""LightGBM on grades: as classes, and as a regression on their positions."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, quoted
from gdviz.grading.lightgbm_params import Params, require_lightgbm
from gdviz.grading.validation import OutOfFold, folds_of
from gdviz.report import progress

if TYPE_CHECKING:
    from lightgbm import Booster, Dataset

_MOST_ROUNDS = 2000
# A smaller fall in the loss is no progress. Without these, a table that can be learned exactly never stops early.
_LEAST_MULTICLASS_GAIN, _LEAST_GAIN = 5e-3, 1e-5
_ROUNDS_WITHOUT_STOPPING = 100  # LightGBM's own default
_STOPPING_PARTS = 6  # one of so many parts of a model's training rows chooses its number of rounds
_CELLS_FOR_THREADS = 1_000_000  # in a smaller table, threads spend more time waiting for one another than they save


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


def _predicted(model: "Booster", X: Array) -> Array:
    return np.asarray(model.predict(X, num_threads=model.params["num_threads"]))


def _trained(params: Params, rows: "Dataset", stopping: Array) -> "Booster":
    """A model of all `rows`. A trial model without the `stopping` rows stops early on them, which gives the rounds.

    The count is then raised in step with the number of rows. A number of rounds that the user sets is kept, unless
    they also ask for early stopping.
    """
    lightgbm, params = require_lightgbm(), dict(params)
    rounds, patience = params.pop("num_iterations", None), params.pop("early_stopping_round", None)
    if (rounds and not patience) or params.get("boosting") == "dart":  # dart cannot stop early
        return lightgbm.train(params, rows, rounds or _ROUNDS_WITHOUT_STOPPING)
    train, valid = (rows.subset(np.flatnonzero(part).tolist()) for part in (~stopping, stopping))
    if params["objective"] == "multiclass":
        usual_patience, least_gain = 20, _LEAST_MULTICLASS_GAIN
    else:  # on a table of some size, a regression's loss is flat and noisy long before its best round
        usual_patience, least_gain = int(np.clip(len(stopping) // 15, 30, 150)), _LEAST_GAIN
    stop = lightgbm.early_stopping(patience or usual_patience, verbose=False, min_delta=least_gain)
    # Only its count of rounds is wanted, so the trial model is spared being copied through text.
    trial = lightgbm.train(params, train, rounds or _MOST_ROUNDS, [valid], callbacks=[stop], keep_training_booster=True)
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
    own: Params = field(default_factory=dict)  # the user's settings
    gives_probabilities: bool = False  # for two classes: one binary model, in place of the other two

    def _stopping_rows(self, train: Array) -> Array:
        """Which of the `train` rows choose the number of rounds. Groups stay whole, if there are several."""
        groups = None if self.groups is None else np.unique(self.groups[train], return_inverse=True)[1]
        if groups is not None and not groups.any():
            groups = None
        parts = folds_of(self.y[train], _STOPPING_PARTS, self.seed, groups)
        return parts == parts.max()

    def run(self) -> OutOfFold:
        """Train the models for each fold. A fold's rows have no part in its models, their rounds or their bins."""
        lightgbm = require_lightgbm()
        shared = _params(self.X, self.seed) | {k: v for k, v in self.own.items() if k not in ("objective", "metric")}
        as_classes = {"lambda_l2": 1.0} | shared | {"objective": "multiclass", "num_class": self.grades}
        as_scores = shared | {"objective": "binary" if self.gives_probabilities else "regression"} | self.own
        classes = None if self.gives_probabilities else np.empty_like(self.y)
        result, folds = OutOfFold(classes, np.empty(len(self.y)), []), np.unique(self.folds)
        label = "Training LightGBM" if classes is None else "Training multiclass and regression models"
        for fold in progress(folds, label, len(folds), "folds", log=True):
            held = self.folds == fold
            rows = lightgbm.Dataset(self.X[~held], self.y[~held], categorical_feature=self.categorical, params=shared)
            stopping = self._stopping_rows(~held)
            try:
                result.models.append(partial(_predicted, _trained(as_scores, rows, stopping)))
                if classes is not None:
                    classes[held] = _predicted(_trained(as_classes, rows, stopping), self.X[held]).argmax(axis=1)
            except (lightgbm.basic.LightGBMError, ValueError) as error:
                if not self.own:
                    raise
                raise InputError(
                    f"LightGBM cannot train with these settings: {quoted(error)}. Change --param."
                ) from None
            result.scores[held] = result.models[-1](self.X[held])
        return result
