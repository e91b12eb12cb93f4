"""Every use of matplotlib's private attributes, so that a new version has one file to be checked against."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, product
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend


class AnimationParts(NamedTuple):
    figure: Figure
    frames: Any  # an ArtistAnimation's, as they were given and so not yet checked
    interval: float
    repeat: bool
    repeat_delay: float


def parts_of(animation: Any) -> AnimationParts:
    return AnimationParts(
        animation._fig,
        getattr(animation, "_framedata", None),
        animation._interval,
        bool(animation._repeat),
        animation._repeat_delay,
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


# What matplotlib changes in an object without changing how it looks: marks of being out of date, caches that follow
# from the rest, listeners, and the offset of a title, which the title itself also holds.
BOOKKEEPING = frozenset(
    {"_stale", "stale_callback", "_invalid", "_inverted", "_parents", "_callbacks", "callbacks", "_remove_method"}
    | {"canvas", "_canvas_callbacks", "_renderer", "_render_lock", "_mouseover_set", "_axobservers", "_axstack"}
    | {"titleOffsetTrans"}
)


def frame_count(animation: Any) -> float | None:
    """Of a FuncAnimation, if that is known before it runs."""
    is_endless = animation._save_count is None and animation._iter_gen is count
    return math.inf if is_endless else animation._save_count


def titles_of(axes: Any) -> list[Artist]:
    return [axes.title, axes._left_title, axes._right_title]


def place_titles(axes: Any, renderer: Any, known: dict[Artist, Any]) -> None:
    """`known` has the extent of each axis that is sure to be as it was."""
    with ExitStack() as stack:
        for axis in known.keys() & {axes.xaxis, axes.yaxis}:
            stack.enter_context(overridden(axis, "get_tightbbox", lambda *_, box=known[axis], **__: box))
        axes._update_title_position(renderer)


@contextmanager
def finding_ticks_once(figure: Figure) -> Iterator[None]:
    """One drawing finds and measures each axis's ticks several times. Here it does again only if the axis has moved."""

    def remembering(axis: Any, name: str) -> Callable[..., Any]:
        method = getattr(axis, name)
        known: dict[tuple[Any, ...], Any] = {}

        def call(*given: Any) -> Any:
            key = (*axis.get_view_interval(), *axis.axes.bbox.extents, *map(tuple, given[:1]))
            if key not in known:
                known.clear()
                known[key] = method(*given)
            return known[key]

        return call

    with ExitStack() as stack:
        for axes in (one for one in figure.axes if type(one) is Axes):
            for axis, name in product((axes.xaxis, axes.yaxis), ("_update_ticks", "_get_ticklabel_bboxes")):
                stack.enter_context(overridden(axis, name, remembering(axis, name)))
        yield


def seeks_best_place(artist: Any) -> bool:
    """Whether it is a legend that moves to avoid the other artists."""
    return isinstance(artist, Legend) and artist._loc == 0  # type: ignore[attr-defined]


def has_drawing_listeners(animation: Any) -> bool:
    """Whether anything but the animation's own start is called when its figure has been drawn."""
    listeners = animation._fig.canvas.callbacks.callbacks.get("draw_event", {})
    return bool(listeners.keys() - {animation._first_draw_id})
