"""A scene laid out at one size: its figure, and the ArtistAnimation on it."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from matplotlib.animation import ArtistAnimation
from matplotlib.artist import Artist

from gdviz.draw.brush import Brush
from gdviz.draw.page import Page
from gdviz.draw.style import styled
from gdviz.draw.theme import Theme
from gdviz.options.settings import Look
from gdviz.scene import pacing
from gdviz.scene.film import Film, MakeSurveyor, Surveyor
from gdviz.scene.flashes import without_strobing
from gdviz.scene.header import draw_header
from gdviz.scene.panel import draw_panel
from gdviz.scene.script import Script
from gdviz.wording.words import Words

_DESIGNED = (960, 700)  # larger pictures are this layout, magnified
_SMALLEST = (480, 340)  # down to here text keeps its size and lesser panels go; below, everything shrinks
_PANEL_ROW = 230
_PANELS_ACROSS = 3


def pixels_for(script: Script, look: Look) -> tuple[int, int]:
    """`--size`, with a missing height taken from the layout's own shape."""
    if len(look.size) == 2:
        return look.size[0], look.size[1]
    extra = _PANEL_ROW * math.ceil(len(look.panels) / _PANELS_ACROSS) if script.arrange else 0
    return look.size[0], min(4096, 2 * round(look.size[0] * (script.height + extra) / _DESIGNED[0] / 2))


class Pose(Artist):
    """One frame of the animation. It has no parts of its own: drawing it paints everything that moves."""

    def __init__(self, stage: "Stage", index: int) -> None:
        super().__init__()
        self._stage, self.index = stage, index

    def draw(self, renderer: Any) -> None:
        if self.get_visible():
            self._stage.paint(renderer, self.index)


class Stage:
    def __init__(self, script: Script, look: Look, pixels: tuple[int, int], density: float = 1.0) -> None:
        """`density` is how many pixels a screen gives to one of ours."""
        theme = Theme.of(look.theme)
        magnified = max(density, min(side / designed for side, designed in zip(pixels, _DESIGNED)))
        scale = min(magnified, *(side / smallest for side, smallest in zip(pixels, _SMALLEST)))
        self._brush: Brush | None = None
        with styled(theme):
            self.page = page = Page(pixels, scale, theme, Words(look.lang))
            self._lay_out(script, look)
            # Poses need an Axes of their own over the whole figure, or blitting smears the other panels.
            overall = page.axes(page.box)
            overall.set(zorder=2, navigate=False)
            overall.set_axis_off()
            poses = [Pose(self, k) for k in range(len(script.clock.readings))]
            for pose in poses:
                pose.set_clip_on(False)
                pose.set_visible(pose is poses[-1])
                overall.add_artist(pose)
        fps = look.fps or pacing.FPS
        frames = [[pose] for pose, hold in zip(poses, pacing.holds(len(poses), fps)) for _ in range(hold)]
        self._fps, self._repeat = fps, look.loop != 1
        self.animation = self._animated(frames)
        # Only the one that users are given may start playing when the figure is drawn.
        page.figure.canvas.mpl_disconnect(self.animation._first_draw_id)  # type: ignore[attr-defined]

    def _animated(self, frames: Sequence[Sequence[Artist]]) -> ArtistAnimation:
        animation = ArtistAnimation(self.page.figure, frames, interval=1000 / self._fps, repeat=self._repeat)
        animation._draw_was_started = True  # type: ignore[attr-defined]  # an unused one is no mistake
        return animation

    @cached_property
    def calm_animation(self) -> ArtistAnimation:
        """The animation with the timing of a saved file, which takes a drawing of each picture to find."""
        with self.film() as film:
            shots = without_strobing(film, enumerate(film.holds), self._fps)
            frames = [film.frames[index] for index, _, hold in shots for _ in range(hold)]
        return self._animated(frames)

    def _lay_out(self, script: Script, look: Look) -> None:
        page = self.page
        box = draw_header(page, look.title_or(script.title), script.subtitle, script.clock)
        if look.panels:
            columns = min(len(look.panels), _PANELS_ACROSS, max(1, int(box.width // 280)))
            rows = math.ceil(len(look.panels) / columns)
            strip = box
            if script.arrange:
                box, strip = box.split_bottom(min(rows * _PANEL_ROW - 20, 0.42 * box.height), 20)
            frames = script.frames()
            for panel, cell in zip(look.panels, strip.grid(rows, columns, 28, 16)):
                draw_panel(page, cell, panel, frames)
        if script.arrange:
            script.arrange(page, box)

    def paint(self, renderer: Any, index: int) -> None:
        page = self.page
        if self._brush is None or not self._brush.fits(renderer, page.transform):
            self._brush = Brush(renderer, page.transform)
        with styled(page.theme):
            for painter in page.painters:
                painter(self._brush, index)

    def film(self, surveyor: MakeSurveyor = Surveyor) -> Film:
        return Film(self.animation, surveyor=surveyor)

    def point(self, event: str, x: float, y: float, index: int) -> bool | dict[str, Any]:
        """Pass a pointer event, in pixels from the top left, to whichever panel wants it."""
        answers = (pointer(event, x / self.page.scale, y / self.page.scale, index) for pointer in self.page.pointers)
        return next(filter(None, answers), False)
