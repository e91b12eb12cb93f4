"""An optimizer's update rule."""

import re
from collections.abc import Sequence
from functools import partial

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.errors import InputError, quoted
from gdviz.options.settings import Look
from gdviz.scene.slots import Slot, Span, first_that_fits, tiles
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import Experiment
from gdviz.solver.naming import caption_of
from gdviz.solver.optimizers.plain import Plain
from gdviz.solver.runs import DataRun, Run

_LINE = 31


def _differ(experiment: Experiment[Run]) -> bool:
    return len({spec.rule for spec in experiment.specs}) > 1


def rule_lines(experiment: Experiment[Run], which: int = 0) -> list[str]:
    """Lines of mathtext: a run's rule and, before that of plain descent, the gradient's own formula."""
    run, specs = (
        experiment.runs[which],
        experiment.specs[which : which + 1] if _differ(experiment) else experiment.specs,
    )
    lines = list(specs[0].rule) if specs else []
    problem = run.problem if isinstance(run, DataRun) else None
    if problem and problem.model.is_linear and specs and isinstance(specs[0].optimizer, Plain):
        loss, l2 = problem.objective.loss, problem.objective.l2
        if loss.row_rule and not l2 and all(spec.batch(experiment.rows) == 1 for spec in specs):
            return list(loss.row_rule)
        if loss.gradient_rule:
            penalty = r" + \lambda w" if l2 else ""
            lines.insert(0, f"$g = {loss.gradient_rule}{penalty}$")
    return lines


def _draw(page: Page, heading: str, lines: Sequence[str], box: Box) -> None:
    details = [page.say("g: the gradient of the loss"), page.say("g: gradient")]
    has_gradient = any(re.search(r"(?<![a-z])g(?![a-z])", line) for line in lines)
    box = page.caption(box, heading, *(details if has_gradient else []))
    style = page.body._replace(colour=page.theme.ink, size=19)
    try:
        widest = max(page.width(line, style, math=line.count("$") > 1) for line in lines)
    except ValueError:
        raise InputError(f"The optimizer's rule is not valid mathtext: {quoted(lines)}.") from None
    style = style._replace(size=min(style.size, int(style.size * (box.width - 4) / widest)))
    for i, line in enumerate(lines):
        page.text(box.left, box.top + _LINE * i + 10, line, style, parse_math=True)


def _slot(page: Page, heading: str, lines: Sequence[str]) -> Slot:
    height = 24 + _LINE * len(lines)
    return Slot(partial(_draw, page, heading, lines), Span(240, 3, 420), Span(height, most=height))


def slot(page: Page, experiment: Experiment[Run], timeline: Timeline, settings: Look) -> Slot:
    """Where the runs' rules differ, each is headed by its optimizer."""
    if not any(spec.rule for spec in experiment.specs):
        raise InputError("This scene's optimizer has no rule to show. Take rule out of --panels.")
    if not _differ(experiment):
        return _slot(page, page.say("Update rule"), rule_lines(experiment))
    firsts = {spec.rule: which for which, spec in reversed(list(enumerate(experiment.specs))) if spec.rule}
    slots = [
        _slot(page, caption_of(experiment.specs[which], page.say), rule_lines(experiment, which))
        for which in sorted(firsts.values())
    ]
    return first_that_fits(*(tiles(slots, columns) for columns in (1, 2, 3)))
