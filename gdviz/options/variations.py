"""What `--vary NAME=A,B,C` names. The values stay text until the setting that they belong to checks them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gdviz.options.checks import several

_SYNONYMS = {"standardise": "standardize", "learning_rate": "lr", "batch_size": "batch"}


@dataclass(frozen=True)
class Variation:
    name: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}={','.join(self.values)}"


def _as_text(value: Any) -> str:
    if str(value) in ("True", "False"):
        return "yes" if str(value) == "True" else "no"
    return "x".join(map(str, several(value))).strip()


def _variation(name: object, values: object) -> Variation:
    name = str(name).strip().lower().replace("-", "_")
    texts = tuple(map(_as_text, values.replace("、", ",").split(",") if isinstance(values, str) else several(values)))
    if len(texts) < 2 or not all(texts):
        raise ValueError("a setting with two or more values, written like degree=1,3,9")
    return Variation(_SYNONYMS.get(name, name), texts)


def variations(value: str | Iterable[str] | Mapping[str, Iterable[object]]) -> tuple[Variation, ...]:
    pairs = value.items() if isinstance(value, Mapping) else (str(one).partition("=")[::2] for one in several(value))
    found = tuple(_variation(*pair) for pair in pairs)
    if len({one.name for one in found}) < len(found):
        raise ValueError("given once for each setting")
    return found
