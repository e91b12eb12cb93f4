"""The pen for moving things: it calls the renderer directly, with no artist in between."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform

from gdviz.draw.box import Box
from gdviz.draw.layer import Layer, Pixels
from gdviz.draw.pen import Mark, as_path
from gdviz.draw.text import BASELINE, Style, sprite_of, typeset

_rgba = lru_cache(maxsize=1024)(to_rgba)
_MOST_CONTEXTS = 1_000
_SEAM = 0.6
_ALIGNED = {"left": 0.0, "center": 0.5, "right": 1.0}


@lru_cache(maxsize=256)
def _marker(shape: str, pixels: float) -> tuple[Path, Transform]:
    marker = MarkerStyle(shape)
    return marker.get_path(), Affine2D(marker.get_transform().get_matrix()).scale(pixels)


class Brush:
    """Paints on one renderer, through one transform from layout pixels to the renderer's."""

    def __init__(self, renderer: Any, transform: Transform) -> None:
        self.renderer = renderer
        self.matrix = transform.get_matrix().copy()
        self._transform = Affine2D(self.matrix)
        self._unit = renderer.points_to_pixels(1.0)
        self._raster = isinstance(renderer, RendererAgg)
        self._contexts: dict[Hashable, Any] = {}
        self._layers: dict[Hashable, tuple[Hashable, Layer]] = {}
        self._sheet: Brush | None = None

    def _context(
        self,
        colour: str | None = None,
        width: float = 0,
        clip: Box | None = None,
        dashes: Sequence[float] = (),
        is_soft: bool = True,
        snaps: bool = True,
    ) -> Any:
        """Agg only reads a graphics context, so one serves every call with the same look."""
        key = colour, width, clip, tuple(dashes), is_soft, snaps
        if context := self._contexts.get(key):
            return context
        context = self.renderer.new_gc()
        context.set_linewidth(width if colour else 0)
        context.set_antialiased(is_soft)
        context.set_snap(None if snaps else False)
        if colour:
            context.set_foreground(_rgba(colour), isRGBA=True)
        if dashes:
            context.set_dashes(0, dashes)
        if clip:
            corners = self._transform.transform([(clip.left, clip.bottom), (clip.right, clip.top)])
            context.set_clip_rectangle(Bbox(corners))
        if self._raster and len(self._contexts) < _MOST_CONTEXTS:
            self._contexts[key] = context
        return context

    def fill(self, outline: Any, colour: str, clip: Box | None = None) -> None:
        context = self._context(clip=clip, is_soft=False, snaps=False)
        self.renderer.draw_path(context, as_path(outline), self._transform, _rgba(colour))
        context.restore()

    def line(
        self, points: Any, colour: str, width: float, dashes: Sequence[float] = (), clip: Box | None = None
    ) -> None:
        if len(points) > 1:
            context = self._context(colour, width, clip, dashes)
            self.renderer.draw_path(context, as_path(points), self._transform)
            context.restore()

    def marks(self, points: Any, mark: Mark, clip: Box | None = None) -> None:
        if len(points):
            context = self._context(mark.edge, mark.edge_width, clip, snaps=mark.shape == "s")
            shape, size = _marker(mark.shape, mark.size * self._unit)
            face = _rgba(mark.face) if mark.face else None
            self.renderer.draw_markers(context, shape, size, as_path(points), self._transform, face)
            context.restore()

    def image(self, box: Box, pixels: Pixels) -> None:
        corners = self._transform.transform([(box.left, box.bottom), (box.right, box.top)])
        (left, bottom), (right, top) = corners.round().astype(int).tolist() if self._raster else corners.tolist()
        context, (rows, columns) = self._context(), pixels.shape[:2]
        if self.renderer.option_scale_image():  # vector formats stretch it themselves
            self.renderer.draw_image(context, left, bottom, pixels, Affine2D().scale(right - left, top - bottom))
        else:
            height, width = round(top - bottom), round(right - left)
            if (rows, columns) != (height, width):
                down, across = np.arange(height) * rows // height, np.arange(width) * columns // width
                pixels = pixels.take(down, axis=0).take(across, axis=1)
            self.renderer.draw_image(context, left, bottom, pixels)
        context.restore()

    def mesh(self, points: Any, colours: Any, clip: Box | None = None) -> None:
        context, (rows, columns) = self._context(clip=clip, snaps=False), colours.shape[:2]
        colours = np.ascontiguousarray(colours.reshape(-1, 4))
        edges = np.empty((0, 4)) if self._raster else colours  # viewers of vectors would show the seams
        context.set_linewidth(0 if self._raster else _SEAM)
        grid = np.ascontiguousarray(points)
        self.renderer.draw_quad_mesh(
            context,
            self._transform,
            columns,
            rows,
            grid,
            np.zeros((1, 2)),
            Affine2D(),
            colours,
            not self._raster,
            edges,
        )
        context.restore()

    def text(self, x: float, y: float, text: str, style: Style, align: str = "left") -> None:
        if not text:
            return
        renderer, (across, down) = self.renderer, self.matrix[:2].tolist()
        x, y = across[0] * x + across[2], down[1] * (y + BASELINE * style.size) + down[2]
        context = self._context(style.colour)
        if self._raster:
            image, margin, descent = sprite_of(text, style, renderer.dpi)
            x -= margin + _ALIGNED[align] * (image.shape[1] - 2 * margin)
            renderer.draw_image(context, round(x), round(y) - descent, image)
        else:
            drawn, font = typeset(text, style)
            x -= _ALIGNED[align] * renderer.get_text_width_height_descent(drawn, font, False)[0]
            y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
            renderer.draw_text(context, x, y, drawn, font, 0)
        context.restore()

    def layer(self, paint: Callable[..., None], *state: Hashable) -> None:
        """`paint(brush, *state)`, painted again only when `state` has changed since the last frame."""
        if not self._raster:
            paint(self, *state)
            return
        if paint not in self._layers or self._layers[paint][0] != state:
            if self._sheet is None:
                sheet = RendererAgg(self.renderer.width, self.renderer.height, self.renderer.dpi)
                self._sheet = Brush(sheet, self._transform)
            paint(self._sheet, *state)
            self._layers[paint] = state, Layer.lift(self._sheet.renderer)
        self._layers[paint][1].draw(self.renderer)

    def fits(self, renderer: Any, transform: Transform) -> bool:
        """Whether this brush, and so its layers, can serve another frame."""
        return renderer is self.renderer and np.array_equal(transform.get_matrix(), self.matrix)
