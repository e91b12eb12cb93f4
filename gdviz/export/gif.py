"""GIF, streamed through Pillow's LZW encoder.

Pillow's `getdata` would write the few bytes around each frame too, but it holds the GIL and always takes codes
of 8 bits. Encoding straight to the file runs beside the drawing, with codes as short as the palette allows.
"""

import struct
from pathlib import Path

from PIL import ImageFile

from gdviz.export.changes import Patch
from gdviz.export.palette import Palette
from gdviz.export.patches import PatchWriter
from gdviz.export.writer import Encoding
from gdviz.scene.frames import Frames

_LONGEST_DELAY = 65_535
_LEAVE_IN_PLACE, _TRANSPARENT, _HAS_TABLE = 1 << 2, 1, 0x80


def _bits(entries: int) -> int:
    return max(2, (entries - 1).bit_length())


def _table(palette: Palette, bits: int) -> tuple[int, bytes]:
    """The flags that announce a colour table, and the table."""
    return _HAS_TABLE | (bits - 1), palette.rgb.ljust(3 << bits, b"\0")[: 3 << bits]


class GifWriter(PatchWriter):
    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        super().__init__(path, frames, encoding)
        self._global_palette, self._global_entries = self.changes.palette, len(self.changes.palette.colours)
        flags, table = _table(self._global_palette, _bits(self._global_entries))
        self.file.write(b"GIF89a" + struct.pack("<HHBBB", *frames.size, flags | 0x70, 1, 0) + table)
        if encoding.loop != 1:  # the count is of repeats, and one play has no loop block at all
            self.file.write(b"!\xff\x0bNETSCAPE2.0" + struct.pack("<BBHB", 3, 1, max(0, encoding.loop - 1), 0))

    def encode(self, patch: Patch, start: float, end: float) -> bytes:
        # Delays are whole hundredths; rounding the running time, not each delay, keeps the total right.
        delay = min(round(100 * end) - round(100 * start), _LONGEST_DELAY)
        left, top, image = patch.placed(self.frames.size[0])
        bits = _bits(entries := int(patch.entries.max()) + 1)
        is_global = patch.palette is self._global_palette and entries <= self._global_entries
        flags, table = (0, b"") if is_global else _table(patch.palette, bits)
        control = _LEAVE_IN_PLACE | _TRANSPARENT if start > 0 else _LEAVE_IN_PLACE
        self.file.write(b"!\xf9" + struct.pack("<BBHBB", 4, control, delay, 0, 0))
        self.file.write(b"," + struct.pack("<HHHHB", left, top, *image.size, flags) + table + bytes([bits]))
        ImageFile._save(image, self.file, [ImageFile._Tile("gif", (0, 0, *image.size), 0, ("L", bits))])
        self.file.write(b"\0")
        return b""

    def finish(self) -> None:
        super().finish()
        self.file.write(b";")
        self.file.flush()
