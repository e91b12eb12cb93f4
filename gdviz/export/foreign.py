"""Anyone's ArtistAnimation, checked and made into a Reel."""

import math
from collections.abc import Callable, Collection
from typing import Any

from matplotlib.animation import Animation, ArtistAnimation
from matplotlib.artist import Artist
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from gdviz.errors import InputError, quoted
from gdviz.export.job import Reel
from gdviz.options import checks
from gdviz.options.settings import checked
from gdviz.scene.film import Film

_DPI = checks.between(10, 10_000)  # below this, fonts cannot be drawn at all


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


def films_at(animation: ArtistAnimation, dpi: float) -> Callable[[float], Film]:
    """A Reel's `film`, at `dpi` for its full width."""
    full = checked("dpi", _DPI, dpi)
    return lambda scale: Film(animation, full * scale)


def repeats(animation: ArtistAnimation) -> bool:
    return bool(animation._repeat)  # type: ignore[attr-defined]


def reel_of(animation: Any, dpi: float | None, needs_interval: bool) -> Reel:
    """Refuses, with the way out, an animation that matplotlib would save blank or fail on."""
    if isinstance(animation, Animation):
        animation._draw_was_started = True  # type: ignore[attr-defined]  # it was not forgotten, even if it is refused
    if not isinstance(animation, ArtistAnimation):
        raise InputError(
            f"gdviz.save takes an ArtistAnimation, not a {type(animation).__name__}."
            " Collect each frame's artists in a list and pass the lists to ArtistAnimation."
        )
    source: Any = animation
    _check_frames(source._framedata, source._fig)
    if needs_interval and not 0 < source._interval < math.inf:
        raise InputError(
            f"An interval of {quoted(source._interval)} gives no frame rate. Make it above 0 ms, or pass fps=."
        )
    delay = checked("repeat_delay", checks.not_negative, source._repeat_delay)
    return Reel(films_at(animation, source._fig.dpi if dpi is None else dpi), repeat_delay=delay / 1000)
