"""The phrases of a subtitle for training on data."""

from gdviz.data.naming import counted
from gdviz.options.settings import Training
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.models import Model
from gdviz.wording.numbers import brief, percent
from gdviz.wording.words import Words


def network_phrase(model: Model, say: Words) -> str:
    """Such as `2 → 8 → 6 → 1, tanh`."""
    if not model.sizes:
        return say("A network of {n} parameters", n=int(model.is_trained.sum()))
    return ", ".join(filter(None, [" → ".join(map(str, model.sizes)), model.activation]))


def networks_phrase(experiment: DataExperiment, say: Words) -> str:
    first, *others = {network_phrase(problem.model, say) for problem in experiment.problems}
    return say("Neural networks") if others else first


def model_phrase(experiment: DataExperiment, say: Words) -> str:
    plane = experiment.plane
    rows = counted(plane.dataset.table, experiment.rows, say)
    if experiment.has_network:
        return f"{networks_phrase(experiment, say)} · {rows}"
    return say(experiment.runs[0].loss.model_phrase(plane.classes), rows=rows)


def data_phrases(experiment: DataExperiment, say: Words, plotted: bool = True) -> list[str]:
    """What a reader must know about the rows, and about the plot of them if there is one."""
    plane, dataset, table = experiment.plane, experiment.plane.dataset, experiment.plane.dataset.table
    phrases = []
    if dataset.sampled_from:
        phrases.append(say("a stratified sample of {n} rows", n=dataset.sampled_from))
    if plotted and plane.outside:
        phrases.append(say("{n} outside the view", n=plane.outside))
    if plotted and plane.width > 2 and plane.classes:
        share = f"{plane.share:.0%}"
        phrases.append(say("principal plane of {n} features ({share} of variance)", n=plane.width, share=share))
    if plotted and plane.width == 2 and not plane.classes and dataset.feature_names(say) != ["x1", "x2"]:
        phrases.append(", ".join(f"{x}: {name}" for x, name in zip(("x₁", "x₂"), dataset.feature_names(say))))
    if plane.train is not dataset.train:
        phrases.append(say("drawn from a sample of {n}", n=len(plane.train)))
    if not (dataset.is_continuous or table.built_in or table.label or dataset.label.lower() == "label"):
        phrases.append(say("label: {name}", name=dataset.label_name(say)))
    if dataset.test:
        phrases.append(say("{n} held out", n=len(dataset.test)))
    return phrases


def training_phrases(experiment: DataExperiment, settings: Training, say: Words) -> list[str]:
    """How training departs from the plainest case."""
    degree = experiment.objective.model.terms.degree
    phrases = {
        say("degree {n}", n=degree): degree > 1 and not experiment.varies("degree"),
        f"L2 = {brief(settings.l2)}": settings.l2 > 0 and not experiment.varies("l2"),
        say("starts away from the answer"): experiment.start == "aside",
        say("random start"): experiment.start == "random",
        say("not standardised"): not (settings.standardize or experiment.varies("standardize")),
        say("not shuffled"): not settings.shuffle,
    }
    return [phrase for phrase, applies in phrases.items() if applies]


def surface_phrase(experiment: DataExperiment, say: Words) -> str:
    """How much of the truth the loss surface shows."""
    if len(experiment.by_surface) > 1:
        return say("each on its own loss surface")
    if (share := experiment.parameter_plane.share) is not None:
        count = int(experiment.objective.model.is_trained.sum())
        return say("this plane holds {share} of the movement in {n} parameters", share=percent(share), n=count)
    standardized = experiment.objective.model.terms.standardize
    return say("exact surface, on the standardised feature") if standardized else say("exact surface")


def choice_phrase(experiment: DataExperiment, say: Words) -> str:
    """The classes or the label, and the features, for a picture whose axes do not show them."""
    classes, features = experiment.plane.dataset.class_names(say), experiment.plane.dataset.feature_names(say)
    classes = classes or [experiment.plane.dataset.label_name(say)]
    return say(
        "{classes} by {features}",
        classes=" / ".join(classes) if len(classes) <= 2 else say("{n} classes", n=len(classes)),
        features=", ".join(features) if len(features) <= 2 else say("{n} features", n=len(features)),
    )
