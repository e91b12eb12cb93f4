"""The shapes of a classifier's regions, confidence bands and boundary, from its scores on a grid."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from matplotlib.path import Path

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.pen import joined
from gdviz.draw.theme import CONFIDENCES
from gdviz.solver.projection import Field

LEVELS = [float(np.log(p / (1 - p))) for p in CONFIDENCES]
_BEYOND_MARGIN = 2  # the band of its shade
_STEEPEST = 1e6  # past this the bands are far thinner than a pixel


class Zone(NamedTuple):
    """A shape to paint over the ones before it."""

    shape: Any
    owner: int | None  # a class, or None for a boundary line
    band: int = 0
    is_margin: bool = False  # for a line: whether it is the edge of the margin


def clipped(scores: Array) -> Array | None:
    """Scores at a size that is safe to work with; None if they are not numbers or prefer no class anywhere."""
    with np.errstate(all="ignore"):
        scores = scores - scores[0]
    largest = np.abs(scores).max()
    if not 0 < largest < np.inf:
        return None
    return scores * (_STEEPEST / largest) if largest > _STEEPEST else scores


def log_odds(scores: Array) -> Array:
    """Each class against all the others. Unlike probabilities these are nearly linear, so a coarse grid will do."""
    if len(scores) == 2:
        return scores - scores[::-1]
    best = scores.max(axis=0)
    leads = scores == best
    others = np.where(leads & (leads.sum(axis=0) == 1), -np.inf, scores)
    second = others.max(axis=0)
    rest = second + np.log(np.exp(others - second).sum(axis=0))
    odds = np.exp(scores - best)
    return np.where(leads, best - rest, scores - best) - np.log(np.where(leads, 1, odds.sum(axis=0) - odds))


def cells(scores: Array, box: Box) -> Iterator[tuple[int, list[Any], list[Any]]]:
    """Each class's exact region under flat scores: the box cut by half-planes, and the cuts that bound it."""
    corners = [
        (x, y, scores[:, row, column])
        for (x, y), (row, column) in zip(box.corners, ((-1, 0), (-1, -1), (0, -1), (0, 0)))
    ]
    twins = (np.abs(scores[:, None, [0, 0, -1], [0, -1, 0]] - scores[None, :, [0, 0, -1], [0, -1, 0]]) < 1e-12).all(
        axis=2
    )
    for owner in np.flatnonzero(twins.sum(axis=1) == 1).tolist():  # where classes tie, none is predicted
        # A corner is (x, y, lead over each class, whether the side that leaves it is a cut).
        polygon = [(x, y, at[owner] - at, False) for x, y, at in corners]
        for rival in range(len(scores)):
            kept = []
            for (x, y, leads, cut), (next_x, next_y, next_leads, _) in zip(polygon, polygon[1:] + polygon[:1]):
                here, there = leads.item(rival), next_leads.item(rival)
                if here >= 0:
                    kept.append((x, y, leads, cut))
                if (here >= 0) != (there >= 0):
                    t = here / (here - there)
                    kept.append(
                        (x + t * (next_x - x), y + t * (next_y - y), leads + t * (next_leads - leads), cut or here >= 0)
                    )
            polygon = kept
        if len(polygon) > 2:
            sides = [(a[:2], b[:2]) for a, b in zip(polygon, polygon[1:] + polygon[:1]) if a[3]]
            yield owner, [corner[:2] for corner in polygon], sides


@lru_cache(maxsize=32)
def mesh(shape: tuple[int, ...], box: Box) -> Sequence[Array]:
    """The grid's points on the page."""
    return np.meshgrid(np.linspace(box.left, box.right, shape[-1]), np.linspace(box.bottom, box.top, shape[-2]))


def contours_of(grid: Sequence[Array], heights: Array) -> Any:
    """The heights must be finite: `contourpy.contour_generator` would mask others, at more than the contours' cost."""
    return SerialContourGenerator(
        grid[0],
        grid[1],
        heights,
        None,  # type: ignore[arg-type]
        corner_mask=False,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.ChunkCombinedCode,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


def above(contours: Any, level: float) -> Path | None:
    [points], [codes] = contours.filled(level, np.inf)
    return None if points is None else Path(points, codes)


def zones(field: Field, box: Box, banded: bool = True) -> Iterator[Zone]:
    """Everything to paint, in order."""
    if (scores := clipped(field.scores)) is None:
        return
    grid, odds = mesh(scores.shape, box), log_odds(scores) if banded else scores

    # Without probabilities there are two shades at most: a light one within the margin, and the other beyond it.
    lightest = _BEYOND_MARGIN if field.margin == 0 else 0

    def bands(owner: int) -> Iterator[Zone]:
        if banded and field.margin and (shape := above(contours := contours_of(grid, odds[owner]), field.margin)):
            yield Zone(shape, owner, _BEYOND_MARGIN)
            if (line := contours.lines(field.margin)[0][0]) is not None:
                yield Zone(line, None, is_margin=True)
        elif banded and field.margin is None and odds[owner].max() > LEVELS[0]:
            contours = contours_of(grid, odds[owner])
            for band, level in enumerate(LEVELS, 1):
                if shape := above(contours, level):
                    yield Zone(shape, owner, band)

    if field.flat:
        boundary: dict[Any, Any] = {}
        for owner, polygon, sides in cells(scores, box):
            yield Zone(polygon, owner, lightest)
            yield from bands(owner)
            # Both neighbours report a side; drawing it twice would darken its soft edge.
            boundary |= {frozenset((round(x, 3), round(y, 3)) for x, y in side): side for side in sides}
        yield Zone(joined(boundary.values()), None)
        return
    # Each class covers the earlier ones where it beats them all, so lines meet at junctions with no gap.
    yield Zone(box.corners, 0, lightest)
    yield from bands(0)
    best = scores[0]
    for owner in range(1, len(scores)):
        contours = contours_of(grid, scores[owner] - best)
        best = np.maximum(best, scores[owner])
        if shape := above(contours, 0):
            yield Zone(shape, owner, lightest)
            yield from bands(owner)
            if (line := contours.lines(0)[0][0]) is not None:
                yield Zone(line, None)
