"""The live window, against a blitted FuncAnimation of the same picture in a window of the same toolkit."""

import ast
import os
import shutil
import sys
import time
from functools import partial
from statistics import median
from unittest.mock import patch

from matplotlib.animation import FuncAnimation
from matplotlib.backend_bases import KeyEvent

import gdviz
from benchmarks import peers
from benchmarks.exports import DEFAULTS, solved
from benchmarks.measure import Result, python, seconds
from gdviz.player.backend import toolkit
from gdviz.player.window import Player
from tests.screen import virtual_screen


def _full_redraw(scene):
    stage, window = scene.staged(scene.size), toolkit()
    figure = stage.page.figure
    window.open(figure, "full redraw", int)

    def redraw():
        figure.canvas.draw()
        figure.canvas.flush_events()

    try:
        return median(seconds(redraw) for _ in range(15))
    finally:
        window.close()


def _blitted(scene):
    """Seconds a frame, with the expert's artists. Its timer is left out, so it runs as fast as it can."""
    with peers.page_of(scene) as page:
        pen, window, figure = peers.PoolPen(page), toolkit(), page.figure
        pen.layer = partial(peers.FreshPen.layer, pen)  # FuncAnimation draws all that it is given
        window.open(figure, "FuncAnimation", int)
        window.take_events()

        def update(k):
            artists = pen.frame(k)
            for artist in artists:
                artist._axes = pen.top  # it blits by Axes
            return artists

        def play():
            for _ in pictures:
                animation._step()
                window.take_events()

        pictures = peers.shown(scene, 60)
        animation = FuncAnimation(figure, update, pictures, blit=True, interval=10**6, cache_frame_data=False)
        try:
            figure.canvas.draw()
            return seconds(play, 2) / len(pictures)
        finally:
            window.close()


def _show_every_frame(player):
    for frame in range(player.transport.count):
        player.transport.go_to(frame)
        assert player.tick()


def _steered(player):
    """Seconds from the key that lowers the learning rate until the toolkit has shown the new run's first frame."""
    canvas, before, flushed = player.canvas, player.scene, []
    flush = canvas.flush_events
    with patch.object(canvas, "flush_events", lambda: (flush(), flushed.append(time.perf_counter()))):
        start = time.perf_counter()
        canvas.callbacks.process("key_press_event", KeyEvent("key_press_event", canvas, "down"))
        assert player.tick() and player.scene is not before
    player.tick()
    return flushed[-1] - start


def window():
    """The Tk window: a frame against `FuncAnimation(blit=True)`, and a change against a full redraw"""
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        if not shutil.which("Xvfb"):
            print("There is no display and no Xvfb, so the window is not timed.")
            return
        # Tk keeps its connection to a screen until the process ends, so the screen must outlive a process.
        with virtual_screen():
            code = "from benchmarks.window import window; print([tuple(result) for result in window()])"
            yield from (Result(*row) for row in ast.literal_eval(python("-c", code).splitlines()[-1]))
        return
    for name in DEFAULTS:
        scene = solved(name)
        full, blitted, player = 1000 * _full_redraw(scene), 1000 * _blitted(scene), Player(scene)

        count = player.transport.count
        each = 1000 * seconds(partial(_show_every_frame, player), 2) / count
        headline = "a frame in the window, against `FuncAnimation(blit=True)`" if name == "boundary" else ""
        yield Result(f"{name}: a frame ({1000 / each:.0f} a second)", each, blitted, "ms", 2, headline=headline)
        if player.dials:
            steered = 1000 * median(_steered(player) for _ in range(5))
            yield Result(f"{name}: a new learning rate to its first frame", steered, full, "ms", at_most=3)
        player.close()
        player.run()
    player = Player(gdviz.landscape("himmelblau", spin=360))
    each = 1000 * seconds(partial(_show_every_frame, player), 2) / player.transport.count
    yield Result(f"a turning surface: a frame ({1000 / each:.0f} a second), against 20 a second", each, 50, "ms", 1)
    player.close()
    player.run()
