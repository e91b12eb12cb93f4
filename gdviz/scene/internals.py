"""Every use of matplotlib's private attributes, so that a new version has one file to be checked against."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure


class AnimationParts(NamedTuple):
    figure: Figure
    frames: Any  # as they were given, and so not yet checked
    interval: float
    repeat: bool
    repeat_delay: float


def parts_of(animation: Any) -> AnimationParts:
    return AnimationParts(
        animation._fig, animation._framedata, animation._interval, bool(animation._repeat), animation._repeat_delay
    )


def mark_as_used(animation: Any) -> None:
    """Keep matplotlib from warning that the animation was never rendered."""
    animation._draw_was_started = True


def plotted_on(owner: Any) -> list[Artist]:
    """What was plotted on an Axes or a figure, as opposed to the titles, labels, spines and Axes that it is made of."""
    if isinstance(owner, Axes):
        return owner._children  # type: ignore[attr-defined]
    headings = (owner._suptitle, owner._supxlabel, owner._supylabel)
    texts = [text for text in owner.texts if text not in headings]
    return [*owner.artists, *owner.lines, *owner.patches, *owner.images, *texts]


def is_clipped_to_axes(artist: Any) -> bool:
    return artist._fully_clipped_to_axes()


@contextmanager
def overridden(target: object, name: str, value: object) -> Iterator[None]:
    own = dict(vars(target))
    setattr(target, name, value)
    try:
        yield
    finally:
        if name in own:
            setattr(target, name, own[name])
        else:
            delattr(target, name)


def draw_as_if_saving(figure: Figure, renderer: Any) -> None:
    # A draw event would start the animation, which draws the whole figure again.
    with figure.canvas.callbacks.blocked(signal="draw_event"), overridden(figure.canvas, "_is_saving", True):
        figure.draw(renderer)
