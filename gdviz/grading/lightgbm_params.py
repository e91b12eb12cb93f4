"""The user's settings for LightGBM, checked before any training."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from gdviz.errors import InputError, quoted, suggestion
from gdviz.options import checks
from gdviz.options.settings import checked

Params = dict[str, Any]

_MOST_ROUNDS = 1_000_000
# Columns reach LightGBM in gdviz's own order, so a list with an entry for each would go to the wrong ones.
_FOR_EACH_COLUMN = {
    *("categorical_feature", "monotone_constraints", "interaction_constraints", "feature_contri"),
    *("max_bin_by_feature", "cegb_penalty_feature_lazy", "cegb_penalty_feature_coupled"),
}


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


@contextmanager
def _unheard() -> Iterator[None]:
    """LightGBM writes each error to the process's standard error before it raises it."""
    kept = os.dup(2)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def _try_out(params: Params) -> None:
    """One round on a few rows lets LightGBM judge the values."""
    lightgbm, X = require_lightgbm(), np.arange(40.0).reshape(20, 2)
    trial = {"verbosity": -1} | params | {"num_iterations": 1, "early_stopping_round": 0}
    try:
        with _unheard():
            rows = lightgbm.Dataset(X, np.arange(20) % 2, params=trial)
            scores = lightgbm.train(trial, rows, valid_sets=[rows]).best_score
    except (lightgbm.basic.LightGBMError, TypeError, ValueError) as error:
        said = " ".join(str(error).partition(" at /")[0].split())
        raise InputError(f"LightGBM refuses a --param: {said.rstrip('.')}. Change or remove it.") from None
    if "metric" in params and not scores:
        name = quoted(params["metric"])
        raise InputError(f"LightGBM has no metric {name} to stop early by. For that of the thresholds, give --metric.")


def checked_params(pairs: Iterable[tuple[str, Any]]) -> Params:
    """Under their main names, which LightGBM would otherwise prefer to the user's aliases."""
    aliases = require_lightgbm().basic._ConfigAliases._get_all_param_aliases()  # there is no public list
    main_names = {alias: name for name, others in aliases.items() for alias in (name, *others)}
    params: Params = {}
    for key, value in pairs:
        if (name := main_names.get(key.lower().replace("-", "_"))) is None:
            close = suggestion(key, main_names)
            hint = close if close.endswith("?") else "Its manual lists them under Parameters."
            raise InputError(f"LightGBM has no setting {quoted(key)}. {hint}")
        if name in params:
            raise InputError(f"LightGBM's {name} is set twice, perhaps under another name. Keep one.")
        if name in _FOR_EACH_COLUMN:
            raise InputError(
                f"{key} goes by the columns' positions. Give it to a model of your own, as model= in Python."
            )
        if name == "num_class" or (name == "objective" and str(value).lower().startswith(("multi", "softmax", "ova"))):
            raise InputError(
                f"Thresholds need one score for each row, which {key}={value} does not give. Leave it out."
            )
        if name in ("num_iterations", "early_stopping_round"):
            value = checked(key, checks.whole(1, _MOST_ROUNDS), value)
        params[name] = value
    if params:
        _try_out(params)
    return params
