"""A pen that records its calls, so that tests can say what is drawn and where."""

from contextlib import ExitStack
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from matplotlib.path import Path

from gdviz.draw.brush import Brush
from gdviz.draw.page import Page
from tests.support import redrawn


class Call(NamedTuple):
    kind: str  # fill, line, marks, image, mesh or text
    points: np.ndarray  # in layout pixels, from the top left
    look: object  # a colour, a Mark or the text
    moving: bool


def _recording(pen, kind, calls):
    draw = getattr(pen, kind)

    def record(self, *arguments, **keywords):
        shape, look = (arguments[:2], arguments[2]) if kind == "text" else arguments[:2]
        points = np.reshape(shape.vertices if isinstance(shape, Path) else shape, (-1, 2)).astype(float)
        calls.append(Call(kind, points, look, pen is Brush))
        draw(self, *arguments, **keywords)

    return patch.object(pen, kind, record)


class Picture:
    """Everything that both pens drew for `scene.frames[k]`, or some pictures of gliding after it."""

    def __init__(self, scene, k=-1, gliding=0):
        self.scene, self.calls = scene.rebuild(), []
        with ExitStack() as stack:
            for pen in (Page, Brush):
                for kind in ("fill", "line", "marks", "image", "mesh", "text"):
                    stack.enter_context(_recording(pen, kind, self.calls))
            self.pixels = redrawn(self.scene, k % len(scene.frames) * scene.timeline.glide + gliding)
        self.frame = self.scene.frames[k]
        self.plots = self.scene.figure.axes[:-1]  # the last holds the moving artists

    @property
    def largest_plot(self):
        return max(self.plots, key=lambda ax: ax.bbox.width * ax.bbox.height)

    def in_data(self, points, ax):
        """Page positions in an Axes' data, by matplotlib's own transforms."""
        return (self.scene.stage.page.transform + ax.transData.inverted()).transform(points)

    def on_page(self, points, ax):
        return (ax.transData + self.scene.stage.page.transform.inverted()).transform(points)

    def found(self, kind, ax=None, where=lambda call: True):
        """The calls of one kind; with `ax`, those that begin inside it, in its data's units."""
        calls = [call for call in self.calls if call.kind == kind and len(call.points) and where(call)]
        if ax is None:
            return calls
        inside = ax.bbox.padded(3)
        calls = [c for c in calls if inside.contains(*self.scene.stage.page.transform.transform(c.points[0]))]
        return [call._replace(points=self.in_data(call.points, ax)) for call in calls]

    def marks(self, ax, **look):
        """The places of the marks in `ax` that have these fields."""
        calls = self.found("marks", ax, lambda call: all(getattr(call.look, k) == v for k, v in look.items()))
        return np.concatenate([call.points for call in calls] or [np.empty((0, 2))])

    def lines(self, ax, colour):
        return [call.points for call in self.found("line", ax, lambda call: call.look == colour)]

    def colour_at(self, point, ax):
        x, y = ax.transData.transform(point)
        return "#" + self.pixels[len(self.pixels) - 1 - int(y), int(x)].tobytes().hex().upper()

    def is_filled(self, spot, colour):
        """Whether a place on the page lies in a polygon of this colour."""
        return any(Path(call.points).contains_point(spot) for call in self.found("fill") if call.look == colour)

    def beside(self, name):
        """The changing text on the same line as a fixed one, and next to its right."""
        [(x, y)] = next(call.points for call in self.found("text") if call.look == name)
        texts = self.found("text", where=lambda c: c.moving and c.points[0, 1] == y and c.points[0, 0] > x)
        return min(texts, key=lambda call: call.points[0, 0]).look


def same_points(one, other, tolerance=1e-6):
    """Whether two sets of points are the same, in any order."""
    one, other = (points[np.lexsort(np.round(points, 4).T)] for points in (np.asarray(one), np.asarray(other)))
    return one.shape == other.shape and np.allclose(one, other, rtol=0, atol=tolerance)
