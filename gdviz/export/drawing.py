"""One drawing pass, which feeds the writer of every format."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from gdviz.draw.style import styled
from gdviz.export.budget import thinned
from gdviz.export.foreign import ForeignAnimation
from gdviz.export.gif import GifWriter
from gdviz.export.html import HtmlWriter
from gdviz.export.mp4 import Mp4Writer
from gdviz.export.parts import Parts
from gdviz.export.patches import PatchWriter
from gdviz.export.png import PngWriter
from gdviz.export.vectors import VectorWriter
from gdviz.export.webp import WebpWriter
from gdviz.export.writer import Encoding, Writer
from gdviz.report import note, progress
from gdviz.scene.flashes import without_strobing
from gdviz.scene.frames import Frames
from gdviz.scene.scene import Scene

WRITERS: dict[str, type[Writer]] = {
    ".gif": GifWriter,
    ".mp4": Mp4Writer,
    ".webp": WebpWriter,
    ".html": HtmlWriter,
    ".png": PngWriter,
    ".svg": VectorWriter,
    ".pdf": VectorWriter,
}
Saved = dict[str, Any]  # a file's entry in the summary
Source = Scene | ForeignAnimation


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _feed(source: Source, frames: Frames, writers: Sequence[Writer], most: int, fps: float) -> int:
    """Give the writers at most `most` of the frames. Returns the ticks that they take."""
    shots, ticks, parts = progress(kept := thinned(frames, most), "Drawing", len(kept), "frames"), 0, None
    with ExitStack() as stack:
        if isinstance(source, Scene):
            if len(writers) == 1 and isinstance(writers[0], PatchWriter) and not source.draws_users_code:
                parts = stack.enter_context(Parts(writers[0], frames, kept))
            pictures = without_strobing(frames, shots, fps)
        else:  # other people's animations keep their own timing, even if they strobe
            pictures = ((index, frames.pixels(index), hold) for index, hold in shots)
        for index, pixels, hold in pictures:
            ticks += hold
            for writer in writers:
                writer.add(pixels, hold)
            if parts and index == parts.last_of_first and (later := parts.joined()):
                return ticks + later
    return ticks


def draw_files(source: Source, frames: Frames, encoding: Encoding, drafts: Sequence[Path], most: int) -> list[Saved]:
    """Write the drafts from one pass over at most `most` of the frames."""
    with ExitStack() as stack:
        if isinstance(source, Scene):
            stack.enter_context(styled(source.theme))
            # Between its products, BLAS would keep threads spinning on the cores that draw and encode.
            stack.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        writers, ticks = [], 0
        for draft in drafts:
            kind = WRITERS[draft.suffix]
            if (fps := min(encoding.fps, kind.fastest_fps)) < encoding.fps:
                note(f"A GIF or WebP plays at most {fps:g} frames a second, so this one is slowed to that.")
            writers.append(stack.enter_context(kind(draft, frames, encoding._replace(fps=fps))))
        if moving := [writer for writer in writers if writer.animated]:
            ticks = _feed(source, frames, moving, most, encoding.fps)
        for writer in writers:
            writer.finish()
    return [
        {
            "bytes": writer.path.stat().st_size,
            "frames": writer.count,
            "width": frames.size[0],
            "height": frames.size[1],
            "seconds": round(ticks / writer.encoding.fps + encoding.pause, 2) if writer.animated else 0,
        }
        for writer in writers
    ]
