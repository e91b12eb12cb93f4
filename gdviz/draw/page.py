"""The figure that a scene is laid out on. As a pen, it keeps what it draws as stock artists."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.layer import Pixels
from gdviz.draw.pen import Mark, as_path
from gdviz.draw.style import styled
from gdviz.draw.text import BASELINE, Style, lettering_of, shortened, shortened_apart, text_artist, width_of
from gdviz.draw.theme import Theme
from gdviz.wording.words import Words

Painter = Callable[[Brush, int], None]  # paints the moving parts of frame k
# Gets "press", "move" or "release", a place and a frame. True asks for a repaint; a dict changes settings.
Pointer = Callable[[str, float, float, int], bool | dict[str, object]]
DESIGNED = (960, 700)  # larger pictures are this layout, magnified
SMALLEST = (480, 340)  # down to here text keeps its size and lesser panels go; below, everything shrinks
LINE = 22  # from one line of small text to the next


def _exact_dpi(dpi: float, pixels: tuple[int, int]) -> float:
    """Within a hair of `dpi`, such that inches come back as whole pixels; a hair fewer would lose a row."""
    nearby = (dpi + 1e-10 * nudge for nudge in count())
    return next(near for near in nearby if all(side / near * near == side for side in pixels))


class ThemedFigure(Figure):
    """Fonts and tick labels read matplotlib's settings when they are drawn, so drawing enters the theme."""

    theme = Theme()

    def draw(self, renderer: Any) -> None:
        with styled(self.theme):
            super().draw(renderer)


class _Painted(Artist):
    """A fixed part that a Brush draws, since no stock artist suits both pixels and vectors."""

    def __init__(self, paint: Callable[[Brush], None]) -> None:
        super().__init__()
        self._paint = paint

    def draw(self, renderer: Any) -> None:
        self._paint(Brush(renderer, self.get_transform()))


class Page:
    def __init__(self, pixels: tuple[int, int], scale: float, theme: Theme, say: Words) -> None:
        self.theme, self.say, self.scale = theme, say, scale
        self.dpi = _exact_dpi(72 * scale, pixels)  # so that a point is a layout pixel
        self.figure = ThemedFigure((pixels[0] / self.dpi, pixels[1] / self.dpi), self.dpi)
        self.figure.theme = theme
        FigureCanvasAgg(self.figure)
        self.box = Box(0, 0, pixels[0] / scale, pixels[1] / scale)
        self.compact = self.box.width < 700 or self.box.height < 480
        self._to_figure = Affine2D().scale(1 / self.box.width, -1 / self.box.height).translate(0, 1)
        self.transform = self._to_figure + self.figure.transFigure
        self.painters: list[Painter] = []
        self.content = self.box  # the room for panels, once the header has taken its own
        self.shown: set[str] = set()  # what the chosen Slots say that they show
        self.pointers: list[Pointer] = []
        self.hint = ""  # what the pointer can do, for the window
        self.dragged: dict[int, Any] = {}  # what the pointer holds, by the plot that it is in
        self.fewest_digits = 0  # the room that a changing number gets, where its later values are not known
        self.missing: set[str] = set()  # the letters of its texts that no font has
        self.small = Style(15, theme.secondary, fonts=theme.fonts)
        self.body = self.small._replace(size=15 if self.compact else 16)
        self.heading = self.body._replace(colour=theme.ink, bold=True)
        self.digits = Style(15, theme.ink, mono=True)

    def animate(self, painter: Painter) -> None:
        """Add something that moves. Painters run in the order added, above all that is fixed."""
        self.painters.append(painter)

    def overlay(self, paint: Callable[[Brush], None]) -> None:
        """Add something fixed that lies above the moving things added so far."""
        self.animate(lambda brush, k: brush.layer(paint))

    def build(self, make: Callable[..., None], *values: Hashable) -> None:
        """Add something fixed that `make(page, *values)` builds of matplotlib's own parts."""
        make(self, *values)

    def axes(self, box: Box, kind: type[Axes] = Axes) -> Any:
        return self.figure.add_axes(self.position(box), axes_class=kind)

    def position(self, box: Box) -> tuple[float, float, float, float]:
        left, bottom = self._to_figure.transform((box.left, box.bottom))
        return left, bottom, box.width / self.box.width, box.height / self.box.height

    def _check_letters(self, texts: Sequence[str], style: Style) -> None:
        """Every text passes here while the page is laid out, including those that only a Brush draws later."""
        for text in texts:
            self.missing.update(lettering_of(text, style).missing)

    def width(self, text: str | Sequence[str], style: Style, math: bool = False) -> float:
        """Of a text, or of the widest of several."""
        texts: Sequence[str] = text
        if isinstance(text, str):
            texts = [text]
        elif style.mono:
            texts = [max([*text, "0" * self.fewest_digits], key=len)]
        self._check_letters(texts, style)
        return max((width_of(one, style, self.dpi, math) for one in texts), default=0.0)

    def fit(self, text: str, style: Style, room: float) -> str:
        self._check_letters([text], style)
        return shortened(text, style, self.dpi, room)

    def fit_all(self, texts: Sequence[str], style: Style, room: float) -> list[str]:
        self._check_letters(texts, style)
        return shortened_apart(texts, style, self.dpi, room)

    def first_fitting(self, texts: Sequence[str], style: Style, room: float) -> str:
        """The first wording that fits whole, or nothing."""
        return next((text for text in texts if self.width(text, style) <= room), "")

    def coloured(self, colour: str, bold: bool = False) -> Style:
        return self.small._replace(colour=self.theme.legible(colour), bold=bold)

    def keep(self, artist: Artist, clip: Box | None = None) -> None:
        artist.set(transform=self.transform, zorder=1)
        self.figure.add_artist(artist)
        if clip:
            artist.set_clip_box(self._on_figure(clip))

    def _on_figure(self, box: Box) -> TransformedBbox:
        return TransformedBbox(Bbox.from_extents(box.left, box.bottom, box.right, box.top), self.transform)

    def fill(self, outline: Any, colour: str, clip: Box | None = None) -> None:
        self.keep(PathPatch(as_path(outline), facecolor=colour, linewidth=0, antialiased=False, snap=False), clip)

    def line(
        self, points: Any, colour: str, width: float, dashes: Sequence[float] = (), clip: Box | None = None
    ) -> None:
        x, y = np.reshape(points, (-1, 2)).T
        style: Any = (0, [dash / width for dash in dashes]) if dashes else "-"
        self.keep(Line2D(x, y, color=colour, linewidth=width, linestyle=style, solid_capstyle="butt"), clip)

    def marks(self, points: Any, mark: Mark, clip: Box | None = None) -> None:
        x, y = np.reshape(points, (-1, 2)).T
        edge: dict[str, Any] = {"mec": mark.edge or "none", "mew": mark.edge_width if mark.edge else 0}
        self.keep(Line2D(x, y, ls="none", marker=mark.shape, ms=mark.size, mfc=mark.face or "none", **edge), clip)

    def image(self, box: Box, pixels: Pixels) -> None:
        image = BboxImage(self._on_figure(box), interpolation="nearest", origin="lower")
        image.set_data(pixels)
        self.keep(image)

    def mesh(self, points: Any, colours: Any, clip: Box | None = None) -> None:
        self.keep(_Painted(lambda brush: brush.mesh(points, colours, clip)))

    def text(self, x: float, y: float, text: str, style: Style, align: str = "left", **more: Any) -> None:
        if text:
            self._check_letters([text], style)
            drop = BASELINE * style.size
            x, y = (x + drop, y) if more.get("rotation") else (x, y + drop)
            x, y = round(x * self.scale) / self.scale, round(y * self.scale) / self.scale
            self.keep(text_artist(x, y, text, style, horizontalalignment=align, **more))

    def caption(self, box: Box, heading: str, *details: str) -> Box:
        """A panel's heading and the first of its details that fits. Returns the room below."""
        heading = self.fit(heading, self.heading, box.width)
        self.text(box.left, box.top + 10, heading, self.heading)
        left = box.left + self.width(heading, self.heading) + 9
        self.text(left, box.top + 10, self.first_fitting(details, self.small, box.right - left), self.small)
        return box.inset(top=30)
