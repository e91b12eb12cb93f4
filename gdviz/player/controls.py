"""The strip of buttons under the picture, and the list of keys."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

HEIGHT = 104  # on an ordinary screen
_FULL_WIDTH = 900  # in a narrower window the controls shrink
_MARGIN, _BUTTON, _GAP = 16, 28, 6
_ROWS = (83, 48, 17)  # middles, from the bottom
Action = Callable[[], None]


class Item(NamedTuple):
    """A button, or with no action a label."""

    text: str
    width: float
    action: Action | None = None
    strong: bool = False


def stepper(name: str, value: str, width: float, turn: Callable[[int], None], signs: str = "−+") -> list[Item]:
    down, up = Item(signs[0], _BUTTON, lambda: turn(-1)), Item(signs[1], _BUTTON, lambda: turn(1))
    shown = value if len(value) <= width / 8 else value[: int(width / 8) - 1] + "…"
    return [Item(name, 7.4 * len(name) + 8), down, Item(shown, width, strong=True), up]


class Controls(Artist):
    """Laid out in the window's own pixels, from the bottom left."""

    def __init__(self, figure: Figure, theme: Any) -> None:
        super().__init__()
        self._figure, self._theme = figure, theme
        self._parts: list[Artist] = []
        self.buttons: list[tuple[str, Bbox, Action]] = []
        self.track, self._unit = Bbox.null(), 1.0
        figure.add_artist(self)

    def _own(self, artist: Any) -> Any:
        artist.set_transform(IdentityTransform())
        artist.set_figure(self._figure)
        return artist

    def _points(self, pixels: float) -> float:
        return pixels * self._unit * 72 / self._figure.dpi

    def _text(self, x: float, y: float, text: str, colour: str, size: float = 14, **more: Any) -> Text:
        look: dict[str, Any] = {"family": "DejaVu Sans", "va": "center_baseline", "weight": "normal"} | more
        return self._own(
            Text(x, y, text, color=colour, size=self._points(size), parse_math=False, usetex=False, **look)
        )

    def _place(self, items: Sequence[Item], x: float, y: float) -> float:
        theme, unit = self._theme, self._unit
        for text, width, action, strong in items:
            box = Bbox.from_bounds(round(x), round(y - 14 * unit), round(width * unit), round(28 * unit))
            if action:
                edge = {"edgecolor": theme.rule, "linewidth": 72 / self._figure.dpi}
                self._parts.append(
                    self._own(Rectangle((box.x0, box.y0), box.width, box.height, facecolor=theme.page, **edge))
                )
                self.buttons.append((text, box, action))
            colour = theme.ink if action or strong else theme.secondary
            self._parts.append(self._text(x + box.width / 2, y, text, colour, ha="center"))
            x += (width + _GAP) * unit
        return x

    def lay_out(
        self, density: float, left: Sequence[Item], right: Sequence[Item], below: Sequence[Item], status: str
    ) -> None:
        """`left` and `right` stand on either side of the scrub bar."""
        theme, width = self._theme, self._figure.bbox.width
        self._unit = unit = min(density, width / _FULL_WIDTH)
        self.area = Bbox.from_bounds(0, 0, width, round(HEIGHT * density))
        self._parts = [self._own(Rectangle((0, 0), *self.area.size, facecolor=theme.card, linewidth=0))]
        self.buttons = []
        top, middle, bottom = (row * density for row in _ROWS)
        right_start = width - unit * (_MARGIN - _GAP + sum(item.width + _GAP for item in right))
        self.track = Bbox.from_extents(
            self._place(left, _MARGIN * unit, top) + 12 * unit, top, right_start - 14 * unit, top
        )
        self._place(right, right_start, top)
        self._place(below, _MARGIN * unit, middle)
        self._parts.append(self._text(_MARGIN * unit, bottom, status, theme.secondary, 13))
        self._parts.append(
            self._own(Line2D(self.track.intervalx, [top, top], color=theme.rule, linewidth=self._points(4)))
        )
        knob: dict[str, Any] = {"marker": "o", "markevery": [1], "markersize": self._points(13)}
        self._done = self._own(Line2D([], [], color=theme.ink, linewidth=self._points(4), **knob))

    def draw(self, renderer: Any) -> None:
        for part in self._parts:
            part.draw(renderer)

    def draw_progress(self, renderer: Any, share: float) -> None:
        self._done.set_data([self.track.x0, self.track.x0 + share * self.track.width], self.track.intervaly)
        self._done.draw(renderer)

    def draw_keys(self, renderer: Any, keys: Sequence[tuple[str, str]]) -> None:
        text = "\n".join(f"{key:<11}{meaning}" for key, meaning in keys)
        plate = {"facecolor": self._theme.page, "edgecolor": self._theme.ink, "pad": self._points(20)}
        x, y = self._figure.bbox.width / 2, (self._figure.bbox.height + HEIGHT * self._unit) / 2
        look = {
            "family": "DejaVu Sans Mono",
            "ha": "center",
            "va": "center",
            "multialignment": "left",
            "linespacing": 1.5,
        }
        self._text(x, y, text, self._theme.ink, 15, bbox=plate, **look).draw(renderer)

    def button_at(self, x: float, y: float) -> Action | None:
        return next((action for _, box, action in self.buttons if box.contains(x, y)), None)

    def on_track(self, x: float, y: float) -> bool:
        return self.track.padded(12 * self._unit).contains(x, y)

    def share_at(self, x: float) -> float:
        return (x - self.track.x0) / self.track.width
