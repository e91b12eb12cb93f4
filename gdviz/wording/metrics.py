"""What pictures call each metric, and how they write it. One that is not listed goes by its own name."""

from collections.abc import Callable, Iterable

from gdviz.wording.numbers import percent, significant
from gdviz.wording.words import Words

_METRICS: dict[str, tuple[str, Callable[[float], str]]] = {
    "error": ("mean |y−p|", significant),
    "accuracy": ("accuracy", percent),
    "test_accuracy": ("held out", percent),
}


def metric_texts(name: str, values: Iterable[float], say: Words) -> tuple[str, list[str]]:
    caption, written = _METRICS.get(name, (name, significant))
    return say(caption), list(map(written, values))
