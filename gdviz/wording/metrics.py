"""What pictures call each metric, and how they write it. One that is not listed goes by its own name."""

from collections.abc import Callable, Iterable

from gdviz.wording.numbers import fixed, percent, significant
from gdviz.wording.words import Words

_METRICS: dict[str, tuple[str, Callable[[float], str]]] = {
    "error": ("mean |y−p|", significant),
    "accuracy": ("accuracy", percent),
    "pushing": ("pushing", percent),
    "test_accuracy": ("held out", percent),
    "r2": ("R²", lambda r2: fixed(r2, 3) if r2 > -10 else significant(r2)),
}
_METRICS["test_r2"] = ("held-out R²", _METRICS["r2"][1])


def metric_texts(name: str, values: Iterable[float], say: Words, for_numbers: bool = False) -> tuple[str, list[str]]:
    caption, written = _METRICS.get(name, (name, significant))
    return say("mean |y−ŷ|") if for_numbers and name == "error" else say(caption), list(map(written, values))
