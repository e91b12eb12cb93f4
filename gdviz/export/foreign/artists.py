"""Refusing an ArtistAnimation that matplotlib would save blank or fail on."""

from collections.abc import Collection

from matplotlib.artist import Artist
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from gdviz.errors import InputError


def _check_artist(item: object, number: int, drawn: set[Artist], figure: Figure) -> None:
    if not isinstance(item, Artist):
        if isinstance(item, Container):
            way_out = "Put its artists in the frame instead, as in [*bars.get_children()]."
        elif isinstance(item, Collection) and not isinstance(item, str):
            way_out = "Unpack it, as in [*ax.plot(x, y), title]."
        else:
            way_out = "Keep only lines, images, texts and other artists in a frame."
        raise InputError(f"Frame {number} holds a {type(item).__name__}, which is no artist. {way_out}")
    # An Axes keeps only its latest legend, and matplotlib saves the other frames without theirs.
    replaced_legend = isinstance(item, Legend) and item.axes in drawn and item.get_figure(root=True) is figure
    if item not in drawn and not replaced_legend:
        raise InputError(
            f"The {type(item).__name__} of frame {number} is not on the animation's figure, so it cannot be drawn."
            " Plot every frame on that figure, with no clear(), cla(), clf() or remove() in between."
        )


def check_frames(frames: object, figure: Figure) -> None:
    if not isinstance(frames, Collection) or not len(frames):
        raise InputError("The animation has no list of frames. Give ArtistAnimation a list of lists of artists.")
    drawn = set(figure.findobj())
    for number, frame in enumerate(frames):
        if not isinstance(frame, Collection):
            raise InputError(
                f"Frame {number} is a {type(frame).__name__}, not a list of artists."
                " Give each frame a list of its own, as in [[artist] for artist in artists]."
            )
        for item in frame:
            _check_artist(item, number, drawn, figure)
