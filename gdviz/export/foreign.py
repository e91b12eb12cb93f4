"""Anyone's ArtistAnimation, checked and ready to be saved."""

import math
from collections.abc import Collection

from matplotlib.animation import Animation, ArtistAnimation
from matplotlib.artist import Artist
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from gdviz.errors import InputError, quoted
from gdviz.options import checks
from gdviz.options.settings import checked
from gdviz.scene.film import Film
from gdviz.scene.internals import mark_as_used, parts_of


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


def _check_frames(frames: object, figure: Figure) -> None:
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


class ForeignAnimation:
    """Refuses, with the way out, an animation that matplotlib would save blank or fail on."""

    def __init__(self, animation: object, needs_interval: bool) -> None:
        if isinstance(animation, Animation):
            mark_as_used(animation)  # it was not forgotten, even if it is refused
        if not isinstance(animation, ArtistAnimation):
            raise InputError(
                f"gdviz.save takes an ArtistAnimation, not a {type(animation).__name__}."
                " Collect each frame's artists in a list and pass the lists to ArtistAnimation."
            )
        self._figure, self._frames, interval, self.repeat, delay = parts_of(animation)
        _check_frames(self._frames, self._figure)
        if needs_interval and not 0 < interval < math.inf:
            raise InputError(
                f"An interval of {quoted(interval)} gives no frame rate. Make it above 0 ms, or pass fps=."
            )
        self._fps = 1000 / interval if needs_interval else math.nan
        self.repeat_delay = checked("repeat_delay", checks.not_negative, delay) / 1000

    def film(self, scale: float, dpi: float | None) -> Film:
        return Film(self._figure, self._frames, self._fps, (dpi or self._figure.dpi) * scale)
