"""A loss surface from above, as contours."""

from collections.abc import Callable

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.plot import framed
from gdviz.panels.data.zones import above, contours_of, mesh
from gdviz.panels.labeller import Labeller
from gdviz.panels.surface.terrain import Terrain
from gdviz.panels.surface.trails import Trails, View, name_landmarks
from gdviz.wording.numbers import loss_label

_LEAST_LABELLED = 200  # the width of a plot whose contours get numbers
Locate = Callable[[float, float, int], tuple[float, ...] | None]  # from the page, in some picture, to the surface


def draw_contours(page: Page, box: Box, terrain: Terrain) -> Locate:
    theme = page.theme
    plot = framed(page, box, *terrain.scales, terrain.names)
    box = plot.box

    def to_page(cube: Array) -> Array:
        return (box.left, box.bottom) + cube[:, :2] * (box.width, -box.height)

    labeller = Labeller(page, box, [plot.at(path) for path in terrain.surface.paths])
    name_landmarks(labeller, page, terrain, to_page)
    # Contouring the stretched heights keeps narrow valleys smooth.
    contours = contours_of(
        mesh(terrain.surface.heights.shape, box), np.nan_to_num(terrain.level(terrain.surface.heights), nan=1.0)
    )
    page.fill(box.corners, theme.tint(theme.surface, 0.02))
    for rank, loss in enumerate(terrain.contours, 1):
        level = float(terrain.level(np.array(loss)))
        tint = theme.tint(theme.surface, 0.02 + 0.42 * rank / len(terrain.contours))
        [line], *_ = contours.lines(level)
        if line is not None and (shape := above(contours, level)):
            page.fill(shape, tint, box)
            page.line(line, theme.page, 1, clip=box)
            spots = line[np.isfinite(line[:, 0])][::3]
            ray = np.abs((spots - (box.center, box.top + 0.12 * box.height)) @ [0.6 / box.width, 1 / box.height])
            style = page.small._replace(halo=tint, colour=theme.legible(theme.secondary, on=tint))
            if box.width > _LEAST_LABELLED:
                labeller.place(loss_label(loss), style, spots[ray.argsort()], must_be_clear=True)
    if (undefined := np.isnan(terrain.surface.heights)).any():
        grid = mesh(undefined.shape, box)
        page.fill(above(contours_of(grid, undefined.astype(float)), 0.5), theme.card, box)
        if undefined.mean() > 0.1:
            labeller.place(
                page.say("not defined"), page.small, np.array([[np.median(axis[undefined]) for axis in grid]])
            )
    trails, view = Trails(page, box, terrain), View(to_page)
    trails.paint_ghosts(page, view)
    page.animate(lambda pen, k: trails.paint_lines(pen, view, k))
    page.overlay(lambda pen: trails.paint_places(pen, view, labeller))
    page.animate(lambda pen, k: trails.paint_heads(pen, view, k))
    return lambda x, y, k: plot.data_at(x, y) if box.contains(x, y) else None
