"""Animated WebP: each patch encoded losslessly by Pillow, and wrapped here.

Pillow's own animation writer holds every frame in memory, and ffmpeg's is many times slower.
"""

import io
from pathlib import Path

from gdviz.export.changes import Patch
from gdviz.export.patches import PatchWriter
from gdviz.export.writer import Encoding
from gdviz.scene.frames import Frames

_ANIMATED_WITH_ALPHA = 0x12
_LONGEST_DELAY = 0xFFFFFF
_STILL_HEADER = 12  # "RIFF", a length, "WEBP"


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class WebpWriter(PatchWriter):
    threads = 2

    def __init__(self, path: Path, frames: Frames, encoding: Encoding) -> None:
        super().__init__(path, frames, encoding)
        width, height = frames.size
        self.file.write(b"RIFF\0\0\0\0WEBP")
        self.file.write(_chunk(b"VP8X", bytes([_ANIMATED_WITH_ALPHA, 0, 0, 0]) + _triples(width - 1, height - 1)))
        self.file.write(_chunk(b"ANIM", b"\xff" * 4 + encoding.loop.to_bytes(2, "little")))

    def encode(self, patch: Patch, start: float, end: float) -> bytes:
        left, top, image = patch.placed(self.frames.size[0])
        image.putpalette(patch.palette.rgb)
        image.info["transparency"] = 0
        still = io.BytesIO()
        image.convert("RGBA").save(still, "WEBP", lossless=True, method=1, quality=0)
        delay = min(round(1000 * end) - round(1000 * start), _LONGEST_DELAY)
        place = _triples(left // 2, top // 2, image.width - 1, image.height - 1, delay)
        return _chunk(b"ANMF", place + b"\0" + still.getvalue()[_STILL_HEADER:])

    def finish(self) -> None:
        super().finish()
        length = self.file.tell() - 8
        self.file.seek(4)
        self.file.write(length.to_bytes(4, "little"))
        self.file.flush()
