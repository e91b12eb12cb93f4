"""Saving: every file or none, each within its budget."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.animation import ArtistAnimation, FuncAnimation

from gdviz.draw.style import DRAWING
from gdviz.errors import InputError
from gdviz.export.budget import Cut
from gdviz.export.drawing import WRITERS, Saved, Source, draw_files
from gdviz.export.files import destinations, staged
from gdviz.export.foreign import ForeignAnimation
from gdviz.export.sheets import write_sheet
from gdviz.export.vectors import VectorWriter
from gdviz.export.writer import Encoding
from gdviz.options import checks, limits
from gdviz.options.settings import Playback, checked
from gdviz.report import note
from gdviz.scene.frames import Frames
from gdviz.scene.scene import Scene
from gdviz.scene.timeline import Timeline

_DPI = checks.between(10, 10_000)  # below this, fonts cannot be drawn at all
MakeFrames = Callable[[float], AbstractContextManager[Frames]]  # at a share of their full width


def _encoding(source: Source, playback: Playback, fps: float) -> Encoding:
    encoding = Encoding(playback.fps or fps, playback.loop)
    if isinstance(source, ForeignAnimation):
        return encoding._replace(pause=0.0 if playback.loop == 1 else source.repeat_delay)
    colours = tuple(source.theme.colours)
    return encoding._replace(colours=colours, title=source.title, alt=source.alt, lang=source.settings.lang)


def _write_pictures(
    source: Source, frames_of: MakeFrames, drafts: dict[Path, Path], playback: Playback, is_embedded: bool = False
) -> list[Saved]:
    def fitted(path: Path, draft: Path, saved: Saved, budget: int) -> Saved:
        """Write `draft` again, smaller each time, until it is within the budget."""
        count, width, tries = len(film.holds) if WRITERS[draft.suffix].animated else 1, film.size[0], 0
        cut = Cut(count)
        while saved["bytes"] > budget:
            tries += 1
            smaller = None if WRITERS[draft.suffix] is VectorWriter else cut.next(saved["bytes"], budget, width, tries)
            if smaller is None:
                raise InputError(
                    f"{path.name} cannot be brought under {budget:,} bytes; the least it takes is {saved['bytes']:,}."
                    " Raise --max-size."
                )
            cut = smaller
            with nullcontext(film) if cut.scale == 1 else frames_of(cut.scale) as frames:
                [saved] = draw_files(source, frames, encoding._replace(coarseness=cut.coarseness), [draft], cut.frames)
        if given_up := cut.sacrifices(count, width, saved["width"]):
            note(f"To fit {budget:,} bytes, {path.name} gave up {', then '.join(given_up)}.")
        return saved | {"gave_up": given_up}

    with DRAWING, frames_of(1) as film:
        limits.within(len(film.holds), limits.FRAMES, "frames")
        limits.within(max(film.size), limits.PIXELS, "pixels a side", "Lower the dpi.")
        encoding, budget = _encoding(source, playback, film.fps)._replace(is_embedded=is_embedded), playback.max_size
        whole = draw_files(source, film, encoding, [*drafts.values()], len(film.holds))
        return [fitted(*pair, saved, budget) if budget else saved for pair, saved in zip(drafts.items(), whole)]


def _note_unused_moments(timeline: Timeline, has_stills: bool, has_moving: bool) -> None:
    if timeline.stills and not has_stills:
        note("--at chooses the moments of a .png, .svg or .pdf, and no such file is being written.")
    if (
        timeline.captions
        and not has_moving
        and timeline.captions.keys().isdisjoint(timeline.stills or [len(timeline) - 1])
    ):
        note("No caption falls on a still that is being written; --at chooses their moments.")


def write(
    source: Source, outputs: Sequence[object], playback: Playback, dpi: float | None = None, is_embedded: bool = False
) -> list[Saved]:
    """Write every file or none, and describe them. `is_embedded` is as in an Encoding."""
    if not outputs:
        raise InputError('Name a file to write, such as "post.gif".')
    dpi = None if dpi is None else checked("dpi", _DPI, dpi)
    paths = destinations(outputs, source.inputs if isinstance(source, Scene) else ())
    saved: dict[Path, Saved] = {}
    with staged(paths) as drafts:
        for path, draft in zip(paths, drafts):
            if draft.suffix == ".csv":
                if not (isinstance(source, Scene) and (sheet := source.sheet())):
                    raise InputError(f"This animation has no table of steps for {path.name}. Save a picture.")
                rows = write_sheet(draft, sheet, path.name)
                saved[path] = {"bytes": draft.stat().st_size, "frames": 0, "rows": rows}
        pictures = {path: draft for path, draft in zip(paths, drafts) if path not in saved}
        stills = {path: draft for path, draft in pictures.items() if not WRITERS[draft.suffix].animated}
        if isinstance(source, Scene) and pictures:
            _note_unused_moments(source.timeline, bool(stills), len(stills) < len(pictures))
            if stills and source.timeline.stills:
                saved |= zip(stills, _write_pictures(source, partial(source.still, dpi=dpi), stills, playback))
        if others := {path: draft for path, draft in pictures.items() if path not in saved}:
            saved |= zip(others, _write_pictures(source, partial(source.film, dpi=dpi), others, playback, is_embedded))
    return [{"path": str(path)} | saved[path] for path in paths]


def save(
    animation: ArtistAnimation | FuncAnimation | Scene,
    *paths: str | os.PathLike[str],
    fps: float | None = None,
    loop: int | None = None,
    max_size: str | int | None = None,
    dpi: float | None = None,
) -> list[Saved]:
    """Save a Scene or anyone's FuncAnimation or ArtistAnimation through the fast exporter.

    Parameters
    ----------
    animation
        What to save.
    *paths
        Each ends in .gif, .mp4, .webp, .html, .png, .svg or .pdf.
    fps, loop, dpi
        By default the animation's own `interval` and `repeat`, and its figure's dpi.
    max_size
        Fit each file under this, such as "3MB", giving up colours, then frames, then pixels.

    Returns
    -------
    list of dict
        Each file's `path`, `bytes`, `frames` and the like.

    Examples
    --------
    >>> from matplotlib.animation import ArtistAnimation
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> gdviz.save(ArtistAnimation(ax.figure, [ax.plot([0, k]) for k in range(3)]), "lines.gif")[0]["frames"]
    3
    """
    keywords = {"fps": fps, "loop": loop, "max_size": max_size}
    given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
    if isinstance(animation, Scene):
        return animation.save(*paths, dpi=dpi, **given)
    with ForeignAnimation(animation, needs_interval=fps is None) as foreign:
        return write(foreign, paths, Playback(loop=0 if foreign.repeat else 1).changed(given), dpi)
