"""Saving: one drawing pass feeds every format's writer."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from gdviz.errors import InputError
from gdviz.export.budget import Cut, thinned
from gdviz.export.files import destinations, staged
from gdviz.export.foreign import reel_of, repeats
from gdviz.export.gif import GifWriter
from gdviz.export.html import HtmlWriter
from gdviz.export.job import Job, Reel, Writer
from gdviz.export.mp4 import Mp4Writer
from gdviz.export.png import PngWriter
from gdviz.export.sheets import write_sheet
from gdviz.export.svg import SvgWriter
from gdviz.export.webp import WebpWriter
from gdviz.options import limits
from gdviz.options.settings import Playback
from gdviz.report import note, progress
from gdviz.scene.flashes import without_strobing

WRITERS: dict[str, type[Writer]] = {
    ".gif": GifWriter,
    ".mp4": Mp4Writer,
    ".webp": WebpWriter,
    ".html": HtmlWriter,
    ".png": PngWriter,
    ".svg": SvgWriter,
}
Saved = dict[str, Any]  # a file's entry in the summary


def _draw(job: Job, drafts: Sequence[Path], frames: int) -> list[Saved]:
    film = job.film
    with ExitStack() as stack:
        writers = []
        for draft in drafts:
            kind = WRITERS[draft.suffix]
            fps = min(job.fps, kind.fastest_fps)
            if fps < job.fps:
                note(f"A GIF or WebP plays at most {fps:g} frames a second, so this one is slowed to that.")
            writers.append(stack.enter_context(kind(draft, replace(job, fps=fps))))
        ticks = 0
        if moving := [writer for writer in writers if writer.animated]:
            shots = progress(thinned(film.holds, frames), "Drawing", min(frames, len(film.holds)), "frames")
            as_given = ((index, film.pixels(index), hold) for index, hold in shots)
            for _, pixels, hold in without_strobing(film, shots, job.fps) if job.reel.is_ours else as_given:
                ticks += hold
                for writer in moving:
                    writer.add(pixels, hold)
        for writer in writers:
            writer.finish()
    return [
        {
            "bytes": writer.path.stat().st_size,
            "frames": writer.frames,
            "width": film.size[0],
            "height": film.size[1],
            "seconds": round(ticks / writer.job.fps + job.pause, 2) if writer.animated else 0,
        }
        for writer in writers
    ]


def _fit(job: Job, path: Path, draft: Path, saved: Saved, budget: int) -> Saved:
    """Write `draft` again, smaller each time, until it is within the budget."""
    frames = len(job.film.holds) if WRITERS[draft.suffix].animated else 1
    width, tries = job.film.size[0], 0
    cut = Cut(frames)
    while saved["bytes"] > budget:
        tries += 1
        smaller = None if draft.suffix == ".svg" else cut.next(saved["bytes"], budget, width, tries)
        if smaller is None:
            raise InputError(
                f"{path.name} cannot be brought under {budget:,} bytes; the least it takes is {saved['bytes']:,}."
                " Raise --max-size."
            )
        cut = smaller
        with ExitStack() as stack:
            film = job.film if cut.scale == 1 else stack.enter_context(job.reel.film(cut.scale))
            [saved] = _draw(replace(job, film=film, coarseness=cut.coarseness), [draft], cut.frames)
    if given_up := cut.sacrifices(frames, width, saved["width"]):
        note(f"To fit {budget:,} bytes, {path.name} gave up {', then '.join(given_up)}.")
    return saved | {"gave_up": given_up}


def write(reel: Reel, outputs: Iterable[Any], playback: Playback) -> list[Saved]:
    """Write every file or none, and describe them."""
    paths = destinations(outputs, reel.inputs)
    saved: dict[Path, Saved] = {}
    with staged(paths) as drafts:
        for path, draft in zip(paths, drafts):
            if draft.suffix == ".csv":
                if reel.sheet is None:
                    raise InputError(f"This animation has no table of steps for {path.name}. Save a picture.")
                rows = write_sheet(draft, reel.sheet(), path.name)
                saved[path] = {"bytes": draft.stat().st_size, "frames": 0, "rows": rows}
        if pictures := {path: draft for path, draft in zip(paths, drafts) if path not in saved}:
            with reel.film(1) as film:
                limits.within(len(film.holds), limits.FRAMES, "frames")
                limits.within(max(film.size), limits.PIXELS, "pixels a side", "Lower the dpi.")
                job = Job(reel, film, playback.fps or film.fps, playback.loop)
                for (path, draft), first in zip(pictures.items(), _draw(job, [*pictures.values()], len(film.holds))):
                    saved[path] = _fit(job, path, draft, first, playback.max_size) if playback.max_size else first
    return [{"path": str(path)} | saved[path] for path in paths]


def save(
    animation: Any,
    *paths: str | os.PathLike[str],
    fps: float | None = None,
    loop: int | None = None,
    max_size: str | int | None = None,
    dpi: float | None = None,
) -> list[Saved]:
    """Save a Scene or anyone's ArtistAnimation through the fast exporter, in the formats that the suffixes name.

    `fps`, `loop` and `dpi` default to the animation's own `interval` and `repeat`, and to its figure's dpi.
    """
    given = {
        name: value for name, value in {"fps": fps, "loop": loop, "max_size": max_size}.items() if value is not None
    }
    if hasattr(animation, "reel"):
        return animation.save(*paths, dpi=dpi, **given)
    reel = reel_of(animation, dpi, needs_interval=fps is None)
    if not paths:
        raise InputError('Name a file to write, as in gdviz.save(animation, "post.gif").')
    return write(reel, paths, Playback(loop=0 if repeats(animation) else 1).changed(given))
