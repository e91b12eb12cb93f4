"""Animated WebP: each patch encoded losslessly by Pillow, and wrapped here.

Pillow's own animation writer holds every frame in memory, and ffmpeg's is many times slower.
"""

import io
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from gdviz.export.job import Job
from gdviz.export.patches import Patch, PatchWriter

_ANIMATED_WITH_ALPHA = 0x12
_STILL_HEADER = 12  # "RIFF", a length, "WEBP"
_IN_FLIGHT = 4


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _frame(patch: Patch, milliseconds: int) -> bytes:
    patch.image.info["transparency"] = 0
    still = io.BytesIO()
    patch.image.convert("RGBA").save(still, "WEBP", lossless=True, method=1, quality=0)
    width, height = patch.image.size
    place = _triples(patch.left // 2, patch.top // 2, width - 1, height - 1, milliseconds)
    return _chunk(b"ANMF", place + b"\0" + still.getvalue()[_STILL_HEADER:])


class WebpWriter(PatchWriter):
    def __init__(self, path: Path, job: Job) -> None:
        super().__init__(path, job)
        self._pool = self.enter_context(ThreadPoolExecutor(2))  # unlike GIF's, this encoder frees the GIL
        self._encoding: deque[Future[bytes]] = deque()
        width, height = job.film.size
        self.file.write(b"RIFF\0\0\0\0WEBP")
        self.file.write(_chunk(b"VP8X", bytes([_ANIMATED_WITH_ALPHA, 0, 0, 0]) + _triples(width - 1, height - 1)))
        self.file.write(_chunk(b"ANIM", b"\xff" * 4 + job.loop.to_bytes(2, "little")))

    def emit(self, patch: Patch, start: float, end: float) -> None:
        self._encoding.append(self._pool.submit(_frame, patch, round(1000 * end) - round(1000 * start)))
        if len(self._encoding) > _IN_FLIGHT:
            self.file.write(self._encoding.popleft().result())

    def finish(self) -> None:
        super().finish()
        self.file.writelines(frame.result() for frame in self._encoding)
        length = self.file.tell() - 8
        self.file.seek(4)
        self.file.write(length.to_bytes(4, "little"))
