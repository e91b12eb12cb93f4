"""The data under several runs: a small plot for each, with shared axes."""

from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading, name_style
from gdviz.draw.legend import Legend, class_entries
from gdviz.draw.page import LINE, Page
from gdviz.panels.data.plot import axes_of, draw_run, mark_entries, shows_confidence
from gdviz.panels.run_marks import run_entries
from gdviz.panels.tiles import tile_shape, tiled
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.naming import batch_phrase, rate_phrase, tight
from gdviz.wording.metrics import metric_texts


def _draw_heading(
    page: Page, box: Box, experiment: DataExperiment, timeline: Timeline, which: int, score: Value
) -> None:
    run, at, specs, say = experiment.runs[which], timeline.heads[which], experiment.specs, page.say
    names = page.fit_all(experiment.names(say), name_style(page, box.width)._replace(bold=False), box.width - 19)
    entry = run_entries(page, experiment, names)[which]
    setup = [batch_phrase(specs[which], experiment.rows, say), rate_phrase(specs[which], say)] if specs else []
    setup = [part for part in setup if tight(part) not in entry.name] or [""]
    steps = Value.of(say("step"), [str(step) for step in run.steps[at]]) if specs else None
    details = [" · ".join(setup), tight(" · ".join(setup)), setup[-1]]
    draw_heading(page, box, entry, score, details, steps, max(names, key=lambda name: page.width(name, page.small)))


def _draw_key(page: Page, box: Box, experiment: DataExperiment, hints: list[str]) -> Box:
    """Along the foot, with the first hint that there is room for. Returns the room above."""
    classes = class_entries(page, experiment.plane.dataset.class_names(page.say))
    entries, lines = classes + mark_entries(page, experiment), 3 if box.height > 480 else 2 if box.height > 300 else 1
    while not (legend := Legend(page, entries, box.width, lines)).whole and len(entries) > len(classes):
        entries = entries[:-1]  # the key to the marks gives way to the names of the classes
    if not (entries or hints):
        return box
    box, foot = box.split_bottom(max(LINE, legend.height), 8 if box.height > 300 else 3)
    legend.draw(foot)
    hint = page.first_fitting(hints, page.small, foot.width - legend.width - 24)
    page.text(foot.right, foot.top + LINE / 2, hint, page.small, "right")
    return box


def draw_several(page: Page, experiment: DataExperiment, timeline: Timeline, box: Box) -> None:
    say, count, (x, y, names) = page.say, len(experiment.runs), axes_of(experiment, page.say)
    scores = [
        Value.of(*metric_texts(run.headline, run.metrics(at)[run.headline], say))
        for run, at in zip(experiment.runs, timeline.heads)
    ]
    hints = [say("deeper shade = more sure")] if shows_confidence(experiment) else []
    # The score's name stands beside it in every heading, or else once in the key.
    width = (box.width - 40) / tile_shape(count, box)[1] - 20
    needed = page.width(experiment.names(say), name_style(page, width)) + page.width(scores[0].name, page.small)
    if needed + page.width([score.widest for score in scores], page.digits) + 32 > width:
        hints, scores = [say("score: {name}", name=scores[0].name)], [score._replace(name="") for score in scores]
    box = _draw_key(page, box, experiment, hints)
    rows, columns = tile_shape(count, box)
    # On the epoch clock the runs differ in their steps, so those get a line where the plots are narrow.
    has_third_line = experiment.epochs and box.width / columns < 260 and box.height / rows > 300
    lines = 3 if has_third_line else 2 if experiment.specs else 1
    for which, (top, plot) in enumerate(tiled(page, box, count, (x, y), names, lines)):
        _draw_heading(page, top, experiment, timeline, which, scores[which])
        draw_run(page, plot, experiment, timeline, which)
