"""Windows from matplotlib's own backends, without pyplot and so without touching the user's backend."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from gdviz.errors import InputError

SMALLEST = (640, 440)
_WAY_OUT = "Write a file with -o instead, as in -o out.gif."
_SCREEN_SHARE = 0.9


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

    def close(self) -> None:
        raise NotImplementedError

    @staticmethod
    def fitted(size: Iterable[float], screen: Iterable[float]) -> list[int]:
        return [round(min(side, _SCREEN_SHARE * room)) for side, room in zip(size, screen)]


class Tk(Toolkit):
    def __init__(self) -> None:
        from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg

        self.canvas_class = FigureCanvasTkAgg

    def open(self, figure: Figure, title: str, on_close: Callable[[], None]) -> None:
        from tkinter import TclError

        try:
            super().open(figure, title, on_close)
        except (TclError, ImportError):
            raise InputError(f"A window cannot be opened: the display does not answer. {_WAY_OUT}") from None
        window = self.manager.window
        window.minsize(*SMALLEST)
        window.maxsize(window.winfo_screenwidth(), window.winfo_screenheight())
        width, height = self.fitted(tuple(figure.bbox.size), window.maxsize())
        self.manager.resize(width, height)
        self.manager.show()
        window.protocol("WM_DELETE_WINDOW", on_close)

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
    """Tk, or Qt where Tk is missing or matplotlib's backend is set to Qt."""
    headless = sys.platform not in ("win32", "darwin") and not os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    wants_qt = "qt" in str(matplotlib.get_backend(auto_select=False)).lower()
    if headless and not (wants_qt and "QT_QPA_PLATFORM" in os.environ):
        raise InputError(f"A window cannot be opened: there is no display. {_WAY_OUT}")
    for kind in (Qt,) if headless else (Qt, Tk) if wants_qt else (Tk, Qt):
        with suppress(ImportError):
            return kind()
    raise InputError(f'A window needs a toolkit: install Python\'s tkinter or "gdviz[qt]". {_WAY_OUT}')
