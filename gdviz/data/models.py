"""Asking someone else's model about the rows of a data set, in the names, order and precision that it expects."""

from typing import Any

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.columns import Labels
from gdviz.data.dataset import Dataset
from gdviz.data.table import Table
from gdviz.errors import InputError

WAY_OUT = "Name what the model was trained on with features= and classes=."
_SUM_TOLERANCE = 0.02  # half precision is this loose over many classes


def array_of(value: Any) -> Array:
    """A copy, of a tensor too, since the user's loop may go on to change the original."""
    return np.array(value.detach().cpu().double() if hasattr(value, "detach") else value, dtype=float)


def feature_names(model: object, table: Table) -> tuple[str, ...] | None:
    """The table's columns that the model names, in its order. None if it names none of them, as with Column_0."""
    names = [str(name) for name in getattr(model, "feature_names_in_", ())]
    return tuple(table.column(name).name for name in names) if any(map(table.find, names)) else None


def class_order(model: object, dataset: Dataset) -> list[int] | None:
    """Which of the model's outputs belongs to each class of the data, if it names them all."""
    theirs = Labels(np.asarray(getattr(model, "classes_", [])).tolist(), np.empty(0, dtype=int))
    order = [at for name in dataset.classes if (at := theirs.position(name)) is not None]
    return order if len(order) == len(dataset.classes) else None


def _is_single_precision(model: object, dataset: Dataset) -> bool:
    """By the parameters of a network that the model is or holds; failing that, by its arrays or by the data."""
    parts = [model, *getattr(model, "__dict__", {}).values()]
    for part in parts:
        if callable(parameters := getattr(part, "parameters", None)) and (found := list(parameters())):
            return str(found[0].dtype).endswith("float32")
    kinds = {str(getattr(part, "dtype", "")).rpartition(".")[2] for part in parts}
    if kinds & {"float32", "float64"}:
        return "float32" in kinds
    return all(dataset.table.columns[name].cells.dtype == np.float32 for name in dataset.features)


def _as_input(model: Any, X: Array, dataset: Dataset) -> Array | pd.DataFrame:
    features, names = list(dataset.features), feature_names(model, dataset.table)
    if getattr(model, "n_features_in_", len(features)) != len(features):
        raise InputError(
            f"The model takes {model.n_features_in_} features, but the data has {len(features)}. {WAY_OUT}"
        )
    if names and set(names) != set(features):
        raise InputError(f"The model was trained on other columns than those in features=. {WAY_OUT}")
    X = X[:, [features.index(name) for name in names]] if names else X
    X = X.astype(np.float32) if _is_single_precision(model, dataset) else X
    return pd.DataFrame(X, columns=model.feature_names_in_) if hasattr(model, "feature_names_in_") else X


def probabilities(model: Any, X: Array, dataset: Dataset) -> Array:
    """The model's (classes, rows) probabilities for rows of the data set's features."""
    given = array_of(model.predict_proba(_as_input(model, X, dataset))).reshape(len(X), -1).T
    found = np.concatenate([1 - given, given]) if len(given) == 1 else given
    if len(found) != len(dataset.classes):
        raise InputError(f"The model predicts {len(found)} classes, but the data has {len(dataset.classes)}. {WAY_OUT}")
    finite = found[:, np.isfinite(found).all(axis=0)]  # a model that is not finite has diverged, which is no fault
    if (finite < -1e-6).any() or (np.abs(finite.sum(axis=0) - 1) > _SUM_TOLERANCE).any():
        raise InputError(
            "predict_proba must give probabilities, from 0 to 1 and summing to 1 in each row, but these look like"
            " logits or other scores. Pass them through a softmax, or a sigmoid for a single output."
        )
    return found[class_order(model, dataset) or slice(None)]


def predictions(model: Any, X: Array, dataset: Dataset) -> Array:
    """The model's number for each row of the data set's features, as one row of scores."""
    found = array_of(model.predict(_as_input(model, X, dataset)))
    if found.size != len(X):
        raise InputError(f"predict must give one number for each row, not an array of shape {found.shape}.")
    return found.reshape(1, -1)
