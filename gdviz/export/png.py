"""The last frame as a PNG."""

from PIL import Image

from gdviz.export.palette import Palette, packed
from gdviz.export.writer import Writer

_DECIBELS = {1: 45.0, 2: 36.0}  # by coarseness; at 0 every pixel is exact


class PngWriter(Writer):
    animated = False

    def finish(self) -> None:
        pixels = self.frames.pixels(-1)
        if self.encoding.coarseness:
            palette = Palette([pixels], self.encoding.colours, _DECIBELS[self.encoding.coarseness])
            image = Image.fromarray(palette.index(packed(pixels) & 0xFFFFFF).reshape(pixels.shape[:2]))
            image.putpalette(palette.rgb)
        else:
            image = Image.fromarray(pixels).convert("RGB")
        image.save(self.path, "PNG")
        self.count = 1
