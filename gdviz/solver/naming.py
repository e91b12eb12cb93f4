"""What runs and their settings are called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from gdviz.solver.optimizers.spec import OptimizerSpec
from gdviz.wording.numbers import brief
from gdviz.wording.words import Words


def batch_phrase(spec: OptimizerSpec, rows: int, say: Words) -> str:
    size = spec.batch(rows)
    return "" if rows == 1 else say("all rows") if size == rows else say("batch {n}", n=size)


def rate_phrase(spec: OptimizerSpec, say: Words) -> str:
    schedules = {"constant": "", "step": say("stepped"), "cosine": say("cosine")}
    return f"η = {brief(spec.lr)} {schedules[spec.schedule]}".strip()


def tight(phrase: str) -> str:
    """As it is written in a name, or where room is short."""
    return phrase.replace(" = ", "=")


def own_phrases(spec: OptimizerSpec) -> dict[str, str]:
    """The optimizer's own settings, such as `momentum=0.9`, by key."""
    settings = vars(spec.optimizer) if spec.built_in else getattr(spec.optimizer, "keywords", {})
    return {key: f"{key}={brief(value) if isinstance(value, float) else value}" for key, value in settings.items()}


def caption_of(spec: OptimizerSpec, say: Words) -> str:
    """A name of the user's own stays as it is."""
    return say(spec.caption) if spec.built_in and "name" not in spec.keys else spec.caption


def _captions(specs: Sequence[OptimizerSpec], rows: int, say: Words) -> list[str]:
    """Runs of one optimizer add the settings in which they differ. Any other adds those that it was given."""

    def settings(spec: OptimizerSpec) -> dict[str, str]:
        return {"lr": tight(rate_phrase(spec, say)), "batch": batch_phrase(spec, rows, say)} | own_phrases(spec)

    names = []
    for spec in specs:
        namesakes = [settings(other) for other in specs if other.caption == spec.caption]
        differing = [text for key, text in settings(spec).items() if any(o.get(key) != text for o in namesakes)]
        if len(namesakes) == 1 < len(specs) and "name" not in spec.keys:
            differing = [text for key, text in own_phrases(spec).items() if key in spec.keys]
        sweep = len(namesakes) == len(specs) and differing  # the title then names the optimizer
        names.append(" ".join(differing if sweep else [caption_of(spec, say), *differing]))
    return names


def _varied_phrase(name: str, value: Any, say: Words) -> str:
    """Nothing for an optimizer's key, which its caption shows."""
    text = brief(value) if isinstance(value, float) else str(value)
    phrases = {
        "degree": say("degree {n}", n=text),
        "l2": f"L2={text}",
        "standardize": say("standardised") if value else say("raw units"),
        "hidden": say("hidden {sizes}", sizes=text.replace("x", "×")),
        "activation": text.replace("relu", "ReLU"),
        "start": say("from {start}", start=say(text)),
    }
    return phrases.get(name, "")


def run_names(specs: Sequence[OptimizerSpec], varied: Sequence[Mapping[str, Any]], rows: int, say: Words) -> list[str]:
    """Names that tell the runs apart: by their optimizers, among the runs that share the other varied settings."""
    phrases = [" ".join(filter(None, (_varied_phrase(*pair, say) for pair in one.items()))) for one in varied]
    names = list(phrases)
    for phrase in set(phrases):
        alike = [i for i, other in enumerate(phrases) if other == phrase]
        if len(alike) > 1 or not phrase:
            for i, caption in zip(alike, _captions([specs[i] for i in alike], rows, say)):
                names[i] = f"{caption} {phrase}".strip()
    counts = Counter(names)
    return [f"{name} #{names[: i + 1].count(name)}" if counts[name] > 1 else name for i, name in enumerate(names)]
