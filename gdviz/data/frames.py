"""Tables held in Python, as pandas DataFrames: other libraries' frames, arrays, tensors and pairs (X, y)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gdviz.errors import InputError


def _native(data: Any) -> Any:
    """A polars or Arrow table or column as pandas's, a PyTorch tensor as an array, and anything else as it is."""
    if hasattr(type(data), "detach"):
        return np.asarray(data.detach().cpu().numpy())
    if isinstance(data, pd.DataFrame | pd.Series | np.ndarray | Mapping):
        return data
    import narwhals

    wrapped = narwhals.from_native(data, allow_series=True, pass_through=True)
    if isinstance(wrapped, narwhals.LazyFrame):
        wrapped = wrapped.collect()
    return wrapped.to_pandas() if hasattr(wrapped, "to_pandas") else data


def _features(X: Any) -> pd.DataFrame:
    """Rows of features; those with no names are called x1, x2, …"""
    if isinstance(X, pd.DataFrame | pd.Series) or (isinstance(X, np.ndarray) and X.dtype.names):
        return pd.DataFrame(X).reset_index(drop=True).rename(columns=str)
    return pd.DataFrame(np.asarray(X)).rename(columns=lambda i: f"x{i + 1}")


def _from_pair(X: Any, y: Any) -> tuple[pd.DataFrame, str]:
    try:
        frame, y = _features(_native(X)), _native(y)
        labels = pd.Series(y if isinstance(y, pd.Series | pd.Categorical) else np.squeeze(y)).reset_index(drop=True)
    except (TypeError, ValueError):
        raise InputError("In (X, y), X must be rows by features and y must hold one label a row.") from None
    if len(labels) != len(frame):
        raise InputError(f"The pair has {len(frame):,} rows but {len(labels):,} labels. Give one label a row.")
    label = str(labels.name or "y")
    while label in frame:
        label += "'"
    return frame.assign(**{label: labels}), label


def _from_bunch(bunch: Mapping[str, Any]) -> tuple[pd.DataFrame, str]:
    """What scikit-learn's `load_wine()` and its like return, with the names of its features and classes."""
    frame, label = _from_pair(bunch["data"], bunch["target"])
    features, classes = bunch.get("feature_names", ()), bunch.get("target_names", ())
    if len(classes) > 1 and frame[label].isin(range(len(classes))).all():
        frame[label] = pd.Categorical.from_codes(frame[label].astype(int), classes, ordered=True)
    if len(features) == frame.shape[1] - 1:
        label = "target" if "target" not in list(features) else label
        frame.columns = pd.Index([*features, label])
    return frame, label


def frame_of(data: Any) -> tuple[pd.DataFrame, str | None]:
    """The table, and the name of its label if it comes with one."""
    if isinstance(data, tuple | list) and len(data) == 2:
        return _from_pair(*data)
    if isinstance(data, Mapping) and "target" in data and getattr(data.get("data"), "ndim", None) == 2:
        return _from_bunch(data)
    native = _native(data)
    if isinstance(native, pd.DataFrame):
        return native, None
    if isinstance(native, Mapping):
        try:
            return pd.DataFrame({name: _native(column) for name, column in native.items()}), None
        except ValueError:
            raise InputError("A table given as a dict needs columns of the same length, one for each name.") from None
    if isinstance(native, np.ndarray | pd.Series) and native.ndim in (1, 2):
        return _features(native), None
    raise InputError(f"A table must be a name, a path, a DataFrame or a pair (X, y), not a {type(data).__name__}.")
