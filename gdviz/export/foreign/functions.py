"""A FuncAnimation's frames. matplotlib's own `save` runs it, so the user's function is called just as it would be."""

import math
from contextlib import ExitStack
from io import BytesIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.animation import AbstractMovieWriter, FuncAnimation
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color
from PIL import Image

from gdviz.draw.layer import Pixels
from gdviz.errors import InputError
from gdviz.export.foreign.redrawing import Redrawer, has_layout_engine
from gdviz.export.foreign.spool import Spool
from gdviz.interrupts import stop_if_interrupted
from gdviz.options import limits
from gdviz.scene.internals import frame_count, has_drawing_listeners, overridden, parts_of


class _Recorder(AbstractMovieWriter):
    """A writer for matplotlib that spools its frames."""

    def __init__(self, animation: FuncAnimation, fps: float, stack: ExitStack) -> None:
        super().__init__()
        self._animation, self._rate, self._stack = animation, fps, stack
        self._redrawer: Redrawer | None = None
        canvas = parts_of(animation).figure.canvas
        # matplotlib draws such a canvas once more for each frame. That matters only to listeners and layout engines.
        self._draws_twice = isinstance(canvas, FigureCanvasAgg) and type(canvas).draw_idle is FigureCanvasBase.draw_idle

    def setup(self, fig: Any, outfile: Any, dpi: float | None = None) -> None:
        self.fig, self.dpi = fig, dpi or fig.dpi
        limits.within(max(self.frame_size), limits.PIXELS, "pixels a side", "Lower the dpi.")
        self.spool = self._stack.enter_context(Spool(fig, self.frame_size, self._rate))

    def _supports_transparency(self) -> bool:
        return True

    def _needs_savefig(self) -> bool:
        """Whether it would do more than draw the figure as it is."""
        colour = mpl.rcParams["savefig.facecolor"]
        is_recoloured = mpl.rcParams["savefig.transparent"] or not (
            colour == "auto" or same_color(colour, self.fig.get_facecolor())
        )
        return is_recoloured or has_drawing_listeners(self._animation)

    def _by_savefig(self) -> Pixels:
        if self._draws_twice:
            self.fig.canvas.draw()
        self.fig.savefig(raw := BytesIO(), format="rgba", dpi=self.dpi)
        picture = Image.frombuffer("RGBA", self.frame_size, raw.getvalue())
        return np.array(Image.alpha_composite(Image.new("RGBA", self.frame_size, "white"), picture))

    def _redrawn(self) -> Pixels:
        figure: Any = self.fig
        is_sure = self._redrawer and self._redrawer.is_sure()
        if self._draws_twice and has_layout_engine(figure) and not is_sure:
            figure.get_layout_engine().execute(figure)
        self._redrawer = self._redrawer or Redrawer(figure)
        return self._redrawer.pixels()

    def grab_frame(self, **options: Any) -> None:
        stop_if_interrupted()
        limits.within(len(self.spool.holds) + 1, limits.FRAMES, "frames", "Give FuncAnimation a save_count.")
        if self.frame_size != self.spool.size:
            raise InputError("The animation changes its figure's size, and a file has one. Set it beforehand.")
        self.spool.add(self._by_savefig() if self._needs_savefig() else self._redrawn())

    def finish(self) -> None:
        pass


def recorded(animation: FuncAnimation, fps: float, dpi: float | None) -> Spool:
    """The caller closes it."""
    if (count := frame_count(animation)) == math.inf:
        raise InputError("This FuncAnimation never ends. Give it frames= or save_count=.")
    limits.within(count or 0, limits.FRAMES, "frames")
    with ExitStack() as stack:
        recorder = _Recorder(animation, fps, stack)
        figure = parts_of(animation).figure
        dpi = dpi or (figure.dpi if mpl.rcParams["savefig.dpi"] == "figure" else mpl.rcParams["savefig.dpi"])
        own_dpi = figure.dpi
        try:
            figure.set_dpi(dpi)
            with overridden(figure.canvas, "draw_idle", lambda *_, **__: None):
                animation.save("", writer=recorder, dpi=dpi)
        finally:
            figure.set_dpi(own_dpi)
        if not recorder.spool.holds:
            raise InputError("The FuncAnimation gives no frames. If they come from a generator, make a new one.")
        stack.pop_all()
    return recorder.spool
