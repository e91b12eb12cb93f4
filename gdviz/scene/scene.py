"""A result and its settings, ready to be saved, shown or embedded."""

import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

import numpy as np
from matplotlib.animation import ArtistAnimation
from matplotlib.figure import Figure

from gdviz.arrays import Sheet
from gdviz.draw.page import SMALLEST, Page
from gdviz.draw.theme import Theme
from gdviz.errors import InputError, quoted
from gdviz.options.catalog import module_for
from gdviz.options.settings import Look, Playback, Settings
from gdviz.report import is_quiet, listening
from gdviz.reuse import Cache
from gdviz.scene.arranging import size_of
from gdviz.scene.directing import Direction
from gdviz.scene.film import Film
from gdviz.scene.panel import Panel, own_slot
from gdviz.scene.slots import Slot
from gdviz.scene.stage import Stage
from gdviz.scene.stills import sheet_of_stills
from gdviz.scene.timeline import FPS, Timeline
from gdviz.scene.values import Values
from gdviz.wording.words import Words

if TYPE_CHECKING:
    from gdviz.options.keywords import AnyKeywords, LookKeywords

Compute = Callable[[Any, Cache], object]  # from settings to a result; it must pickle
# The settings that no result depends on.
_ONLY_DRAWN = {"fps", "size", "title", "subtitle", "header", "seconds", "pace", "theme", "lang"}


def _strict(value: object) -> Any:
    """Plain values that strict JSON can hold: what is not finite becomes None."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _strict(value.tolist())
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _unchanged(result: object, settings: Look, cache: Cache) -> object:
    return result


class Scene:
    """An animation. The commands return one, and `Scene(values, panels=[…])` makes one from panels of your own.

    Parameters
    ----------
    values
        What each picture shows. The panels get them as `frames`.
    clock
        The clock's word. By default it is "step" if the values have a `step`, and else "frame".
    readings
        What the clock reads for each value, as numbers or texts. By default, their steps or their count.
    **settings
        `panels`, and those that every command has, such as `title`, `subtitle`, `size` and `theme`.

    Examples
    --------
    >>> scene = gdviz.boundary(steps=5)
    >>> scene.rebuild(optimizer="adam").summary["runs"][0]["name"]
    'Adam'
    """

    # A kind of scene, in layouts/, overrides these and the methods down to `inputs`.
    rebuildable: ClassVar[type[Settings] | None] = None  # the settings that can still change, if not all
    least_still_width = SMALLEST[0]  # on a sheet of them
    result: Any
    settings: Look

    def __init__(
        self,
        values: Iterable[object],
        *,
        clock: str | None = None,
        readings: Iterable[object] | None = None,
        **settings: "Unpack[LookKeywords]",
    ) -> None:
        look = Look().changed(settings)
        if not isinstance(values, Iterable) or not isinstance(readings, Iterable | None):
            raise InputError("A Scene's values and readings are lists, with an item for each picture.")
        own = Values(list(values), clock, None if readings is None else list(readings))
        if not own.values or not look.panels:
            raise InputError("A Scene of your own needs at least one value and one panel: Scene(values, panels=[…]).")
        self._begin(partial(_unchanged, own), look, Cache(), ())

    @property
    def usual_title(self) -> str:
        return ""

    @property
    def usual_subtitle(self) -> Sequence[str]:
        """Phrases, most important first."""
        return []

    @property
    def typeset(self) -> str:
        """The first phrase as mathtext, if it is a formula."""
        return ""

    @property
    def alt(self) -> str:
        return ". ".join(filter(None, [self.title, self.settings.subtitle])) or "Animation"

    @property
    def usual_height(self) -> int:
        """At a width of 960."""
        return 560

    def best_time(self) -> float:
        """On the clock, for the moment called best."""
        raise InputError("A Scene of your own has no best moment. Name a time on its clock, start or end.")

    def paced(self, direction: Direction) -> Timeline:
        return self.result.timeline(direction, self.say)

    @cached_property
    def frames(self) -> Sequence[Any]:
        """What each distinct picture shows."""
        return [self.result.values[index] for index in self.timeline.heads[0]]

    def usual_layout(self, page: Page) -> Slot | None:
        return None

    def with_key(self, page: Page, slot: Slot, names: Sequence[object]) -> Slot:
        """The panels of these names, with the key that they need."""
        return slot

    def follow(self, earlier: "Scene") -> None:
        """Before it is drawn: keep the view of the scene that this one replaces in a window, and show its ghost."""

    def figures(self) -> dict[str, object]:
        """The summary, but for the alt text and the files."""
        return {}

    @property
    def report(self) -> str:
        """What the command prints."""
        return ""

    def sheet(self) -> Sheet | None:
        """A row for each step, for the CSV."""
        return None

    @property
    def inputs(self) -> Sequence[Path | None]:
        """The files that must never be written over."""
        return ()

    @classmethod
    def of(cls, compute: Compute, settings: Look, cache: Cache | None = None, said: Sequence[str] = ()) -> Self:
        """The scene of what `compute` gives for these settings. It reuses `cache`, and repeats nothing `said`."""
        scene = cls.__new__(cls)
        scene._begin(compute, settings, Cache(cache), said)
        return scene

    def _begin(self, compute: Compute, settings: Look, cache: Cache, said: Sequence[str]) -> None:
        for panel in settings.panels:
            if isinstance(panel, type) or not isinstance(panel, Panel | str):
                raise InputError(f"{quoted(panel)} is no panel. Give an instance with draw(ax, frames, theme).")
        self.settings, self.say, self.theme = settings, Words(settings.lang), Theme.of(settings.theme)
        self.files: list[dict[str, Any]] = []  # those written so far
        self.shown_in_cell: int | None = None
        self._compute, self._cache, self._quiet, start = compute, cache, is_quiet(), time.thread_time()
        with listening(said=said) as notes:
            self.result = compute(settings, self._cache)
            direction = Direction(settings, self.best_time)
            self.timeline = direction.applied(self.paced(direction))
        self.notes: list[str] = notes
        self.news = [text for text in notes if text not in said]  # those that the earlier scene did not have
        self.cost = time.thread_time() - start  # seconds of computing

    def rebuild(self, **changes: "Unpack[AnyKeywords]") -> Self:
        """The same scene with some settings changed.

        Only what they affect is computed again, along with whatever depends on a file that has changed since, or on
        an optimizer or a function of your own.

        Parameters
        ----------
        **changes
            Keywords of the call that made the scene. None puts one back to its default.

        Returns
        -------
        Scene
            A new one; this one stays as it is.

        Examples
        --------
        >>> dark = gdviz.boundary(steps=5).rebuild(theme="dark")
        """
        settings = self.settings.changed(changes)
        known = {setting.name for setting in fields(self.rebuildable or settings)} | {"optimizer"}
        if fixed := [name for name in changes if name not in known]:
            raise InputError(f"{fixed[0]} cannot change once the scene is made. Make a new scene with it.")
        with listening(self._quiet):
            return self.of(self._compute, settings, self._cache, self.notes)

    def panel(self, page: Page, panel: str | Panel) -> Slot:
        """A built-in panel by its name, or a user's own."""
        if isinstance(panel, str):
            return module_for("panels", panel).slot(page, self.result, self.timeline, self.settings)
        return own_slot(page, panel, self.frames, self.timeline.glide)

    @property
    def names_panels(self) -> bool:
        return any(isinstance(panel, str) for panel in self.settings.panels)

    @property
    def draws_users_code(self) -> bool:
        """Whether a picture calls something of the user's, which may keep state or hold a device."""
        return not all(isinstance(panel, str) for panel in self.settings.panels)

    @property
    def title(self) -> str:
        return self.usual_title if self.settings.title is None else self.settings.title

    @property
    def subtitle(self) -> Sequence[str]:
        return self.usual_subtitle if self.settings.subtitle is None else self.settings.subtitle.split(" · ")

    @property
    def size(self) -> tuple[int, int]:
        """In pixels. If the settings give no height, the layout's own shape does."""
        return size_of(self)

    @property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return _strict(self.figures() | {"alt": self.alt, "files": self.files})

    def staged(self, pixels: tuple[int, int], density: float = 1.0) -> Stage:
        with listening(self._quiet, self.notes) as notes:
            stage = Stage(self, pixels, density)
        self.notes += [text for text in notes if text not in self.notes]
        return stage

    @cached_property
    def stage(self) -> Stage:
        return self.staged(self.size)

    @property
    def figure(self) -> Figure:
        return self.stage.page.figure

    @property
    def animation(self) -> ArtistAnimation:
        return self.stage.animation

    def film(self, scale: float = 1.0, dpi: float | None = None) -> Film:
        """The scene's Frames at a share of its full width. With `dpi` they are magnified, and not laid out anew."""
        if dpi or scale == 1:
            return self.stage.film(dpi and dpi * scale)
        width, height = (2 * round(side * scale / 2) for side in self.size)
        return self.staged((width, height)).film()

    def still(self, scale: float = 1.0, dpi: float | None = None) -> Film:
        """Likewise, with one frame: the moment that `at` names, or a sheet of them."""
        if len(self.timeline.stills) < 2:
            film = self.film(scale, dpi)
            film.keep_only(*self.timeline.stills or [-1])
            return film
        with listening(self._quiet, self.notes):
            figure = sheet_of_stills(self)
        return Film(figure, [()], FPS, (dpi or figure.dpi) * scale)

    def save(
        self, *paths: str | os.PathLike[str], dpi: float | None = None, **changes: "Unpack[AnyKeywords]"
    ) -> list[dict[str, Any]]:
        """Write files, all from one drawing pass.

        Parameters
        ----------
        *paths
            Each ends in .gif, .mp4, .webp, .html, .png, .svg, .pdf or .csv.
        dpi
            Scales the picture as it does in matplotlib, from the dpi of `figure`.
        **changes
            Settings for these files alone, such as `max_size="3MB"` or `theme="dark"`.

        Returns
        -------
        list of dict
            Each file's `path`, `bytes`, `frames` and the like.

        Examples
        --------
        >>> gdviz.boundary(steps=5).save("post.gif", size=480)[0]["width"]
        480
        """
        from gdviz.export.saving import write

        redrawn = changes.keys() - ({setting.name for setting in fields(Playback)} - {"fps"})
        settings, scene = self.settings.changed(changes), self
        if redrawn - _ONLY_DRAWN:
            scene = self.rebuild(**changes)
        elif redrawn:
            scene = self.of(partial(_unchanged, self.result), settings, said=self.notes)
            scene._quiet = self._quiet
        saved = write(scene, paths, settings, dpi)
        self.files.extend(saved)
        return saved

    def show(self) -> dict[str, Any]:
        """Play in a live window, or inline in a notebook.

        Returns
        -------
        dict
            The settings as they were last steered, as keywords.

        Examples
        --------
        >>> gdviz.boundary().show()  # doctest: +SKIP
        """
        from gdviz.player.showing import show

        return show(self)

    def _ipython_display_(self) -> None:
        from gdviz.player.showing import display_as_value

        display_as_value(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        from gdviz.player.showing import cell_output

        return cell_output(self)

    def _repr_html_(self) -> str:
        return self._repr_mimebundle_()["text/html"]

    def __getstate__(self) -> dict[str, object]:
        """The figure is left out, and drawn again when it is wanted."""
        return {name: value for name, value in vars(self).items() if name != "stage"}

    def __repr__(self) -> str:
        return f"<gdviz.Scene {self.title!r}, {len(self.timeline)} frames>"
