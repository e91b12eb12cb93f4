"""How the runs of an experiment are told apart in every panel."""

from gdviz.draw.legend import Entry, Legend
from gdviz.draw.page import Page
from gdviz.draw.points import solid
from gdviz.options import limits
from gdviz.scene.slots import Slot, Span
from gdviz.solver.experiment import Experiment
from gdviz.solver.naming import batch_phrase, rate_phrase, tight
from gdviz.solver.optimizers.presets import PRESETS
from gdviz.solver.runs import Run
from gdviz.wording.words import Words

GHOST_TINT = 0.3  # of a run's colour, for the run that it has replaced


def run_looks(page: Page, experiment: Experiment[Run]) -> list[tuple[str, str]]:
    """Each run's colour and marker. Where no optimizer has two runs, each keeps its own unless that is taken."""
    count, names = len(experiment.runs), [spec.name.lower() for spec in experiment.specs]
    if count == 1:
        return [(page.theme.accent, "o")]
    places: dict[int, int] = {}
    for which, name in enumerate(names if len(set(names)) == count else ()):
        if name in PRESETS and PRESETS[name].look not in places.values():
            places[which] = PRESETS[name].look
    free = (place for place in range(limits.RUNS) if place not in places.values())
    return [page.theme.run_look(places[which] if which in places else next(free)) for which in range(count)]


def run_entries(page: Page, experiment: Experiment[Run], names: list[str] | None = None) -> list[Entry]:
    named = zip(names or experiment.names(page.say), run_looks(page, experiment))
    return [Entry(name, solid(colour, shape, 12), colour) for name, (colour, shape) in named]


def diverged_phrases(run: Run, say: Words) -> list[str]:
    """Wordings, longest first."""
    return [say("diverged at step {n}", n=run.diverged_at), say("diverged: {n}", n=run.diverged_at), say("diverged")]


def run_key(page: Page, experiment: Experiment[Run]) -> Slot:
    """Each run with its learning rate, its batch where those differ, and its fate if it diverged."""
    say, room, names = page.say, page.content, []
    batches = [batch_phrase(spec, experiment.rows, say) for spec in experiment.specs]
    for name, run, spec, batch in zip(experiment.names(say), experiment.runs, experiment.specs, batches):
        parts = [tight(rate_phrase(spec, say)), batch if len(set(batches)) > 1 else ""]
        parts += diverged_phrases(run, say)[:1] if run.diverged_at is not None else []
        names.append(f"{name} {', '.join(part for part in parts if part not in name)}".strip())
    legend = Legend(page, run_entries(page, experiment, names), room.width, 4 if room.height > 400 else 2)
    legend = legend if legend.whole else Legend(page, run_entries(page, experiment), room.width, 3)
    return Slot(legend.draw, Span(0, 1), Span(legend.height))
