"""Which artists can move the rest of a figure when they come and go."""

from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from gdviz.scene.internals import is_clipped_to_axes, plotted_on


def parts_among(artists: Sequence[Artist]) -> set[Artist]:
    """The artists that matplotlib places while it draws, and by which it places others: titles, labels and the like."""
    owners = {artist.axes or artist.get_figure(root=False) for artist in artists} - {None}
    plotted = {artist for owner in owners for artist in plotted_on(owner)}
    return {artist for artist in artists if artist not in plotted and not (isinstance(artist, Legend) and artist.axes)}


def overhangs(artists: Iterable[Artist], renderer: RendererBase) -> dict[Axes, tuple[int, ...]]:
    """For each Axes that the artists stick out of, the pixel extents that a layout engine must make room for."""
    boxes: dict[Any, Bbox] = {}
    for artist in artists:
        if artist.axes and artist.get_in_layout() and not is_clipped_to_axes(artist):
            box = artist.get_tightbbox(renderer)
            if box is not None and 0 < box.width < float("inf") and 0 < box.height < float("inf"):
                boxes[artist.axes] = Bbox.union([boxes.get(artist.axes, artist.axes.bbox), box])
    return {
        axes: tuple(map(round, box.extents)) for axes, box in boxes.items() if (box.extents != axes.bbox.extents).any()
    }
