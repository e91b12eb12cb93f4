"""What runs and their settings are called."""

from collections import Counter
from collections.abc import Sequence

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
    return {key: f"{key}={brief(value)}" for key, value in vars(spec.optimizer).items()} if spec.built_in else {}


def captions(specs: Sequence[OptimizerSpec], rows: int, say: Words) -> list[str]:
    """Names that tell the runs apart.

    Runs of one optimizer add the settings in which they differ, and any other adds the own settings that it was given.
    """

    def settings(spec: OptimizerSpec) -> dict[str, str]:
        return {"lr": tight(rate_phrase(spec, say)), "batch": batch_phrase(spec, rows, say)} | own_phrases(spec)

    names = []
    for spec in specs:
        namesakes = [settings(other) for other in specs if other.caption == spec.caption]
        differing = [text for key, text in settings(spec).items() if any(o.get(key) != text for o in namesakes)]
        if len(namesakes) == 1 < len(specs):
            differing = [text for key, text in own_phrases(spec).items() if key in spec.keys]
        sweep = len(namesakes) == len(specs) and differing  # the title then names the optimizer
        names.append(
            " ".join(differing if sweep else [say(spec.caption) if spec.built_in else spec.caption, *differing])
        )
    counts = Counter(names)
    return [f"{name} #{names[: i + 1].count(name)}" if counts[name] > 1 else name for i, name in enumerate(names)]
