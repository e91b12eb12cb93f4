"""A still as a PNG."""

from PIL import Image

from gdviz.export.palette import Palette, packed
from gdviz.export.writer import Writer

_DECIBELS = {1: 45.0, 2: 36.0}  # by coarseness; at 0 every pixel is exact


class PngWriter(Writer):
    animated = False

    def finish(self) -> None:
        pixels = self.frames.pixels(-1)
        if self.encoding.coarseness:  # imageio cannot be given a palette
            palette = Palette(packed(pixels), [], self.encoding.colours, _DECIBELS[self.encoding.coarseness])
            image = Image.fromarray(palette.index(packed(pixels) & 0xFFFFFF).reshape(pixels.shape[:2]))
            image.putpalette(palette.rgb)
            image.save(self.path, "PNG")
        else:
            from imageio.v3 import imwrite

            imwrite(self.path, pixels[..., :3], plugin="pillow", extension=".png")
        self.count = 1
