"""An optimizer's update rule."""

from collections.abc import Sequence
from functools import partial

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.errors import InputError, quoted
from gdviz.options.settings import Look
from gdviz.scene.slots import Slot, Span
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import Experiment
from gdviz.solver.optimizers.plain import Plain
from gdviz.solver.runs import LinearRun, Run

_LINE = 31


def rule_lines(experiment: Experiment[Run]) -> list[str]:
    """Lines of mathtext: the first run's rule and, before that of plain descent, the gradient's own formula."""
    run, specs = experiment.runs[0], experiment.specs
    lines = list(specs[0].rule) if specs else []
    if isinstance(run, LinearRun) and run.loss.gradient_rule and specs and isinstance(specs[0].optimizer, Plain):
        penalty = r" + \lambda w" if run.problem.objective.l2 else ""
        lines.insert(0, f"$g = {run.loss.gradient_rule}{penalty}$")
    return lines


def _draw(page: Page, lines: Sequence[str], box: Box) -> None:
    box = page.caption(box, page.say("Update rule"), page.say("g: the gradient of the loss"), page.say("g: gradient"))
    style = page.body._replace(colour=page.theme.ink, size=19)
    try:
        widest = max(page.width(line, style, math=line.count("$") > 1) for line in lines)
    except ValueError:
        raise InputError(f"The optimizer's rule is not valid mathtext: {quoted(lines)}.") from None
    style = style._replace(size=min(style.size, int(style.size * (box.width - 4) / widest)))
    for i, line in enumerate(lines):
        page.text(box.left, box.top + _LINE * i + 10, line, style, parse_math=True)


def slot(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Look) -> Slot:
    if not (lines := rule_lines(experiment)):
        raise InputError("This scene's optimizer has no rule to show. Take rule out of --panels.")
    if len({spec.rule for spec in experiment.specs}) > 1:
        raise InputError("The rule panel is for runs that share one update rule. Take rule out of --panels.")
    height = 24 + _LINE * len(lines)
    return Slot(partial(_draw, page, lines), Span(240, 3, 420), Span(height, most=height))
