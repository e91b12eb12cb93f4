"""Panels of the user's own."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, runtime_checkable

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.theme import Theme


@runtime_checkable
class Panel(Protocol):
    """Something to show on an Axes of its own. An optional `title` attribute becomes its heading."""

    def draw(self, ax: Axes, frames: Sequence[Any], theme: Theme) -> Callable[[int], Iterable[Artist]]:
        """Draw the fixed parts and settle the limits.

        Return a function that poses the moving artists for `frames[k]` and returns them.
        """


def draw_panel(page: Page, box: Box, panel: Panel, frames: Sequence[Any]) -> None:
    if title := getattr(panel, "title", None):
        box = page.caption(box, str(title))
    axes = page.axes(box.inset(left=box.width / 8, bottom=box.height / 5))
    axes.locator_params("x", nbins=max(2, int(box.width / 90)))
    axes.locator_params("y", nbins=max(2, int(box.height / 50)))
    pose = panel.draw(axes, frames, page.theme)
    for artist in pose(0):
        artist.set_visible(False)
    # Shrink the Axes until its ticks and labels, whatever they are, lie inside the box.
    whole: Any = axes.get_tightbbox(bbox_extra_artists=[])
    left, bottom, right, top = abs(whole.extents - axes.bbox.extents) / page.scale
    axes.set_position(page.position(box.inset(left, top, right, bottom)))
    page.animate(lambda brush, k: brush.artists(pose(k)))
