"""How the runs of a race are shown against one another."""

from collections.abc import Sequence
from typing import Any

from gdviz.arrays import Array
from gdviz.draw import points
from gdviz.draw.curves import Curve
from gdviz.draw.legend import Entry
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED
from gdviz.layouts.race import Race
from gdviz.solver.projection import View
from gdviz.solver.runs import Classifier, Run
from gdviz.wording.numbers import percent, significant
from gdviz.wording.words import Words


def run_entries(page: Page, names: Sequence[str]) -> list[Entry]:
    looks = map(page.theme.run_look, range(len(names)))
    return [Entry(name, points.solid(colour, shape, 12), colour) for name, (colour, shape) in zip(names, looks)]


def race_curves(page: Page, race: Race[Any], names: Sequence[str], room: float) -> list[Curve]:
    """A named loss curve for each run, and a dashed one for its held-out rows."""
    curves = []
    names = page.fit_all(names, page.small._replace(bold=True), room)
    for which, (run, at, name) in enumerate(zip(race.runs, race.at, names)):
        colour, shape = page.theme.run_look(which)
        style = page.coloured(colour, bold=True)
        curves.append(Curve(*race.curve(which, run.losses), colour, shape, [name] * len(at), style))
        if getattr(run, "test_losses", None) is not None:
            curves.append(Curve(*race.curve(which, run.test_losses), colour, "", dashes=DASHED))
    return curves


def loss_details(say: Words, view: View | None, l2: float = 0.0) -> list[str]:
    """Wordings for the loss panel's heading, longest first."""
    if view is None:
        return []
    name = say("cross-entropy") + " + L2" * bool(l2)
    return [f"{name}, {say('dashed: held out')}", say("dashed: held out")] if view.dataset.test else [name]


def accuracies(run: Classifier, at: Array, say: Words) -> tuple[str, list[str]]:
    """The accuracy that runs are compared by, at some kept steps, and its name: held out, if any rows are."""
    held_out = run.view.dataset.test is not None
    return say("held out") if held_out else say("accuracy"), list(map(percent, run.metrics(at, held_out).accuracy))


def race_alt(race: Race[Any], names: Sequence[str], title: str, say: Words) -> str:
    held_out = "test_loss" in race.runs[0].outcome()

    def end(run: Run) -> str:
        if run.diverged_at is not None:
            return say("diverged")
        if held_out:
            return f"{significant(run.outcome()['test_loss'])} ({percent(run.outcome()['test_accuracy'])})"
        return significant(run.outcome()["loss"])

    ends = ", ".join(f"{name} {end(run)}" for run, name in zip(race.runs, names))
    if held_out:
        return say("{title}. Final loss and accuracy on held-out rows: {ends}.", title=title, ends=ends)
    return say("{title}. Final loss: {ends}.", title=title, ends=ends)
