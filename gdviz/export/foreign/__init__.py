"""Anyone's ArtistAnimation or FuncAnimation, checked and ready to be saved."""

import math
from contextlib import AbstractContextManager, ExitStack, nullcontext

from matplotlib.animation import Animation, ArtistAnimation, FuncAnimation

from gdviz.errors import InputError, described, quoted
from gdviz.export.foreign.artists import check_frames
from gdviz.export.foreign.functions import recorded
from gdviz.export.foreign.spool import Shrunk, Spool
from gdviz.options import checks
from gdviz.options.settings import checked
from gdviz.scene.film import Film
from gdviz.scene.frames import Frames
from gdviz.scene.internals import mark_as_used, parts_of


class ForeignAnimation(ExitStack):
    """Closing it frees the frames that a FuncAnimation has made."""

    def __init__(self, animation: object, needs_interval: bool) -> None:
        super().__init__()
        if isinstance(animation, Animation):
            mark_as_used(animation)  # it was not forgotten, even if it is refused
        if not isinstance(animation, ArtistAnimation | FuncAnimation):
            raise InputError(
                f"gdviz.save takes a Scene, a FuncAnimation or an ArtistAnimation, not {described(animation)}."
            )
        self._animation = animation
        self._figure, self._frames, interval, self.repeat, delay = parts_of(animation)
        if isinstance(animation, ArtistAnimation):
            check_frames(self._frames, self._figure)
        if needs_interval and not 0 < interval < math.inf:
            raise InputError(
                f"An interval of {quoted(interval)} gives no frame rate. Make it above 0 ms, or pass fps=."
            )
        self._fps = 1000 / interval if needs_interval else math.nan
        self.repeat_delay = checked("repeat_delay", checks.not_negative, delay) / 1000
        self._spool: Spool | None = None

    def film(self, scale: float, dpi: float | None) -> AbstractContextManager[Frames]:
        """A FuncAnimation is run only once, so its smaller frames are resampled and not drawn again."""
        if not isinstance(self._animation, FuncAnimation):
            return Film(self._figure, self._frames, self._fps, (dpi or self._figure.dpi) * scale)
        self._spool = self._spool or self.enter_context(recorded(self._animation, self._fps, dpi))
        return nullcontext(self._spool if scale == 1 else Shrunk(self._spool, scale))
