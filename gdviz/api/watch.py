"""`gdviz.watch`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from numbers import Integral
from typing import Self

from gdviz.api.command import deliver, with_keywords
from gdviz.errors import InputError, quoted
from gdviz.layouts.replays import live_scene, replay_scene
from gdviz.options.settings import Delivery, Modelled, WatchDelivery
from gdviz.player.backend import NoWindow
from gdviz.player.views import View, view_for
from gdviz.report import listening, note
from gdviz.reuse import Noted
from gdviz.scene.scene import Scene
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.replay.loops import reader_for, table_for_loops
from gdviz.solver.replay.recording import Recording

_SHARE = 0.05  # of the loop's own time, for pictures
_LEAST_GAP, _EVENTS_GAP = 0.04, 0.15  # the fewest seconds between pictures, and the most between looks at the window
_MEMORY = 0.8  # of the running mean of a picture's cost, so that one slow picture makes no long pause


class Watcher:
    """Records the steps of a loop, and shows the latest while it runs. `gdviz.watch` makes one."""

    def __init__(self, data: object, settings: Modelled, delivery: WatchDelivery) -> None:
        self._settings, self._delivery = settings, delivery
        self._notes: list[str] = []
        with self._listening():
            self._table = table_for_loops(data, settings)
        self._recording: Recording | None = None
        self._view: View | None = None
        self._is_showing, self._shown_count = delivery.show, 0
        self._cost = self._picture_due = self._events_due = 0.0

    @contextmanager
    def _listening(self) -> Iterator[None]:
        with listening(self._delivery.quiet, self._notes) as notes:
            yield
        self._notes += [text for text in notes if text not in self._notes]

    def add(self, item: object, step: int | None = None) -> None:
        """Record the model as it is now, and show it if a picture is due.

        Parameters
        ----------
        item
            Anything that a loop may yield to `replay`, such as a PyTorch module or (w, b).
        step
            Its step number. By default it is one more than the last, from 0.

        Returns
        -------
        None

        Examples
        --------
        >>> watcher = gdviz.watch(([0.5, 1.5], ["a", "b"]), show=False)
        >>> watcher.add(([1], -1), step=50)
        >>> watcher.scene.frames[0].step
        50
        """
        next_step = self._recording.last_step + 1 if self._recording else 0
        if step is not None and not (isinstance(step, Integral) and int(step) >= next_step):
            raise InputError(f"step must be a whole number that rises, so {next_step:,} or more, not {quoted(step)}.")
        recording = self._recording
        if recording is None:
            with self._listening():
                recording = Recording(reader_for(self._table, item, self._settings), self._settings.frames, frugal=True)
        recording.add(item, next_step if step is None else int(step))
        self._recording = recording
        vars(self).pop("scene", None)
        if self._is_showing and time.perf_counter() >= self._events_due:
            self._refresh(recording, draw=time.perf_counter() >= self._picture_due)

    def _refresh(self, recording: Recording, draw: bool) -> None:
        """Whatever becomes of the picture, the loop goes on."""
        start, is_first = time.perf_counter(), self._view is None
        with self._listening():
            try:
                if self._view and not self._view.is_open():
                    self._stop_showing()
                elif draw:
                    scene = live_scene(recording.so_far(roughly=True), self._settings)
                    self._view = self._view or view_for(scene)
                    self._view.show(scene)
                    self._shown_count = recording.count
            except Exception as fault:
                self._stop_showing()
                note(f"watch only records. {fault.cause if isinstance(fault, NoWindow) else quoted(fault)}")
        now = time.perf_counter()
        if draw and not is_first:
            self._cost = _MEMORY * self._cost + (1 - _MEMORY) * (now - start) if self._cost else now - start
            self._picture_due = now + max(_LEAST_GAP, self._cost / _SHARE)
        self._events_due = min(now + _EVENTS_GAP, self._picture_due)

    def _stop_showing(self) -> None:
        view, self._view, self._is_showing = self._view, None, False
        if view:
            view.close()

    @cached_property
    def scene(self) -> Scene:
        """The animation of all the steps so far."""
        if self._recording is None:
            raise InputError("Nothing has been added yet. Call watcher.add(model) in the loop.")
        with self._listening():
            experiment = DataExperiment(runs=[self._recording.finished()])
        with listening(self._delivery.quiet, self._notes):
            return replay_scene(Noted(experiment, list(self._notes)), self._settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            if self._is_showing and self._recording and self._shown_count < self._recording.count:
                self._refresh(self._recording, draw=True)
        finally:
            self._stop_showing()
        if self._recording:
            self._recording.keep_last()
            if self._delivery.output:
                deliver(self.scene, Delivery(self._delivery.output, quiet=self._delivery.quiet))


@with_keywords(Modelled, WatchDelivery)
def watch(settings: Modelled, delivery: WatchDelivery, data: object) -> Watcher:
    """Show your own training loop while it runs, in a window or a notebook's cell, and record it.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y): the rows that the loop trains on.

    Returns
    -------
    Watcher
        Use it in a `with` block and call its `add` at each step. Its `scene` is the animation, even after an exception.

    Examples
    --------
    >>> X, y = [[0.5], [1.5], [2.5], [3.5]], ["a", "a", "b", "b"]
    >>> with gdviz.watch((X, y), show=False) as watcher:
    ...     for w in range(5):
    ...         watcher.add(([w], -2 * w))
    >>> watcher.scene.summary["runs"][0]["accuracy"]
    1.0
    """
    return Watcher(data, settings, delivery)
