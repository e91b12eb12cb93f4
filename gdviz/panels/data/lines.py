"""A model as bare lines, its boundary or its fit: for several runs on one plot, a trail, and a ghost."""

from functools import lru_cache

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED, Pen, joined
from gdviz.draw.plot import Plot
from gdviz.draw.theme import see_through
from gdviz.panels.data.fits import fitted_line
from gdviz.panels.data.zones import zones
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.projection import DataPlane, Field
from gdviz.solver.runs import DataRun

_TRAIL = 3  # earlier pictures


def model_line(plot: Plot, plane: DataPlane, field: Field) -> Array:
    """With a break between its parts."""
    if not plane.classes:
        return fitted_line(plot, field)
    return joined(zone.shape for zone in zones(field, plot.box, banded=False) if zone.owner is None)


def draw_trail(page: Page, plot: Plot, run: DataRun, heads: Array, colour: str) -> None:
    """Where the model was in the last few pictures in which it moved."""
    shown, faint = np.unique(heads).tolist(), see_through(colour, 0.35)

    @lru_cache(_TRAIL + 1)
    def line_at(index: int) -> Array:
        return model_line(plot, run.plane, run.field(index))

    def paint(pen: Pen, k: int) -> None:
        earlier = shown[: shown.index(heads[k])][-_TRAIL:]
        pen.line(joined(map(line_at, earlier)), faint, 1, clip=plot.box)

    page.animate(paint)


def draw_ghost(page: Page, plot: Plot, experiment: DataExperiment, which: int, colour: str) -> None:
    """Where the run before this one ended."""
    if isinstance(ghost := experiment.ghost_of(which), DataRun):
        line = model_line(plot, ghost.plane, ghost.field(len(ghost.steps) - 1))
        page.overlay(lambda pen: pen.line(line, page.theme.tint(colour, 0.55), 1.6, DASHED, plot.box))
