"""A computed run and its settings, ready to be saved, shown or embedded."""

import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from matplotlib.animation import ArtistAnimation
from matplotlib.figure import Figure

from gdviz.arrays import evenly
from gdviz.draw.fonts import missing_note
from gdviz.draw.style import styled
from gdviz.draw.theme import Theme
from gdviz.errors import InputError, quoted
from gdviz.export.foreign import films_at
from gdviz.export.job import Reel
from gdviz.export.saving import write
from gdviz.options.settings import Look, Playback
from gdviz.player import notebook
from gdviz.player.playable import Dials
from gdviz.report import is_quiet, listening, note
from gdviz.scene.film import Film
from gdviz.scene.panel import Panel
from gdviz.scene.script import Clock, Script
from gdviz.scene.stage import Stage, pixels_for
from gdviz.wording.words import Words


def _strict(value: Any) -> Any:
    """Plain values that strict JSON can hold: what is not finite becomes None."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _strict(value.tolist())
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _own_script(values: list[Any], subtitle: str, clock: str | None, look: Look) -> Script:
    shown = evenly(len(values), look.frames)
    readings = [f"{index + 1}/{len(values)}" for index in shown]
    ticking = Clock(clock or Words(look.lang)("frame"), readings, ((shown + 1) / len(values)).tolist())
    alt = ". ".join(filter(None, [look.title, subtitle])) or "Animation"
    return Script("", subtitle.split(" · "), ticking, lambda: [values[i] for i in shown], None, lambda: alt, 560)


class Scene:
    """An animation. The commands return one; `Scene(values, panels=[...])` makes one from panels of your own.

    `values` holds what each picture shows, and `settings` are those of every command, such as `title`.
    """

    def __init__(self, values: Iterable[Any], *, subtitle: str = "", clock: str | None = None, **settings: Any) -> None:
        look, values = Look().changed(settings), list(values)
        if not values or not look.panels:
            raise InputError("A Scene of your own needs at least one value and one panel: Scene(values, panels=[…]).")
        self._begin(partial(_own_script, values, subtitle, clock), look)

    @classmethod
    def scripted(cls, write_script: Callable[[Any], Script], settings: Look, said: Sequence[str] = ()) -> Self:
        """The scene that a layout writes for some settings, and can write again for others."""
        scene = cls.__new__(cls)
        scene._begin(write_script, settings, said)
        return scene

    def _begin(self, write_script: Callable[[Any], Script], settings: Look, said: Sequence[str] = ()) -> None:
        for panel in settings.panels:
            if isinstance(panel, type) or not isinstance(panel, Panel):
                raise InputError(f"{quoted(panel)} is no panel. Give an instance with draw(ax, frames, theme).")
        self.settings, self._write_script = settings, write_script
        self.files: list[dict[str, Any]] = []  # those written so far
        self._quiet = is_quiet()  # for the notes that come later, when it is drawn
        self._shown_in_cell: int | None = None
        start = time.thread_time()
        with listening(said=said) as self.notes:
            self.script = write_script(settings)
        self.cost = time.thread_time() - start  # seconds of computing
        self.news = self.notes[len(said) :]  # the notes that the scene it was rebuilt from did not have

    def rebuild(self, **changes: Any) -> Self:
        """The same scene with some settings changed. Only what they affect is computed again."""
        if spent := [name for name in changes if name in self.settings.SPENT]:
            raise InputError(f"{spent[0]} cannot change once the scene is made. Make a new scene with it.")
        with listening(self._quiet):
            return self.scripted(self._write_script, self.settings.changed(changes), self.notes)

    @property
    def title(self) -> str:
        return self.settings.title_or(self.script.title)

    @property
    def size(self) -> tuple[int, int]:
        return pixels_for(self.script, self.settings)

    @property
    def theme(self) -> Theme:
        return Theme.of(self.settings.theme)

    @property
    def dials(self) -> Sequence[Dials]:
        return self.script.dials

    @property
    def loop(self) -> int:
        return self.settings.loop

    @property
    def hint(self) -> str:
        return f"{self.script.hint} Press ? for the keys.".strip()

    @cached_property
    def frames(self) -> Sequence[Any]:
        """What each distinct picture shows."""
        return self.script.frames()

    @property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return _strict(self.script.summary() | {"alt": self.script.alt(), "files": self.files})

    def staged(self, pixels: tuple[int, int], density: float = 1.0) -> Stage:
        stage = Stage(self.script, self.settings, pixels, density)
        if stage.page.missing:
            with listening(self._quiet, said=self.notes) as notes:
                note(missing_note(stage.page.missing))
            self.notes[:] = notes
        return stage

    @cached_property
    def stage(self) -> Stage:
        return self.staged(self.size)

    @property
    def figure(self) -> Figure:
        return self.stage.page.figure

    @property
    def animation(self) -> ArtistAnimation:
        return self.stage.calm_animation

    def _film(self, scale: float) -> Film:
        width, height = (2 * round(side * scale / 2) for side in self.size)
        return (self.stage if scale == 1 else self.staged((width, height))).film()

    @property
    def reel(self) -> Reel:
        script, theme = self.script, self.theme
        style = partial(styled, theme)
        about = (self.title, script.alt, self.settings.lang, theme.colours, script.sheet, script.inputs)
        return Reel(self._film, *about, style, is_ours=True)

    def save(self, *paths: str | os.PathLike[str], dpi: float | None = None, **changes: Any) -> list[dict[str, Any]]:
        """Write the files that the paths' suffixes name, from one drawing pass, and describe them.

        `changes` are settings for these files alone, such as `max_size="3MB"` or `theme="dark"`. `dpi` scales
        the picture as it does in matplotlib, from the dpi of `figure`.
        """
        if not paths:
            raise InputError('Name a file to write, as in scene.save("post.gif").')
        redrawn = changes.keys() - ({setting.name for setting in fields(Playback)} - {"fps"})
        scene = self.rebuild(**changes) if redrawn else self
        reel = scene.reel if dpi is None else replace(scene.reel, film=films_at(scene.stage.animation, dpi))
        saved = write(reel, paths, self.settings.changed(changes))
        self.files += saved
        return saved

    def show(self) -> dict[str, Any]:
        """Play in a live window, or inline in a notebook. Returns the last settings, as keywords."""
        if (cell := notebook.running_cell()) is not None:
            notebook.display(self._repr_mimebundle_())
            self._shown_in_cell = cell
            return notebook.ShownSettings(self.settings.given())
        from gdviz.player.window import Player

        return Player(self).run()

    def _ipython_display_(self) -> None:
        """As a cell's value it plays, unless that cell has shown it already."""
        if (cell := notebook.running_cell()) is None:
            notebook.display({"text/plain": repr(self)})
        elif cell != self._shown_in_cell:
            notebook.display(self._repr_mimebundle_())

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return notebook.cell_output(self.reel, self.settings) | {"text/plain": repr(self)}

    def _repr_html_(self) -> str:
        return self._repr_mimebundle_()["text/html"]

    def __repr__(self) -> str:
        return f"<gdviz.Scene {self.title!r}, {len(self.script.clock.readings)} frames>"
