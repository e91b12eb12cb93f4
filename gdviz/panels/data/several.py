"""The data under several runs: a small plot for each, with shared axes."""

from gdviz.draw.box import Box
from gdviz.draw.heading import Value, draw_heading
from gdviz.draw.legend import Legend, class_entries
from gdviz.draw.page import LINE, Page
from gdviz.panels.data.plot import axes_of, draw_run, mark_entries, shows_confidence
from gdviz.panels.run_marks import run_entries
from gdviz.panels.tiles import tile_shape, tiled
from gdviz.scene.timeline import Timeline
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.naming import batch_phrase, rate_phrase, tight
from gdviz.wording.metrics import metric_texts


def _draw_heading(page: Page, box: Box, experiment: DataExperiment, timeline: Timeline, which: int) -> None:
    run, at, specs, say = experiment.runs[which], timeline.heads[which], experiment.specs, page.say
    entry = run_entries(page, experiment)[which]
    setup = [batch_phrase(specs[which], experiment.rows, say), rate_phrase(specs[which], say)] if specs else []
    setup = [part for part in setup if tight(part) not in entry.name] or [""]
    score = Value.of(*metric_texts(run.headline, run.metrics(at)[run.headline], say))
    steps = Value.of(say("step"), [str(step) for step in run.steps[at]])
    draw_heading(
        page, box, entry, score, [" · ".join(setup), tight(" · ".join(setup)), setup[-1]], steps if specs else None
    )


def _draw_key(page: Page, box: Box, experiment: DataExperiment) -> Box:
    """Along the foot. Returns the room above."""
    plane = experiment.plane
    entries = class_entries(page, plane.dataset.class_names(page.say)) + mark_entries(page, experiment)
    legend = Legend(page, entries, box.width, 3 if box.height > 480 else 1)
    if not entries:
        return box
    box, foot = box.split_bottom(legend.height, 8 if box.height > 300 else 3)
    legend.draw(foot)
    hints = [page.say("deeper shade = more sure")] if shows_confidence(experiment) else []
    hint = page.first_fitting(hints, page.small, foot.width - legend.width - 24)
    page.text(foot.right, foot.top + LINE / 2, hint, page.small, "right")
    return box


def draw_several(page: Page, experiment: DataExperiment, timeline: Timeline, box: Box) -> None:
    box, (x, y, names) = _draw_key(page, box, experiment), axes_of(experiment, page.say)
    rows, columns = tile_shape(len(experiment.runs), box)
    # On the epoch clock the runs differ in their steps, so those get a line where the plots are narrow.
    has_third_line = experiment.epochs and box.width / columns < 260 and box.height / rows > 300
    tiles = tiled(page, box, len(experiment.runs), (x, y), names, 3 if has_third_line else 2 if experiment.specs else 1)
    for which, (top, plot) in enumerate(tiles):
        _draw_heading(page, top, experiment, timeline, which)
        draw_run(page, plot, experiment, timeline, which)
