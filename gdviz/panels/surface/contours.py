"""A loss surface from above, as contours."""

from collections.abc import Callable

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.plot import framed
from gdviz.panels.data.zones import above, contours_of, mesh
from gdviz.panels.surface.terrain import Terrain
from gdviz.panels.surface.trails import Labeller, draw_trails, name_landmarks
from gdviz.wording.numbers import brief

Locate = Callable[[float, float], tuple[float, float] | None]  # from the page to the surface


def draw_contours(page: Page, box: Box, terrain: Terrain) -> Locate:
    theme = page.theme
    plot = framed(page, box, *terrain.scales, terrain.names)
    box = plot.box
    paths, minima = [plot.at(path) for path in terrain.surface.paths], plot.at(terrain.surface.minima)
    labeller = Labeller(page, box, paths)
    name_landmarks(labeller, page, paths[0][0], minima)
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
            labeller.place(brief(loss), style, spots[ray.argsort()], must_be_clear=True)
    origin, sides = np.array([box.left, box.bottom]), np.array([box.width, -box.height])
    draw_trails(page, box, terrain, lambda cube: origin + cube[:, :2] * sides, labeller)
    return lambda x, y: plot.data_at(x, y) if box.contains(x, y) else None
