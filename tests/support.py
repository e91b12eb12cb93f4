"""Ways of looking at what gdviz made that do not go through its fast path."""

import json
import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib.animation import AbstractMovieWriter
from matplotlib.text import Text
from PIL import Image, ImageSequence

from gdviz.draw.box import Box
from gdviz.draw.brush import Brush

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder of real sample tables is not here")


def gdviz_command(*arguments, **options):
    """Run the real command in a process of its own."""
    command = [sys.executable, "-m", "gdviz", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))


def require(found, what):
    """Skip without a program that a test needs, except where CI has promised to install it."""
    if not found:
        (pytest.fail if os.environ.get("GDVIZ_TEST_ALL") else pytest.skip)(f"{what} is not installed")
    return found


def decoded(path):
    """Each frame of a GIF, WebP or PNG, and its milliseconds."""
    with Image.open(path) as image:
        frames = [
            (np.array(frame.convert("RGB")), frame.info.get("duration")) for frame in ImageSequence.Iterator(image)
        ]
    return [pixels for pixels, _ in frames], [duration for _, duration in frames]


class Recorder(AbstractMovieWriter):
    """What matplotlib hands to any writer."""

    def setup(self, fig, outfile, dpi=None):
        super().setup(fig, outfile, dpi)
        self.frames = []

    def grab_frame(self, **options):
        self.fig.savefig("frame.png", dpi=self.dpi, **options)
        self.frames += decoded("frame.png")[0]

    def finish(self):
        pass


def psnr(one, other):
    error = ((one.astype(float) - other) ** 2).mean()
    return np.inf if error == 0 else 10 * np.log10(255**2 / error)


def poses(scene):
    return scene.stage.poses


def redrawn(scene, k):
    """Picture k from an ordinary full redraw of the figure, with nothing kept from any other frame."""
    every = poses(scene)
    for pose in every:
        pose.set_visible(pose is every[k])
    scene.stage._brush = None
    renderer = scene.figure.canvas.get_renderer()
    renderer.clear()
    with patch.object(scene.figure.canvas, "_is_saving", True):
        scene.figure.draw(renderer)
    return np.array(renderer.buffer_rgba())[..., :3]


def texts(scene, k=-1):
    """Every text of picture k, with its size and the box of its ink, in layout pixels."""
    page, found = scene.stage.page, []
    draw_artist, draw_fast = Text.draw, Brush.text

    def artist(text, renderer):
        if text.get_figure(root=True) is page.figure and text.get_visible() and text.get_text():
            (left, bottom), (right, top) = page.transform.inverted().transform(text.get_window_extent(renderer))
            box, slack = Box(left, top, right, bottom), 0.1 * text.get_fontsize()
            found.append(
                (
                    text.get_text(),
                    text.get_fontsize(),
                    box.inset(slack, 0, slack) if text.get_rotation() else box.inset(0, slack, 0, slack),
                )
            )
        draw_artist(text, renderer)

    def fast(brush, x, y, text, style, align="left"):
        if text:
            width = page.width(text, style)
            left = x - width * {"left": 0, "center": 0.5, "right": 1}[align]
            found.append((text, style.size, Box(left, y - 0.45 * style.size, left + width, y + 0.5 * style.size)))
        draw_fast(brush, x, y, text, style, align)

    with patch.object(Text, "draw", artist), patch.object(Brush, "text", fast):
        redrawn(scene, k)
    return found


def words(scene, k=-1):
    return [text for text, _, _ in texts(scene, k)]


def text_faults(scene):
    """Text that overlaps other text, leaves the frame, or is too small, in the first, a middle or the last picture."""
    faults = []
    for k in {0, len(poses(scene)) // 2, len(poses(scene)) - 1}:
        found = texts(scene, k)
        faults += [f"{text!r} leaves the frame" for text, _, box in found if not box.within(scene.stage.page.box)]
        faults += [f"{text!r} is {size} px" for text, size, _ in found if size < 15]
        faults += [f"{a!r} overlaps {b!r}" for (a, _, one), (b, _, other) in combinations(found, 2) if one.meets(other)]
    return sorted(set(faults))
