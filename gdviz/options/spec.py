"""The `name:key=value,…` notation of optimizers and searches."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from gdviz.errors import InputError, listing, quoted, suggestion
from gdviz.options.checks import Check
from gdviz.options.settings import checked


def name_in(spec: str, known: Collection[str], what: str) -> str:
    name = spec.partition(":")[0].strip().lower()
    if name not in known:
        way_out = (
            f"Give each {what} separately, repeating its flag."
            if "," in name
            else f"Choose from {listing(known, most=20)}."
        )
        raise InputError(f"There is no {what} {quoted(name)}. {way_out}")
    return name


def keys_in(spec: str, known: Mapping[str, Check]) -> dict[str, Any]:
    name, _, rest = spec.partition(":")
    values = {}
    for pair in filter(str.strip, re.split("[,:]", rest)):
        key, _, value = (part.strip() for part in pair.partition("="))
        if (key := key.lower()) not in known:
            valid = f"It takes {listing(known)}, each as key=value." if known else "It takes none."
            close = suggestion(key, known)
            hint = f" {close}" if close.endswith("?") else ""
            raise InputError(f"{name} has no setting {quoted(key)}. {valid}{hint}")
        values[key] = checked(f"{name}'s {key}", known[key], value)
    return values


def spelled(name: str, keys: Mapping[str, Any]) -> str:
    """The notation that `name_in` and `keys_in` read."""
    pairs = ",".join(
        f"{key}={value:.12g}" if isinstance(value, float) else f"{key}={value}" for key, value in keys.items()
    )
    return f"{name}:{pairs}" if pairs else name
