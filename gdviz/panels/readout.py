"""The numbers of this step: a card for a model that is alone, or a table of runs."""

import numpy as np

from gdviz.arrays import Array
from gdviz.data.naming import without_unit
from gdviz.draw.card import Card, Equation
from gdviz.draw.legend import class_entries
from gdviz.draw.page import Page
from gdviz.options.settings import Look
from gdviz.panels.data.plot import axis_names
from gdviz.panels.run_marks import run_entries
from gdviz.scene.slots import Slot, Span, first_that_fits
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import Experiment, FunctionExperiment
from gdviz.solver.runs import DataRun, Run
from gdviz.wording.metrics import metric_texts
from gdviz.wording.numbers import MINUS, NOTHING, fixed, significant

_MOST_WEIGHED_CLASSES = 6
_NAME_WIDTHS = (110, 56)  # the pixels that the names of a card's rows would like, and the fewest that will do
_WIDEST = 420
_MOST_DIGITS = 9


def _card_with_weights(page: Page, run: DataRun, at: Array, values: dict[str, list[str]]) -> Card:
    weights = np.array([run.weights(index) for index in at])
    headings = {2: ["w", "b"], 3: ["w₁", "w₂", "b"]}.get(weights.shape[2])
    if headings is None or (run.plane.width == 1 and weights.shape[2] > 2):
        headings = ["‖w‖", "b"]
        weights = np.stack([np.hypot.reduce(weights[..., :-1], axis=2), weights[..., -1]], axis=2)
    cells = [[list(map(significant, column)) for column in row] for row in weights.transpose(1, 2, 0).tolist()]
    entries = class_entries(page, run.plane.dataset.class_names(page.say))
    return Card(page, values, headings, list(zip(entries[-len(cells) :], cells)))


@np.errstate(all="ignore")
def _digits_needed(run: DataRun, weights: Array) -> list[int]:
    """For each weight, enough that rounding it moves the fit by under half a percent of the label's range."""
    X, y = run.plane.train.X, run.plane.train.y
    sizes = np.abs(X).max(axis=0)
    sizes = np.append(sizes if len(sizes) > 1 else sizes ** np.arange(1, len(weights)), 1)
    digits = np.floor(np.log10(np.abs(weights))) + 1 + np.ceil(np.log10(100 * sizes / np.ptp(y)))
    return np.nan_to_num(digits).clip(3, 3 if run.diverged_at else _MOST_DIGITS).astype(int).tolist()


def _equations(page: Page, run: DataRun, at: Array) -> list[Equation]:
    """A fit of one or two terms in the data's own units: a line in the columns' names if they are short, then in x."""
    if (start := run.weights(0)) is None or start.size > 3:
        return [()]
    weights = np.array([np.ravel(run.weights(index)) for index in at])  # type: ignore[arg-type]
    first, *others = (
        [significant(value, digits) for value in column]
        for column, digits in zip(weights.T, _digits_needed(run, weights[-1]))
    )
    numbers = [first, *([f"{MINUS} {n[1:]}" if n[0] == MINUS else f"+ {n}" for n in one] for one in others)]
    in_symbols = list(zip(["ŷ =", "x₁", "x₂"] if run.plane.width == 2 else ["ŷ =", "x", "x²"], numbers))
    feature, label = map(without_unit, axis_names(run.plane, page.say))
    in_names = list(zip([f"{label} =", f"× {feature}"], numbers))
    is_plainer = len(others) == 1 and label != feature and (label, feature) != ("y", "x")
    return [in_names, in_symbols] if is_plainer and Card(page, equation=in_names).width(0) <= _WIDEST else [in_symbols]


def _cards_of_fit(page: Page, run: DataRun, at: Array, values: dict[str, list[str]]) -> list[Card]:
    """With the equation and the best R² that the model can reach, and smaller cards without."""
    values = {name: texts for name, texts in values.items() if name != page.say("step")}
    best = {}
    if run.problem and (minimum := (objective := run.problem.on_sample).minimum) and not objective.l2:
        name, texts = metric_texts(
            run.loss.headline, objective.metrics(minimum.params[None])[run.loss.headline], page.say
        )
        best = {page.say("best {metric}", metric=name): texts * len(at)}
    equations = _equations(page, run, at)
    return [
        *(Card(page, values | best, equation=equation, columns=1) for equation in equations),
        Card(page, values, equation=equations[-1]),
        Card(page, values, columns=1),
        Card(page, values),
    ]


def _cards_of_one(page: Page, run: DataRun, at: Array, has_steps: bool) -> list[Card]:
    """The card with the weights, if the model has few enough, and a shorter one without."""
    say, steps = page.say, run.steps[at]
    network = run.problem.model if run.problem and not run.problem.model.is_linear else None
    values = {say("step"): [str(step) for step in steps]} if has_steps and not network else {}
    if run.history.descent and not network:
        epochs = run.history.epoch_at(steps)
        values[say("epoch")] = [fixed(epoch, 1 if epochs[-1] >= 1 else 4) for epoch in epochs]
    # Under a margin the error is the share of the rows that are wrong, which the accuracy says already.
    left_out = ("loss", "test_loss", "" if run.loss.margin is None else "error")
    metrics = {name: found for name, found in run.metrics(at).items() if name not in left_out}
    values.update(metric_texts(name, found, say, run.loss.for_numbers) for name, found in metrics.items())
    if network:
        values[say("parameters")] = [f"{network.is_trained.sum():,}"] * len(at)
        return [Card(page, values, columns=1), Card(page, values)]
    if run.loss.for_numbers:
        return _cards_of_fit(page, run, at, values)
    if run.weights(0) is None or run.plane.classes > _MOST_WEIGHED_CLASSES:
        return [Card(page, values)]
    return [_card_with_weights(page, run, at, values), Card(page, values)]


def _tables_of_runs(page: Page, experiment: Experiment[Run], timeline: Timeline) -> list[Card]:
    """A table with every column, and a narrower one with the loss alone."""
    rows = []
    for run, at in zip(experiment.runs, timeline.heads):
        metrics, lost = run.metrics(at), experiment.diverged_by(run, timeline.times)
        names = ["loss", run.headline] if isinstance(run, DataRun) else metrics
        columns = (metric_texts(name, metrics[name], page.say) for name in names)
        if isinstance(experiment, FunctionExperiment):
            headings = [*experiment.function.variables, page.say("loss")]
            columns = ((heading, texts) for heading, (_, texts) in zip(headings, columns))
        rows.append({heading: np.where(lost, NOTHING, texts).tolist() for heading, texts in columns})
    named = list(zip(run_entries(page, experiment), rows))
    return [
        Card(page, {}, headings, [(entry, [row[heading] for heading in headings]) for entry, row in named])
        for headings in (list(rows[0]), [page.say("loss")])
    ]


def _card_slot(card: Card, name_width: float) -> Slot:
    width, shows = card.width(name_width), "classes" if card.values and len(card.rows) > 1 else ""
    return Slot(card.draw, Span(width, 3, max(width, _WIDEST)), Span(card.height, most=card.height), shows)


def slot(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Look) -> Slot:
    run, *others = experiment.runs
    if isinstance(run, DataRun) and not others:
        cards = _cards_of_one(page, run, timeline.heads[0], has_steps=not experiment.readings)
    else:
        cards = _tables_of_runs(page, experiment, timeline)
    return first_that_fits(*(_card_slot(card, names) for card in cards for names in _NAME_WIDTHS))
