"""Where the pictures of a running loop go: a bare window, or the output of a notebook's cell."""

from base64 import b64encode
from importlib import import_module
from io import BytesIO
from typing import Any, Protocol

from matplotlib.figure import Figure
from PIL import Image

from gdviz.draw.layer import Pixels
from gdviz.player.backend import CLOSING_KEYS, SMALLEST, paste, toolkit
from gdviz.player.showing import running_cell
from gdviz.scene.live import LivePictures
from gdviz.scene.scene import Scene

_DPI = 96


class View(Protocol):
    def is_open(self) -> bool:
        """It takes the user's keys and clicks first."""

    def show(self, scene: Scene) -> None: ...

    def close(self) -> None: ...


class WindowView:
    def __init__(self, scene: Scene) -> None:
        self._toolkit, self._pictures, self._is_open = toolkit(), LivePictures(), True
        self._picture: Pixels | None = None
        inches = [max(side, least) / _DPI for side, least in zip(scene.size, SMALLEST)]
        figure = Figure((inches[0], inches[1]), _DPI, facecolor=scene.theme.page)
        figure.set_layout_engine("none")
        self._toolkit.open(figure, f"gdviz: {scene.title}", self._on_close)
        self._canvas: Any = figure.canvas
        self._canvas.mpl_connect("key_press_event", self._on_key)
        self._canvas.mpl_connect("draw_event", lambda event: paste(self._canvas, self._picture))

    def _on_key(self, event: Any) -> None:
        if event.key in CLOSING_KEYS:
            self._on_close()

    def _on_close(self) -> None:
        self._is_open = False

    def is_open(self) -> bool:
        self._toolkit.take_events()
        return self._is_open

    def show(self, scene: Scene) -> None:
        width, height = self._canvas.get_width_height(physical=True)
        self._picture = self._pictures.pixels(scene, (max(width, 160), max(height, 120)), self._toolkit.density)
        paste(self._canvas, self._picture)
        self._canvas.blit()
        self._toolkit.take_events()

    def close(self) -> None:
        self._toolkit.close()


class CellView:
    def __init__(self) -> None:
        self._pictures = LivePictures()
        self._handle: Any = None

    def is_open(self) -> bool:
        return True

    def show(self, scene: Scene) -> None:
        self._picture, self._title = self._pictures.pixels(scene, scene.size), scene.title
        self._display("jpeg")  # a PNG takes several times as long to make

    def _display(self, kind: str) -> None:
        file = BytesIO()
        Image.fromarray(self._picture).convert("RGB").save(file, kind, quality=90, subsampling=0)
        output = {f"image/{kind}": b64encode(file.getvalue()).decode(), "text/plain": f"<gdviz: {self._title}>"}
        if self._handle:
            self._handle.update(output, raw=True)
        else:
            self._handle = import_module("IPython.display").display(output, raw=True, display_id=True)

    def close(self) -> None:
        """The last picture stays in the cell, exact."""
        if self._handle:
            self._display("png")


def view_for(scene: Scene) -> View:
    """Raises InputError where there is no display."""
    return WindowView(scene) if running_cell() is None else CellView()
