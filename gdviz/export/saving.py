"""Saving: one drawing pass feeds every format's writer."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.animation import ArtistAnimation

from gdviz.errors import InputError
from gdviz.export.budget import Cut, thinned
from gdviz.export.files import check_destination, staged
from gdviz.export.film import Film
from gdviz.export.gif import FASTEST_FPS, GifWriter
from gdviz.export.html import HtmlWriter
from gdviz.export.job import Job, Reel, Writer
from gdviz.export.mp4 import Mp4Writer
from gdviz.export.png import PngWriter
from gdviz.export.sheets import write_sheet
from gdviz.export.svg import SvgWriter
from gdviz.export.webp import WebpWriter
from gdviz.options import checks, limits
from gdviz.options.settings import Playback, checked
from gdviz.report import note, progress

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
            fps = min(job.fps, FASTEST_FPS) if draft.suffix == ".gif" else job.fps
            if fps < job.fps:
                note(f"A GIF plays at most {FASTEST_FPS} frames a second, so this one is slowed to that.")
            writers.append(stack.enter_context(WRITERS[draft.suffix](draft, replace(job, fps=fps))))
        if moving := [writer for writer in writers if writer.animated]:
            shots = thinned(film.holds, frames)
            for index, hold in progress(shots, "Drawing", len(shots), "frames"):
                pixels = film.pixels(index)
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
            "seconds": round(sum(film.holds) / writer.job.fps, 2) if writer.animated else 0,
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


def destinations(paths: Iterable[Any], inputs: Sequence[Path | None] = ()) -> list[Path]:
    """The distinct paths, each checked."""
    found = {}
    for given in paths:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"An output must be a path, not a {type(given).__name__}.")
        path = Path(given).expanduser()
        check_destination(path, inputs)
        found[path.resolve()] = path
    return list(found.values())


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
    """Save anyone's ArtistAnimation through the fast exporter, in the formats that the paths' suffixes name."""
    playback = Playback().changed({"fps": fps, "loop": loop, "max_size": max_size})
    if hasattr(animation, "reel"):
        return animation.save(*paths, **playback.given())
    if not isinstance(animation, ArtistAnimation):
        raise InputError(
            f"gdviz.save takes an ArtistAnimation, not a {type(animation).__name__}."
            " Collect each frame's artists in a list and pass the lists to ArtistAnimation."
        )
    if not paths or next(iter(animation.new_saved_frame_seq()), None) is None:
        raise InputError("gdviz.save needs an animation with frames, and a path to write.")
    full = checked("dpi", checks.positive, dpi) if dpi else animation._fig.dpi  # type: ignore[attr-defined]
    return write(Reel(lambda scale: Film(animation, full * scale)), paths, playback)
