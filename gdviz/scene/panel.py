"""Panels of the user's own."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, Protocol, runtime_checkable

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.page import Page
from gdviz.draw.theme import Theme
from gdviz.scene.internals import plotted_on
from gdviz.scene.slots import Slot, Span


@runtime_checkable
class Panel(Protocol):
    """Something to show on an Axes of its own. An optional `title` attribute becomes its heading.

    Examples
    --------
    >>> class Step(gdviz.Panel):
    ...     def draw(self, ax, frames, theme):
    ...         text = ax.text(0.5, 0.5, "", color=theme.ink)
    ...
    ...         def pose(k):
    ...             text.set_text(f"step {frames[k].step}")
    ...             return [text]
    ...
    ...         return pose
    >>> scene = gdviz.boundary(steps=5, panels=["data", Step()])
    """

    def draw(self, ax: Axes, frames: Sequence[Any], theme: Theme) -> Callable[[int], Iterable[Artist]]:
        """Draw the fixed parts and settle the limits.

        Return a function that poses the moving artists for `frames[k]` and returns them.
        """


class _PanelAxes(Axes):
    """An Axes that leaves some of its artists to be drawn with each frame."""

    foreground: frozenset[Artist] = frozenset()

    def get_children(self) -> list[Artist]:
        return [artist for artist in super().get_children() if artist not in self.foreground]


@dataclass(frozen=True)
class _Artists:
    """Artists to draw in order. As a value, it names a layer of the Brush."""

    artists: tuple[Artist, ...]

    def __call__(self, brush: Brush) -> None:
        for artist in self.artists:
            artist.draw(brush.renderer)


def _draw(page: Page, panel: Panel, frames: Sequence[Any], glide: int, box: Box) -> None:
    if title := getattr(panel, "title", None):
        box = page.caption(box, str(title))
    axes = page.axes(box.inset(left=box.width / 8, bottom=box.height / 5), _PanelAxes)
    axes.locator_params("x", nbins=max(2, int(box.width / 90)))
    axes.locator_params("y", nbins=max(2, int(box.height / 50)))
    pose = panel.draw(axes, frames, page.theme)
    moving = set(pose(0))
    # Shrink the Axes until its ticks and labels, whatever they are, lie inside the box.
    left, bottom, right, top = abs(axes.get_tightbbox(bbox_extra_artists=[]).extents - axes.bbox.extents) / page.scale
    axes.set_position(page.position(box.inset(left, top, right, bottom)))
    order = {artist: i for i, artist in enumerate(axes.get_children())}

    def depth(artist: Artist) -> tuple[float, int]:
        return artist.get_zorder(), order.get(artist, len(order))

    lowest = min(map(depth, moving), default=(math.inf, 0))
    above = {one for one in [*plotted_on(axes), axes.get_legend()] if one and depth(one) > lowest} - moving
    axes.foreground = frozenset(moving | above)

    def paint(brush: Brush, k: int) -> None:
        posed = set(pose(k // glide))
        axes.foreground |= posed
        above.difference_update(posed)
        for is_posed, artists in groupby(sorted(posed | above, key=depth), posed.__contains__):
            if is_posed:
                _Artists(tuple(artists))(brush)
            else:
                brush.layer(_Artists(tuple(artists)))

    page.animate(paint)


def own_slot(page: Page, panel: Panel, frames: Sequence[Any], glide: int) -> Slot:
    """A user's panel, drawn in the order of its artists' `zorder`. It stays as it is while others glide."""
    return Slot(partial(_draw, page, panel, frames, glide), Span(200, 3), Span(110, 2))
