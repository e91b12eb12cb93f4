"""Which artists can move the rest of a figure when they come and go."""

from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox


def _plotted_on(owner: Any) -> list[Artist]:
    """What was plotted on an Axes or a figure, as opposed to the titles, labels, spines and Axes that it is made of."""
    if isinstance(owner, Axes):
        return owner._children  # type: ignore[attr-defined]
    headings = (owner._suptitle, owner._supxlabel, owner._supylabel)
    texts = [text for text in owner.texts if text not in headings]
    return [*owner.artists, *owner.lines, *owner.patches, *owner.images, *texts]


def parts_among(artists: Sequence[Artist]) -> set[Artist]:
    """The artists that matplotlib places while it draws, and by which it places others: titles, labels and the like."""
    owners = {artist.axes or artist.get_figure(root=False) for artist in artists} - {None}
    plotted = {artist for owner in owners for artist in _plotted_on(owner)}
    return {artist for artist in artists if artist not in plotted and not (isinstance(artist, Legend) and artist.axes)}


def overhangs(artists: Iterable[Artist], renderer: RendererBase) -> dict[Axes, tuple[int, ...]]:
    """For each Axes that the artists stick out of, the pixel extents that a layout engine must make room for."""
    boxes: dict[Any, Bbox] = {}
    for artist in artists:
        if artist.axes and artist.get_in_layout() and not artist._fully_clipped_to_axes():  # type: ignore[attr-defined]
            box = artist.get_tightbbox(renderer)
            if box is not None and 0 < box.width < float("inf") and 0 < box.height < float("inf"):
                boxes[artist.axes] = Bbox.union([boxes.get(artist.axes, artist.axes.bbox), box])
    return {
        axes: tuple(map(round, box.extents)) for axes, box in boxes.items() if (box.extents != axes.bbox.extents).any()
    }
