"""Playing in a notebook, where a scene is a video in a cell's output."""

import sys
import tempfile
from base64 import b64encode
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gdviz.export.html import video_element
from gdviz.export.job import Reel
from gdviz.export.saving import write
from gdviz.options.settings import Playback


class ShownSettings(dict[str, Any]):
    """What `show()` returns in a notebook: a dict that a cell does not print under the video."""

    def _ipython_display_(self) -> None:
        pass


def running_cell() -> int | None:
    """The number of the notebook cell that is running, or None outside a notebook."""
    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell.execution_count if hasattr(shell, "kernel") else None


def cell_output(reel: Reel, playback: Playback) -> dict[str, str]:
    """The video, and its last frame for viewers that play none, such as GitHub, each under its MIME type."""
    with tempfile.TemporaryDirectory() as folder:
        video, still = Path(folder) / "scene.mp4", Path(folder) / "scene.png"
        [saved] = write(reel, [video], playback)
        write(reel, [still], Playback())  # a size budget is for the video
        png = still.read_bytes()
        html = video_element(video.read_bytes(), reel, saved["width"], playback.loop, png)
    return {"text/html": html, "image/png": b64encode(png).decode()}


def display(output: dict[str, str]) -> None:
    import_module("IPython.display").display(output, raw=True)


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
