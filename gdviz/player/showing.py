"""Showing a scene: in the window or, in a notebook, as a video in the cell's output."""

import sys
import tempfile
from base64 import b64encode
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gdviz.export.html import video_element
from gdviz.export.saving import write
from gdviz.options.settings import Playback
from gdviz.report import listening
from gdviz.scene.scene import Scene


class ShownSettings(dict[str, Any]):
    """What `show()` returns in a notebook: a dict that a cell does not print under the video."""

    def _ipython_display_(self) -> None:
        pass


def running_cell() -> int | None:
    """The number of the notebook cell that is running, or None outside a notebook."""
    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.execution_count if hasattr(shell, "kernel") else None


def cell_output(scene: Scene) -> dict[str, str]:
    """The video, and its last frame for viewers that play none, such as GitHub, each under its MIME type."""
    with tempfile.TemporaryDirectory() as folder:
        video, still = Path(folder) / "scene.mp4", Path(folder) / "scene.png"
        with listening(quiet=bool(scene.timeline.stills)):  # they are for the PNG
            [saved] = write(scene, [video], scene.settings, is_embedded=True)
        with listening(quiet=True):
            write(scene, [still], Playback())  # a size budget is for the video
        png = still.read_bytes()
        html = video_element(video.read_bytes(), scene.alt, saved["width"], scene.settings.loop, png)
    return {"text/html": html, "image/png": b64encode(png).decode(), "text/plain": repr(scene)}


def _display(output: dict[str, str]) -> None:
    import_module("IPython.display").display(output, raw=True)


def show(scene: Scene) -> dict[str, Any]:
    if (cell := running_cell()) is None:
        from gdviz.player.window import Player

        return Player(scene).run()
    _display(cell_output(scene))
    scene.shown_in_cell = cell
    return ShownSettings(scene.settings.given())


def display_as_value(scene: Scene) -> None:
    """As a cell's value a scene plays, unless that cell has shown it already."""
    if (cell := running_cell()) is None:
        _display({"text/plain": repr(scene)})
    elif cell != scene.shown_in_cell:
        _display(cell_output(scene))


def choose_text_bars() -> None:
    """In a notebook without ipywidgets, have `tqdm.auto`, which Optuna imports, take its text bars from the start.

    It ends up with them anyway, but first looks for widgets and warns that there are none. It looks only if it
    finds IPython among the loaded modules.
    """
    if "tqdm.auto" not in sys.modules and running_cell() is not None and not find_spec("ipywidgets"):
        ipython = sys.modules.pop("IPython")
        try:
            import_module("tqdm.auto")
        finally:
            sys.modules["IPython"] = ipython
