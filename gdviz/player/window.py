"""The live window: a scene's pixels above a strip of controls."""

import math
import time
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import Any, cast

import numpy as np
from matplotlib.figure import Figure

from gdviz.draw.layer import Pixels
from gdviz.errors import InputError
from gdviz.garbage import uncollected
from gdviz.interrupts import stop_if_interrupted
from gdviz.player.backend import CLOSING_KEYS, SMALLEST, paste, toolkit
from gdviz.player.background import Background
from gdviz.player.changes import Changes
from gdviz.player.controls import HEIGHT, Controls, Item, stepper
from gdviz.player.steering import Turn, dials_of
from gdviz.player.transport import Transport
from gdviz.scene.flashes import FlashLimit
from gdviz.scene.scene import Scene
from gdviz.scene.stage import Stage
from gdviz.scene.survey import Surveyor

_DPI = 96
_RESIZE_CALM = 0.08  # seconds without a new size before the scene is laid out again
_NAP = 0.004
_KEYS = [
    ("space", "play or pause"),
    ("← →", "step back or forward"),
    ("r", "restart"),
    ("- +", "slower or faster"),
    ("↓ ↑", "learning rate"),
    ("B b", "batch size"),
    ("O o", "optimizer"),
    ("n", "steer the next run"),
    ("s", "save this as a GIF"),
    ("?", "show or hide these keys"),
    ("q", "close"),
]


class Player:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.transport = scene, Transport(scene.settings.loop)
        self.is_open, self.status, self.showing_keys, self.steered = True, "", False, 0
        self._toolkit = toolkit()
        width, height = max(scene.size[0], SMALLEST[0]), max(scene.size[1] + HEIGHT, SMALLEST[1])
        self.figure = Figure((width / _DPI, height / _DPI), _DPI, facecolor=scene.theme.page)
        self.figure.set_layout_engine("none")
        self._toolkit.open(self.figure, f"gdviz: {scene.title}", self.close)
        self.canvas = cast(Any, self.figure.canvas)
        self.controls = Controls(self.figure, scene.theme)
        self._holding: Callable[[str, Any], None] | None = None  # whatever the pointer is dragging
        self._laid_out_for: Any = None
        self._resized_at, self._strip = -np.inf, None
        self._controls_show: Any = None
        self._on_screen: Any = None
        self._surveyor = lru_cache(maxsize=1)(Surveyor)  # one renderer while the size stays: it remembers text metrics
        self._errands: list[Callable[[], None]] = []
        self._changes, self._background = Changes(), Background()
        self._leaving = False  # a closing key has arrived, though the errands before it may not be done
        self._picture: Pixels | None = None
        self._flashes = FlashLimit()
        handlers = {
            "draw_event": self._on_draw,
            "resize_event": self._on_resize,
            "key_press_event": self._on_key_arrival,
            "button_press_event": partial(self._defer, self._on_press),
            "motion_notify_event": partial(self._defer, partial(self._on_drag, "move")),
            "button_release_event": partial(self._defer, partial(self._on_drag, "release")),
        }
        for event, handler in handlers.items():
            self.canvas.mpl_connect(event, handler)
        self._toolkit.take_events()
        self._resized_at = -np.inf
        if self.is_open:
            self._stage_again()
            self.status = self._hint()
        self.transport.restart()

    def _defer(self, handler: Callable[[Any], None], event: Any) -> None:
        """Events only leave errands, so that none acts in the middle of another or on a closed window."""
        self._errands.append(partial(handler, event))

    def _on_key_arrival(self, event: Any) -> None:
        self._leaving = self._leaving or event.key in CLOSING_KEYS
        self._defer(self._on_key, event)

    def close(self) -> None:
        self.is_open = False

    def _geometry(self) -> tuple[int, int, float]:
        """The canvas's pixels, and the screen's density."""
        width, height = self.canvas.get_width_height(physical=True)
        return width, height, self._toolkit.density

    def _staged(self, scene: Scene, geometry: tuple[int, int, float]) -> Stage:
        width, height, density = geometry
        start = time.thread_time()
        stage = scene.staged((max(width, 160), max(height - round(HEIGHT * density), 120)), density)
        self._changes.record_cost(scene.cost + time.thread_time() - start)
        return stage

    def _put_up(self, scene: Scene, stage: Stage, geometry: tuple[int, int, float]) -> None:
        self.scene, self.stage, self.film = scene, stage, stage.film(surveyor=self._surveyor)
        self.dials = dials_of(scene)
        self.transport.load(self.film.holds, self.film.fps)
        self._laid_out_for, self._on_screen = geometry, None

    def _hint(self) -> str:
        return f"{self.stage.page.hint} Press ? for the keys.".strip()

    def _stage_again(self) -> None:
        geometry = self._geometry()
        self._put_up(self.scene, self._staged(self.scene, geometry), geometry)

    def _stays_open(self) -> bool:
        self._toolkit.take_events()
        return self.is_open and not self._leaving

    def _rebuild(self, even_if_closing: bool) -> None:
        """Solve again with some settings changed. A run replays; thresholds set by hand stay on show."""
        keywords, geometry = self._changes.keywords_for(self.scene), self._geometry()

        only_turns = keywords.keys() == {"camera"}

        def make() -> tuple[Scene, Stage]:
            scene = self.scene.rebuild(**keywords)
            scene.follow(self.scene)
            return scene, self._staged(scene, geometry)

        try:
            made = self._background.run(make, lambda: self._stays_open() or even_if_closing)
        except InputError as error:
            self.status = str(error)
            self._changes.clear()
            return
        if made is None:
            return
        self._changes.made_from(self.scene)
        self._put_up(*made, geometry)
        about_ghost = "The run before stays, faintly. " if self.dials and not only_turns else ""
        self.status = " ".join(self.scene.news) or about_ghost + self._hint()
        if self.dials and not only_turns:
            self.transport.restart()
        elif not self.dials:
            self.transport.go_to(self.transport.count - 1)

    def _apply_changes(self, even_if_closing: bool = False) -> None:
        """Make the scene that has been asked for. Whatever acts on the picture calls this first."""
        while self._changes and (even_if_closing or (self.is_open and not self._leaving)):
            self._rebuild(even_if_closing)

    def turn(self, dial: str, direction: int) -> None:
        if self.dials and dial in self.dials[self.steered]:
            self._changes.add_turn(Turn(self.steered, dial, direction))

    def _toggle_play(self) -> None:
        self._apply_changes()
        self.transport.toggle()

    def _next_run(self, direction: int = 1) -> None:
        self.steered = (self.steered + direction) % max(1, len(self.dials))

    def _step(self, frames: int) -> None:
        self._apply_changes()
        glide, frame = self.scene.timeline.glide, self.transport.frame()
        step = math.floor(frame / glide) if frames > 0 else math.ceil(frame / glide)
        self.transport.go_to(glide * (step + frames))  # a real step, and no picture between two

    def _toggle_keys(self) -> None:
        self.showing_keys = not self.showing_keys

    def save(self) -> None:
        self._apply_changes(even_if_closing=True)
        path = next(path for n in count(1) if not (path := Path("output") / f"gdviz-{n}.gif").exists())
        self.status = f"Saving {path} …"
        self.refresh()
        self._toolkit.take_events()
        try:
            size = [max(160, round(side / self._geometry()[2])) for side in self.film.size]
            self.scene.rebuild(at=None).save(path, size=size)  # with its own view, and no ghost
            self.status = f"Saved {path}"
        except (InputError, OSError) as error:
            self.status = str(error)

    def _on_key(self, event: Any) -> None:
        transport = self.transport
        actions: dict[tuple[str, ...], Callable[[], None]] = {
            (" ",): self._toggle_play,
            ("r", "home"): transport.restart,
            ("n",): self._next_run,
            ("s",): self.save,
            ("?",): self._toggle_keys,
            CLOSING_KEYS: self.close,
        }
        pairs: list[tuple[tuple[str, ...], tuple[str, ...], Callable[[int], None]]] = [
            (("left",), ("right",), self._step),
            (("-",), ("+", "="), transport.shift_speed),
            (("down",), ("up",), partial(self.turn, "learning rate")),
            (("B",), ("b",), partial(self.turn, "batch")),
            (("O",), ("o",), partial(self.turn, "optimizer")),
        ]
        for less, more, action in pairs:
            actions |= {less: partial(action, -1), more: partial(action, 1)}
        for keys, chosen in actions.items():
            if event.key in keys:
                chosen()

    def _on_press(self, event: Any) -> None:
        if action := self.controls.button_at(event.x, event.y):
            action()
        elif event.button == 1:
            self._holding = self._scrub if self.controls.on_track(event.x, event.y) else self._point
            # A click on a surface needs no new picture, but a scrub or a second drag starts from it.
            if self._holding == self._scrub or not self.dials:
                self._apply_changes()
            self._holding("press", event)

    def _on_drag(self, kind: str, event: Any) -> None:
        if self._holding:
            self._holding(kind, event)
            self._holding = None if kind == "release" else self._holding

    def _scrub(self, kind: str, event: Any) -> None:
        self.transport.go_to(round(self.controls.share_at(event.x) * (self.transport.count - 1)))

    def _point(self, kind: str, event: Any) -> None:
        frame = self._on_screen[0] if self._on_screen else self.transport.frame()
        answer = self.stage.point(kind, event.x, self._geometry()[1] - event.y, frame)
        if isinstance(answer, dict):
            self._changes.add_keywords(answer)
        elif answer:
            if not self.dials:  # a threshold is dragged on a still picture, and a surface turns as it plays
                self.transport.go_to(frame)
            self._on_screen = None

    def _on_resize(self, event: Any) -> None:
        self._resized_at = time.monotonic()
        # matplotlib 3.10 loses a row if the inches come back as a hair under whole pixels.
        self.figure.set_size_inches((np.round(self.figure.bbox.size) + 1e-6) / self.figure.dpi, forward=False)

    def _on_draw(self, event: Any) -> None:
        """The toolkit has drawn the whole figure, which holds only the controls; put the picture back."""
        self._controls_show = self._on_screen = None
        paste(self.canvas, self._picture)

    def _lay_out_controls(self) -> None:
        transport, groups = self.transport, self.dials
        left = [
            Item("Restart", 68, transport.restart),
            Item("◂", 30, partial(self._step, -1)),
            Item("Pause" if transport.playing else "Play", 62, self._toggle_play),
            Item("▸", 30, partial(self._step, 1)),
        ]
        right = stepper("speed", f"{transport.speed:g}×", 54, transport.shift_speed)
        right += [Item("Save GIF", 82, self.save), Item("?", 28, self._toggle_keys)]
        below = stepper("run", f"{self.steered + 1} of {len(groups)}", 54, self._next_run, "‹›") if groups[1:] else []
        for name, value in groups[self.steered].items() if groups else ():
            named = name == "optimizer"
            below += stepper(name, value, 84 if named else 58, partial(self.turn, name), "‹›" if named else "−+")
        self.controls.lay_out(self._geometry()[2], left, right, below, self.status)

    def refresh(self) -> bool:
        """Bring the window up to date. Returns whether there was anything to draw."""
        transport = self.transport
        if self._geometry() != self._laid_out_for:
            if time.monotonic() - self._resized_at < _RESIZE_CALM:
                return False
            self._stage_again()
        frame = transport.frame()
        controls = (self._laid_out_for, self.scene, self.steered, self.status, transport.playing, transport.speed)
        if (frame, self.showing_keys, controls) == self._on_screen:
            return False
        if self._controls_show and self._controls_show[0] == self._laid_out_for and not self._on_screen:
            controls = self._controls_show  # a new picture goes up first; the controls follow on the next tick
        picture = self.film.pixels(frame)
        if self._flashes.wait_for(picture, time.monotonic()) and transport.playing and self._on_screen:
            return False
        renderer = self.canvas.get_renderer()
        if controls != self._controls_show:
            self._lay_out_controls()
            self.controls.draw(renderer)
            self._strip, self._controls_show = renderer.copy_from_bbox(self.controls.area), controls
        renderer.restore_region(self._strip)
        self._picture = picture
        paste(self.canvas, picture)
        self.controls.draw_progress(renderer, frame / max(1, transport.count - 1))
        if self.showing_keys:
            self.controls.draw_keys(renderer, _KEYS)
        self.canvas.blit()
        self._on_screen = (frame, self.showing_keys, controls)
        return True

    def tick(self) -> bool:
        """Take in events, act on them, and draw what is due."""
        self._toolkit.take_events()
        with uncollected():  # a pause to collect garbage can wait until the frame is up
            while self._errands and self.is_open:
                self._errands.pop(0)()
            if self._changes.are_due():
                self._apply_changes()
            elif self._changes:
                self.status = "Solving …"
            drawn = self.is_open and self.refresh()
            if drawn:
                self._toolkit.take_events()
        return drawn

    def run(self) -> dict[str, Any]:
        """Play until the window is closed, and return the settings last asked for, as keywords."""
        try:
            while self.is_open:
                stop_if_interrupted()
                if not self.tick():
                    time.sleep(_NAP)
        finally:
            self._toolkit.close()
            self._background.close()
        return self.scene.settings.changed(self._changes.keywords_for(self.scene)).given()
