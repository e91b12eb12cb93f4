"""The pictures of a run that is still going, where each is a new scene of all that is known so far."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from matplotlib.backends.backend_agg import RendererAgg

from gdviz.draw.brush import Brush
from gdviz.draw.layer import Pixels, pixels_of
from gdviz.draw.page import Page
from gdviz.draw.style import styled
from gdviz.draw.text import Style
from gdviz.scene.scene import Scene
from gdviz.scene.stage import lay_out, page_for


@dataclass(frozen=True)
class _Artists:
    """What `make(page, *values)` adds to a page. As a value, it names a layer of the Brush."""

    page: Page
    make: Callable[..., None]
    values: tuple[Hashable, ...]

    def __call__(self, brush: Brush) -> None:
        figure = self.page.figure
        self.make(self.page, *self.values)
        for artist in [*figure.axes, *figure.artists]:
            artist.draw(brush.renderer)
            artist.remove()


def _special_text(page: Page, place: tuple[Any, ...], more: tuple[tuple[str, Any], ...]) -> None:
    page.text(*place, **dict(more))


class _PaintingPage(Page):
    """A page that paints its fixed parts at once, and makes artists only for those that a Brush cannot draw."""

    def __init__(self, page: Page, brush: Brush) -> None:
        vars(self).update(vars(page), painters=[], pointers=[])
        vars(self).update(fill=brush.fill, line=brush.line, marks=brush.marks, image=brush.image)
        self._page, self._brush = page, brush

    def build(self, make: Callable[..., None], *values: Hashable) -> None:
        self._brush.layer(_Artists(self._page, make, values))

    def text(self, x: float, y: float, text: str, style: Style, align: str = "left", **more: Any) -> None:
        if more:
            self.build(_special_text, (x, y, text, style, align), tuple(more.items()))
        else:
            self._brush.text(x, y, text, style, align)

    def overlay(self, paint: Callable[[Brush], None]) -> None:
        self.animate(lambda brush, k: paint(brush))


class LivePictures:
    def __init__(self) -> None:
        self._size: object = None

    def pixels(self, scene: Scene, pixels: tuple[int, int], density: float = 1.0) -> Pixels:
        """The scene's one picture. The array is reused by the next call."""
        with styled(scene.theme):
            if self._size != (pixels, density):
                self._page, self._size = page_for(scene, pixels, density), (pixels, density)
                self._brush = Brush(RendererAgg(*pixels, self._page.dpi), self._page.transform)
                self._brush.fill(self._page.box.grown(2).corners, scene.theme.page)
                self._blank = pixels_of(self._brush.renderer).copy()
            picture, page = pixels_of(self._brush.renderer), _PaintingPage(self._page, self._brush)
            picture[:] = self._blank
            lay_out(scene, page)
            for painter in page.painters:
                painter(self._brush, 0)
        return picture
