"""A scene laid out at one size: its figure, its Frames, and the ArtistAnimation on it."""

from functools import cached_property
from typing import TYPE_CHECKING

from matplotlib.animation import ArtistAnimation
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase

from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.fonts import missing_note
from gdviz.draw.page import DESIGNED, SMALLEST, Page
from gdviz.draw.style import DRAWING, styled
from gdviz.report import note
from gdviz.scene.arranging import layout_of
from gdviz.scene.captions import draw_captions
from gdviz.scene.film import Film
from gdviz.scene.flashes import without_strobing
from gdviz.scene.header import draw_header, within_margins
from gdviz.scene.internals import mark_as_used
from gdviz.scene.slots import Slot
from gdviz.scene.survey import MakeSurveyor, Surveyor
from gdviz.scene.timeline import FPS, Timeline

if TYPE_CHECKING:
    from gdviz.scene.scene import Scene

_LIVE_DIGITS = 8


def page_for(scene: "Scene", pixels: tuple[int, int], density: float) -> Page:
    """`density` is how many pixels a screen gives to one of ours."""
    magnified = max(density, min(side / designed for side, designed in zip(pixels, DESIGNED)))
    scale = min(magnified, *(side / smallest for side, smallest in zip(pixels, SMALLEST)))
    return Page(pixels, scale, scene.theme, scene.say)


def draw_title(scene: "Scene", page: Page, clock: Timeline | None) -> Box:
    """The header, if the scene has one. Returns the room below it."""
    if not scene.settings.header:
        return within_margins(page)
    return draw_header(
        page, scene.title, scene.subtitle, clock, scene.typeset if scene.settings.subtitle is None else ""
    )


def lay_out(scene: "Scene", page: Page, on_sheet: bool = False) -> list[tuple[Slot, Box]]:
    """Draw the scene's fixed parts on the page and add its painters. Returns each panel with its box.

    On a sheet of stills the title stands once, above them all, and each has its clock.
    """
    timeline, captions = scene.timeline, scene.timeline.captions
    page.fewest_digits = _LIVE_DIGITS if timeline.is_live else 0
    if on_sheet:
        room, captions = draw_header(page, "", (), timeline), {k: captions[k] for k in timeline.stills if k in captions}
    else:
        room = draw_title(scene, page, timeline)
    page.content = draw_captions(page, room, captions)
    panels = layout_of(scene, page).placed(page.content)
    page.shown = {slot.shows for slot, _ in panels}
    for slot, box in panels:
        slot.draw(box)  # type: ignore[misc]
    return panels


class Pose(Artist):
    """One frame of the animation. It has no parts of its own: drawing it paints everything that moves."""

    def __init__(self, stage: "Stage", index: int) -> None:
        super().__init__()
        self._stage, self.index = stage, index

    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible():
            self._stage.paint(renderer, self.index)


class Stage:
    def __init__(self, scene: "Scene", pixels: tuple[int, int], density: float = 1.0, on_sheet: bool = False) -> None:
        self._brush: Brush | None = None
        self._fps, self._repeat = scene.settings.fps or FPS, scene.settings.loop != 1
        self._timeline, self._holds = scene.timeline, scene.timeline.holds(self._fps)
        with styled(scene.theme):
            self.page = page = page_for(scene, pixels, density)
            self.panels = lay_out(scene, page, on_sheet)
            # Poses need an Axes of their own over the whole figure, or blitting smears the other panels.
            overall = page.axes(page.box)
            overall.set(zorder=2, navigate=False)
            overall.set_axis_off()
            self.poses = [Pose(self, k) for k in range(len(scene.timeline))]
            for pose in self.poses:
                pose.set_clip_on(False)
                pose.set_visible(pose is self.poses[-1])
                overall.add_artist(pose)
        if page.missing:
            note(missing_note(page.missing))

    def paint(self, renderer: RendererBase, index: int) -> None:
        page = self.page
        with styled(page.theme):
            if self._brush is None or not self._brush.fits(renderer, page.transform):
                self._brush = Brush(renderer, page.transform)
            for painter in page.painters:
                painter(self._brush, index)

    def film(self, dpi: float | None = None, surveyor: MakeSurveyor = Surveyor) -> Film:
        ticks = ([pose] for pose, hold in zip(self.poses, self._holds) for _ in range(hold))
        film = Film(self.page.figure, ticks, self._fps, dpi, surveyor)
        film.pauses, film.is_timed = self._timeline.captions.keys(), self._timeline.seconds is not None
        return film

    @cached_property
    def animation(self) -> ArtistAnimation:
        """With the timing of a saved file, which takes a drawing of each picture to find."""
        with DRAWING, self.film() as film:
            shots = without_strobing(film, enumerate(film.holds), self._fps)
            frames = [[self.poses[index]] for index, _, hold in shots for _ in range(hold)]
        animation = ArtistAnimation(self.page.figure, frames, interval=1000 / self._fps, repeat=self._repeat)
        mark_as_used(animation)
        return animation

    def point(self, event: str, x: float, y: float, index: int) -> bool | dict[str, object]:
        """Pass a pointer event, in pixels from the top left, to whichever panel wants it."""
        answers = (pointer(event, x / self.page.scale, y / self.page.scale, index) for pointer in self.page.pointers)
        return next(filter(None, answers), False)
