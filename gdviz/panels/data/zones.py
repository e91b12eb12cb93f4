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
_SMALL_PLOT = 280  # pixels
_STEEPEST = 1e6  # past this the bands are far thinner than a pixel


class Zone(NamedTuple):
    """A shape to paint over the ones before it."""

    shape: Any
    owner: int | None  # a class, or None for a boundary line
    band: int = 0
    is_margin: bool = False  # for a line: whether it is the edge of the margin


def for_plot(scores: Array, box: Box) -> Array:
    """A plot of half the usual size needs only every other row and column."""
    is_small = max(box.width, box.height) < _SMALL_PLOT
    return scores[:, ::2, ::2] if is_small and scores.shape[1] % 2 and scores.shape[2] % 2 else scores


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
    best, second = scores[0], np.full_like(scores[0], -np.inf)
    for one in scores[1:]:
        best, second = np.maximum(best, one), np.maximum(second, np.minimum(best, one))
    # Each is measured from the best of its rivals, since far from the boundary exp would lose them.
    from_best = np.exp(scores - best, dtype=np.float32)
    beside_leader = np.exp(np.minimum(scores - second, 0), dtype=np.float32).sum(axis=0) - 1
    leads = scores > second
    rivals = np.where(leads, beside_leader, from_best.sum(axis=0) - from_best)
    return scores - np.where(leads, second, best) - np.log(rivals)


def cells(scores: Array, box: Box) -> Iterator[tuple[int, list[Any], list[Any]]]:
    """Each class's exact region under flat scores: the box cut by half-planes, and the cuts that bound it."""
    at_corners = scores[:, [-1, -1, 0, 0], [0, -1, -1, 0]].tolist()  # plain numbers are quicker than tiny arrays
    every_lead = [[[a - b for a, b in zip(own, rival)] for rival in at_corners] for own in at_corners]
    is_tied = [sum(max(map(abs, lead)) < 1e-12 for lead in leads) > 1 for leads in every_lead]
    for owner, leads in enumerate(every_lead):
        if is_tied[owner]:  # where classes tie, none is predicted
            continue
        # A corner is its x and y, its lead over each class, and whether the side that leaves it is a cut.
        polygon = [(*corner, *lead, False) for corner, *lead in zip(box.corners, *leads)]
        for rival in range(len(scores)):
            # Only one of two neighbours reports their side. Drawing it twice would darken its soft edge.
            kept, is_cut = [], rival > owner or is_tied[rival]
            for corner, following in zip(polygon, polygon[1:] + polygon[:1]):
                here, there = corner[2 + rival], following[2 + rival]
                if here >= 0:
                    kept.append(corner)
                if (here >= 0) != (there >= 0):
                    share = here / (here - there)
                    crossing = (start + share * (end - start) for start, end in zip(corner[:-1], following))
                    kept.append((*crossing, is_cut if here >= 0 else corner[-1]))
            polygon = kept
        if len(polygon) > 2:
            sides = [(a[:2], b[:2]) for a, b in zip(polygon, polygon[1:] + polygon[:1]) if a[-1]]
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
    if (scores := clipped(for_plot(field.scores, box))) is None:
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
        boundary = []
        for owner, polygon, sides in cells(scores, box):
            yield Zone(polygon, owner, lightest)
            yield from bands(owner)
            boundary += sides
        yield Zone(joined(boundary), None)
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
