"""Drawing a figure again and again, where anything in it may have changed in between."""

from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import PlaceHolderLayoutEngine

from gdviz.draw.layer import Pixels, pixels_of
from gdviz.export.foreign.state import State
from gdviz.scene.internals import (
    draw_as_if_saving,
    finding_ticks_once,
    is_clipped_to_axes,
    overridden,
    place_titles,
    seeks_best_place,
    titles_of,
)
from gdviz.scene.survey import WHITE, Survey, Surveyor, pixel_size

_LONGEST_WAIT = 32  # frames
_AT_REST = 1e-3  # pixels that a layout engine may still move an Axes by


def _is_plain(artist: Artist) -> bool:
    """Whether it is an Axes that draws its children one by one, as they are. Any other is drawn whole."""
    is_usual = type(artist).draw is Axes.draw and "draw" not in vars(artist)
    return isinstance(artist, Axes) and is_usual and artist.get_agg_filter() is None


def _parts_of(figure: Figure) -> Iterator[Artist]:
    for child in figure.get_children():
        yield from child.get_children() if _is_plain(child) else [child]


def has_layout_engine(figure: Figure) -> bool:
    return not isinstance(figure.get_layout_engine(), PlaceHolderLayoutEngine | None)


class _FigureState:
    """A State for each part that has never moved, and one for all that the parts share: limits, sizes and rcParams."""

    def __init__(self, figure: Figure, moving: set[Artist]) -> None:
        self.parts = {id(part): part for part in _parts_of(figure)}
        self._shared = State((figure, mpl.rcParams), self.parts)
        self._own = {
            part: State(part, self.parts, self._shared.seen) for part in self.parts.values() if part not in moving
        }
        self._places = self._places_now()

    def _places_now(self) -> list[tuple[float, bool]]:
        return [(part.get_zorder(), part.get_animated()) for part in self.parts.values()]

    def _follows(self, part: Artist, moving: set[Artist]) -> bool:
        """Whether it is placed or clipped by one of these. Titles and axis labels make way for any axis."""
        if any(self.parts[key] in moving for key in self._own[part].reached):
            return True
        makes_way = isinstance(part, Axis | Axes) or (part.axes is not None and part in titles_of(part.axes))
        return makes_way and any(isinstance(other, Axis | Axes) for other in moving)

    def moving(self) -> set[Artist] | None:
        """The parts that may look different now; None if any may."""
        if not self._shared.is_unchanged() or self._places_now() != self._places:
            return None
        fixed = {part for part, state in self._own.items() if state.is_unchanged() and not seeks_best_place(part)}
        moving = set(self.parts.values()) - fixed
        while followers := {part for part in fixed - moving if self._follows(part, moving)}:
            moving |= followers
        return moving


class Redrawer:
    """Draws only the parts that have ever changed, for as long as it is sure of the rest, and otherwise everything."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._renderer = figure, Surveyor(*pixel_size(figure), figure.dpi)
        self._state: _FigureState | None = None
        self._survey: Survey | None = None
        self._moving: set[Artist] = set()
        self._extents: dict[Artist, Any] = {}
        self._wait, self._next_wait = 0, 1  # frames until a state is taken again, which is wasted if all keeps changing
        self._outline: tuple[list[Artist], list[Any]] = [], []

    def _moving_now(self) -> set[Artist] | None:
        moving = self._state.moving() if self._state else None
        if moving and has_layout_engine(self._figure):  # then what sticks out of an Axes moves the others
            return None if any(part.get_in_layout() and not is_clipped_to_axes(part) for part in moving) else moving
        return moving

    def is_sure(self) -> bool:
        """Call this before each `pixels`: whether it will draw only some parts, and so run no layout engine."""
        moving = self._moving_now()
        if moving is None and self._state:
            self._state, self._wait, self._next_wait = None, self._next_wait, min(2 * self._next_wait, _LONGEST_WAIT)
        if moving != self._moving:
            self._survey, self._moving = None, moving or set()
        return moving is not None

    def _is_at_rest(self) -> bool:
        """Whether the last two frames had the same parts, limits and layout, so that a state is worth taking."""
        figure, (parts, boxes) = self._figure, self._outline
        self._outline = list(_parts_of(figure)), [(*axes.bbox.extents, *axes.viewLim.extents) for axes in figure.axes]
        is_alike = parts == self._outline[0] and len(boxes) == len(figure.axes)
        return is_alike and np.allclose(boxes, self._outline[1], rtol=0, atol=_AT_REST)

    def _draw_all(self) -> None:
        pixels_of(self._renderer).fill(WHITE)
        with finding_ticks_once(self._figure):
            draw_as_if_saving(self._figure, self._renderer)
        self._survey, self._wait = None, self._wait - 1
        # A filter, or images that are merged before they are drawn, would mix moving parts with fixed ones.
        is_separable = self._figure.get_agg_filter() is None and self._figure.suppressComposite is not False
        if self._is_at_rest() and self._wait < 0 and is_separable:
            self._state = _FigureState(self._figure, set())

    def _draw_moving(self) -> None:
        figure, renderer, is_new = self._figure, self._renderer, self._survey is None
        titled: set[Any] = {part.axes for part in self._moving if part.axes and part in titles_of(part.axes)}
        if self._survey is None:
            still = {axis for axes in titled for axis in (axes.xaxis, axes.yaxis)} - self._moving
            self._extents = {axis: axis.get_tightbbox(renderer) for axis in still}
            with overridden(figure, "get_layout_engine", lambda: None):
                self._survey = Survey.of(figure, renderer, {part: part for part in self._moving})
        pixels_of(renderer)[:] = self._survey.backdrop
        for axes in titled:
            place_titles(axes, renderer, self._extents)
        for item in self._survey.order:
            item.draw(renderer)
        if is_new:
            self._state = _FigureState(figure, self._moving)

    def pixels(self) -> Pixels:
        """The array is reused by the next call."""
        (self._draw_moving if self._state else self._draw_all)()
        return pixels_of(self._renderer)
