"""Cross-validating a scikit-learn regressor of the user's own."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.features import Features
from gdviz.errors import InputError, described
from gdviz.grading.validation import OutOfFold
from gdviz.report import note, progress

_MOST_CATEGORIES = 100  # the commonest in a column get an indicator each
Prepare = Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]  # some rows, given the training rows


def check_regressor(model: Any) -> None:
    if isinstance(model, type) or not all(hasattr(model, name) for name in ("fit", "predict", "get_params")):
        raise InputError(f"model takes a scikit-learn regressor, such as Ridge(), and not {described(model)}.")
    from sklearn.base import is_classifier

    if is_classifier(model):
        raise InputError(
            f"{type(model).__name__} is a classifier, and model takes a regressor. For a classifier, give"
            " its out-of-fold probabilities to gdviz.thresholds."
        )


def _as_in_table(features: Features, rows: pd.DataFrame, train: pd.DataFrame) -> pd.DataFrame:
    text = [features.columns[i].name for i in features.categorical if features.columns[i].cells.dtype != "category"]
    return rows.astype(dict.fromkeys(text, object))


def _as_categories(rows: pd.DataFrame, train: pd.DataFrame) -> pd.DataFrame:
    return rows


def _as_numbers(rows: pd.DataFrame, train: pd.DataFrame) -> pd.DataFrame:
    """An indicator for each category, and the training rows' median in each gap."""
    columns: dict[str, pd.Series] = {}
    for name, cells in rows.items():
        if cells.dtype == "category":
            common = train[name].value_counts().index[:_MOST_CATEGORIES]
            columns |= {f"{name}_{category}": (cells == category).astype(float) for category in sorted(common)}
        else:
            columns[name] = cells.fillna(np.nan_to_num(train[name].median()))
    return pd.DataFrame(columns)


def _fitted(model: Any, rows: pd.DataFrame, y: Array, seed: int) -> Any:
    """A fresh copy, with the seed wherever the user has left the randomness open."""
    from sklearn.base import clone

    copy = clone(model)
    unseeded = [key for key, value in copy.get_params().items() if key.endswith("random_state") and value is None]
    return copy.set_params(**dict.fromkeys(unseeded, seed)).fit(rows, y.astype(float))


def _predicted(model: Any, prepare: Prepare, features: Features, train: Array, X: Array) -> Array:
    scores = np.ravel(model.predict(prepare(features.frame(X), features.frame(features.X[train]))))
    if len(scores) != len(X) or not np.isfinite(scores).all():
        raise ValueError("it does not predict one finite number for each row")
    return scores


def _out_of_fold(model: Any, prepare: Prepare, features: Features, y: Array, folds: Array, seed: int) -> OutOfFold:
    result, count = OutOfFold(None, np.empty(len(y)), []), int(folds.max()) + 1
    for fold in progress(range(count), f"Training {type(model).__name__}", count, "folds"):
        train = folds != fold
        rows = features.frame(features.X[train])
        fitted = _fitted(model, prepare(rows, rows), y[train], seed)
        result.models.append(partial(_predicted, fitted, prepare, features, train))
        result.scores[~train] = result.models[-1](features.X[~train])
        if features.test_X is not None and not fold:  # it may have gaps where the training rows have none
            result.models[-1](features.test_X)
    return result


def out_of_fold(model: Any, features: Features, y: Array, folds: Array, seed: int) -> OutOfFold:
    """The model gets the columns as the table has them, or else text as categories, or else nothing but numbers."""
    ways: list[Prepare] = (
        [partial(_as_in_table, features), _as_categories] if features.categorical else [_as_categories]
    )
    faults = []
    for prepare in (*ways, _as_numbers):
        try:
            result = _out_of_fold(model, prepare, features, y, folds, seed)
        except (TypeError, ValueError) as error:
            faults.append(error)
            continue
        if prepare is _as_numbers:
            note(f"{type(model).__name__} takes only numbers, so text is one-hot encoded and gaps get the median.")
        return result
    said = " ".join(str(faults[-1]).splitlines()[0].split()).rstrip(".")
    raise InputError(f"{type(model).__name__} cannot be trained on this table: {said}.") from faults[0]
