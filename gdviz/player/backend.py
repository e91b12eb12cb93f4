"""Windows from matplotlib's own backends, without pyplot and so without touching the user's backend."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from gdviz.draw.layer import Pixels, pixels_of
from gdviz.errors import InputError

SMALLEST = (640, 440)
CLOSING_KEYS = ("q", "escape", "ctrl+w", "cmd+w")
_SCREEN_SHARE = 0.9
_NATIVE_MACOS = {"matplotlib.backends._macosx", "matplotlib.backends.backend_macosx"}


class NoWindow(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Write a file with -o instead, as in -o out.gif.")
        self.cause = cause


def paste(canvas: Any, picture: Pixels | None) -> None:
    """Put a picture in the top left of a window's pixels."""
    if picture is not None:
        window = pixels_of(canvas.get_renderer())
        height, width = map(min, window.shape[:2], picture.shape[:2])
        window[:height, :width] = picture[:height, :width]


class Toolkit:
    """What differs between Tk and Qt. Making one raises ImportError if the toolkit is missing."""

    canvas_class: Any
    manager: Any

    def open(self, figure: Figure, title: str, on_close: Callable[[], None]) -> None:
        with matplotlib.rc_context({"toolbar": "None"}):
            self.manager = self.canvas_class.new_manager(figure, 0)
        figure.canvas.mpl_disconnect(self.manager.key_press_handler_id)  # matplotlib's own keys would clash
        figure.canvas.mpl_connect("close_event", lambda event: on_close())
        self.manager.set_window_title(title)

    @property
    def density(self) -> float:
        """The screen's pixels to one of ours, to the nearest quarter: Tk reports such as 1.0008."""
        return max(1.0, round(4 * self.manager.canvas.device_pixel_ratio) / 4)

    def take_events(self) -> None:
        self.manager.canvas.flush_events()

    def close(self) -> None:
        raise NotImplementedError

    @staticmethod
    def fitted(size: Iterable[float], screen: Iterable[float]) -> list[int]:
        return [round(min(side, _SCREEN_SHARE * room)) for side, room in zip(size, screen)]


class Tk(Toolkit):
    def __init__(self) -> None:
        from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg

        self.canvas_class = FigureCanvasTkAgg
        self._raised: list[BaseException] = []

    def open(self, figure: Figure, title: str, on_close: Callable[[], None]) -> None:
        from tkinter import TclError

        try:
            super().open(figure, title, on_close)
        except (TclError, ImportError):
            raise NoWindow("A window cannot be opened: the display does not answer.") from None
        window = self.manager.window
        window.minsize(*SMALLEST)
        window.maxsize(window.winfo_screenwidth(), window.winfo_screenheight())
        self._wanted, self._on_close = tuple(figure.bbox.size), on_close
        self._fit()
        # matplotlib learns the screen's density only when the canvas appears, and then enlarges the canvas by it.
        figure.canvas.get_tk_widget().bind("<Map>", lambda event: self._fit(), add="+")  # type: ignore[attr-defined]
        # If another program destroys the window, X refuses Tk's next request. Tk forgives that only while it still
        # knows the window, and otherwise ends the process, so a question to X fetches the refusal at once.
        window.bind("<Unmap>", lambda event: window.winfo_pointerxy(), add="+")
        window.report_callback_exception = lambda kind, error, history: self._raised.append(error)
        self.manager.show()
        window.protocol("WM_DELETE_WINDOW", on_close)

    def _fit(self) -> None:
        """Size the canvas for the screen's density, within the screen. A size that the user has set wins."""
        canvas = self.manager.canvas
        size = [side * self.density for side in self._wanted]
        self.manager.resize(*self.fitted(size, self.manager.window.maxsize()))
        widget = canvas.get_tk_widget()
        if widget.winfo_ismapped():  # if its size stays, Tk says nothing, and the figure would stay enlarged
            widget.event_generate("<Configure>", width=widget.winfo_width(), height=widget.winfo_height())

    def take_events(self) -> None:
        """Tk would print an exception from one of its callbacks and go on, even if it is Ctrl-C."""
        super().take_events()
        if not self._exists():  # destroyed from outside; the redraws that were still queued had nothing to draw on
            self._on_close()
        elif self._raised:
            raise self._raised.pop()

    def _exists(self) -> bool:
        from tkinter import TclError

        try:
            return bool(self.manager.canvas.get_tk_widget().winfo_exists())
        except TclError:
            return False

    def close(self) -> None:
        from tkinter import TclError

        with suppress(TclError):  # already gone
            for pending in self.manager.window.tk.splitlist(self.manager.window.tk.call("after", "info")):
                self.manager.window.tk.call("after", "cancel", pending)
            self.manager.window.destroy()


class Qt(Toolkit):
    def __init__(self) -> None:
        from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
        from matplotlib.backends.qt_compat import QtWidgets  # type: ignore[attr-defined]

        self.canvas_class, self._widgets = FigureCanvasQTAgg, QtWidgets

    def open(self, figure: Figure, title: str, on_close: Callable[[], None]) -> None:
        # Made here because matplotlib would insist on a display, which Qt's offscreen platform does not need.
        self._application = self._widgets.QApplication.instance() or self._widgets.QApplication(["gdviz"])
        wanted = tuple(figure.bbox.size)
        super().open(figure, title, on_close)
        window = self.manager.window
        window.setMinimumSize(*SMALLEST)
        screen = window.screen().availableGeometry()
        window.resize(*self.fitted(wanted, (screen.width(), screen.height())))
        self.manager.show()

    def close(self) -> None:
        with suppress(RuntimeError):  # already gone
            self.manager.destroy()


def toolkit() -> Toolkit:
    """Tk, or Qt where Tk is missing or matplotlib's backend is set to Qt, or on macOS to `macosx`."""
    headless = sys.platform not in ("win32", "darwin") and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    backend = str(matplotlib.rcParams._get("backend")).lower()  # as it stands: reading it the usual way chooses one
    wants_qt = "qt" in backend or backend == "macosx"
    if headless and not (wants_qt and "QT_QPA_PLATFORM" in os.environ):
        raise NoWindow("A window cannot be opened: there is no display.")
    # Tk aborts Python if matplotlib's native backend has set the application up before it.
    tk_would_abort = sys.platform == "darwin" and not _NATIVE_MACOS.isdisjoint(sys.modules)
    for kind in (Qt,) if headless or tk_would_abort else (Qt, Tk) if wants_qt else (Tk, Qt):
        with suppress(ImportError):
            return kind()
    if tk_would_abort:
        raise InputError(
            "A Tk window would crash Python now that matplotlib's macosx backend is in use."
            ' Install "gdviz[qt]", or call matplotlib.use("TkAgg") before your first figure.'
        )
    raise NoWindow('A window needs a toolkit: install Python\'s tkinter or "gdviz[qt]".')
