"""Asking someone else's model about the rows of a data set, in the names, order and precision that it expects."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gdviz.arrays import Array
from gdviz.data.columns import Labels
from gdviz.data.dataset import Dataset
from gdviz.data.table import Table
from gdviz.errors import InputError, described, quoted
from gdviz.modules import in_eval_mode, is_torch_module

WAY_OUT = "Name what the model was trained on with features= and classes=."
_SUM_TOLERANCE = 0.02  # half precision is this loose over many classes


def array_of(value: Any) -> Array:
    """A copy, of a tensor too, since the user's loop may go on to change the original."""
    return np.array(value.detach().cpu().double().numpy() if hasattr(value, "detach") else value, dtype=float)


def feature_names(model: object, table: Table) -> tuple[str, ...] | None:
    """The table's columns that the model names, in its order. None if it names none of them, as with Column_0."""
    names = [str(name) for name in getattr(model, "feature_names_in_", ())]
    return tuple(table.column(name).name for name in names) if any(map(table.find, names)) else None


def is_regressor(model: object) -> bool:
    """Whether it says so, as scikit-learn's models and their like do."""
    tags = None if isinstance(model, type) else getattr(model, "__sklearn_tags__", None)
    return tags is not None and tags().estimator_type == "regressor"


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
    X = X[:, [features.index(name) for name in names]] if names else X.copy()
    X = X.astype(np.float32) if _is_single_precision(model, dataset) else X
    return pd.DataFrame(X, columns=model.feature_names_in_) if hasattr(model, "feature_names_in_") else X


def method_of(model: object, dataset: Dataset) -> str | None:
    """The name of the method by which a model is asked; `__call__` for a function or a PyTorch module."""
    if isinstance(model, type):
        return None
    methods = ["predict"] if dataset.is_continuous else ["predict_proba", "decision_function", "predict"]
    if is_torch_module(model):
        methods = methods[:1]
    elif len(dataset.classes) > 2 and getattr(model, "decision_function_shape", "") == "ovo":  # it scores pairs
        methods.remove("decision_function")
    return next((name for name in (*methods, "__call__") if callable(getattr(model, name, None))), None)


def _asked(model: object, method: str, X: Array, dataset: Dataset) -> Any:
    rows = _as_input(model, X, dataset)
    try:
        with in_eval_mode(model):
            return getattr(model, method)(rows)
    except Exception as fault:
        who = "The function" if method == "__call__" else f"{type(model).__name__}.{method}"
        raise InputError(f"{who} must take an array of shape {X.shape}, and it fails with {quoted(fault)}.") from fault


def _by_output(answer: Any, rows: int, dataset: Dataset) -> Array:
    """An answer as (outputs, rows) numbers."""
    count = len(dataset.classes)
    try:
        found = array_of(answer)
    except (TypeError, ValueError):
        found = np.array(np.nan)
    if found.shape[:1] != (rows,) or (not count and found.size != rows):
        wanted = "scores" if count else "one number"
        raise InputError(f"The model must give {wanted} for each of {rows:,} rows, not {described(answer)}.")
    found = found.reshape(rows, -1).T
    if count and max(2, len(found)) != count:
        raise InputError(f"The model predicts {max(2, len(found))} classes, but the data has {count}. {WAY_OUT}")
    return found


def _are_probabilities(found: Array) -> bool:
    finite = found[:, np.isfinite(found).all(axis=0)]  # a model that is not finite has diverged, which is no fault
    is_within = not ((finite < -1e-6) | (finite > 1 + 1e-6)).any()
    return is_within and (len(found) == 1 or not (np.abs(finite.sum(axis=0) - 1) > _SUM_TOLERANCE).any())


def _predicted_classes(model: object, answer: Any, dataset: Dataset) -> Array | None:
    """Each row's position among the classes, if `predict` has answered with classes."""
    labels = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
    if labels.size != len(labels) or (labels.dtype.kind == "f" and not hasattr(model, "classes_")):
        return None
    names, codes = np.unique(labels.ravel(), return_inverse=True)
    known = Labels(list(dataset.classes), codes)
    positions = [known.position(name) for name in names.tolist()]
    if None not in positions:
        return np.array(positions)[codes]
    if labels.dtype.kind in "iub" and 0 <= labels.min() <= labels.max() < len(dataset.classes):
        return labels.ravel().astype(int)
    raise InputError(f"The model predicts {quoted(names[positions.index(None)])}, which is no class here. {WAY_OUT}")


class Answer(NamedTuple):
    """(classes, rows) scores, or one row of numbers."""

    scores: Array
    kind: str  # numbers; logits; scores, which tell no probability; or classes, where a 1 marks each row's class
    if_probabilities: Array | None = None  # the logits, where one output from 0 to 1 could be either


def answer_of(model: object, method: str, X: Array, dataset: Dataset) -> Answer:
    """What the model makes of rows of the data set's features."""
    if is_regressor(model) and not dataset.is_continuous:
        raise InputError(f'{type(model).__name__} predicts numbers, and the label is classes. Pass loss="squared".')
    answer = _asked(model, method, X, dataset)
    if dataset.is_continuous:
        return Answer(_by_output(answer, len(X), dataset), "numbers")
    if method == "predict" and (classes := _predicted_classes(model, answer, dataset)) is not None:
        return Answer(np.eye(len(dataset.classes))[:, classes], "classes")
    found, order = _by_output(answer, len(X), dataset), class_order(model, dataset) or slice(None)
    as_scores = (np.concatenate([0 * found, found]) if len(found) == 1 else found)[order]
    if method == "decision_function":
        return Answer(as_scores, "scores")
    if _are_probabilities(found):
        logits = np.log(np.maximum(np.concatenate([1 - found, found]) if len(found) == 1 else found, 1e-300))[order]
        could_be_logits = method == "__call__" and len(found) == 1
        return Answer(as_scores, "logits", logits) if could_be_logits else Answer(logits, "logits")
    if method == "predict_proba":
        raise InputError(
            "predict_proba must give probabilities, from 0 to 1 and summing to 1 in each row, but these look like"
            " logits or other scores. Pass them through a softmax, or a sigmoid for a single output."
        )
    return Answer(as_scores, "logits")
