"""`gdviz render`: scene files, each in a process of its own."""

import glob
import runpy
import sys
import traceback
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import click

from gdviz.cli import summary
from gdviz.cli.workers import in_parallel
from gdviz.errors import InputError, listing, quoted
from gdviz.export.files import destinations, expanded
from gdviz.interrupts import stop_if_interrupted
from gdviz.options.settings import Look
from gdviz.report import listening, progress


class Order(NamedTuple):
    file: Path
    outputs: list[str]
    changes: dict[str, Any]
    quiet: bool
    show: bool


class Outcome(NamedTuple):
    summary: dict[str, Any]
    status: int = 0
    steering: str = ""  # what was changed in the window


def _failure(file: Path, error: BaseException) -> Outcome:
    """The error, at the scene file's own line."""
    places = [(Path(frame.filename), frame.lineno, frame.line) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((Path(error.filename or ""), error.lineno, error.text))
    where = next((f", line {line} ({(text or '').strip()})" for path, line, text in places[::-1] if path == file), "")
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, InputError) and not where:  # it is about a flag, not about a line of the file
        message = error.for_command_line
    cause = message if isinstance(error, InputError) else f"{type(error).__name__}: {message}"
    status = 2 if where or isinstance(error, InputError) else 1
    return Outcome({"error": " ".join(f"{file}{where}: {cause}".splitlines())}, status)


def _render(order: Order) -> Outcome:
    from gdviz.scene.scene import Scene

    sys.path.insert(0, str(order.file.parent))  # as when Python runs the file itself
    try:
        with listening(order.quiet) as notes, redirect_stdout(sys.stderr):
            scene = runpy.run_path(str(order.file)).get("scene")
            if not isinstance(scene, Scene):
                raise InputError("It defines no scene. End it with a line such as: scene = gdviz.boundary()")
            scene = scene.rebuild(**order.changes) if order.changes else scene
            if order.outputs:
                scene.save(*order.outputs)
            steering = summary.steering_report(order.file, scene.settings.given(), scene.show()) if order.show else ""
        return Outcome(scene.summary | {"notes": list(dict.fromkeys([*scene.notes, *notes]))}, steering=steering)
    except (Exception, SystemExit) as error:
        stop_if_interrupted()
        return _failure(order.file, error)
    finally:
        sys.path.pop(0)


def _named(pattern: str) -> list[Path]:
    """The path, or if there is none of that name, those that its wildcards match: Windows' shells leave them to us."""
    path = expanded(pattern)
    return [path] if path.exists() else sorted(map(Path, glob.glob(str(path)))) or [path]  # noqa: PTH207


def _scene_files(given: Sequence[str]) -> list[Path]:
    files = []
    for path in (path for pattern in given for path in _named(pattern)):
        found = sorted(f for f in path.glob("*.py") if not f.name.startswith(("_", "."))) if path.is_dir() else [path]
        if not found or not found[0].is_file():
            raise InputError(f"There is no scene file at {quoted(path)}. Name a Python file or a folder of them.")
        files += found
    return list(dict.fromkeys(files))


def render_all(given: Sequence[str], out_dir: str, as_json: bool, changes: dict[str, Any]) -> int:
    """Render, print, and return the exit status."""
    files = _scene_files(given)
    quiet, show = changes.pop("quiet", False), changes.pop("show", False)
    patterns = changes.pop(
        "output", [] if show else [str(Path(out_dir) / "{name}") + (".png" if "at" in changes else ".gif")]
    )
    Look().changed({name: value for name, value in changes.items() if name != "panels"})  # each scene knows its own
    alone = len(files) == 1 or show
    orders = [
        Order(f, [p.replace("{name}", f.stem) for p in patterns], changes, quiet or not alone, show) for f in files
    ]
    counts = Counter(output for order in orders for output in set(order.outputs))
    if shared := [output for output, count in counts.items() if count > 1]:
        raise InputError(
            f"Several scenes would write {listing(shared)}. Put {{name}} in -o, and name scene files apart."
        )
    destinations(counts, files)
    outcomes = []
    with listening(quiet), closing(in_parallel(_render, orders)) as rendered:
        finished = map(_render, orders) if alone else progress(rendered, "Rendering", len(orders), "scenes")
        for outcome, file in zip(finished, files):
            about, status, steering = outcome or Outcome({"error": f"{file}: its process died."}, 1)
            outcomes.append(({"scene": str(file)} | about, status))
            if steering:
                click.echo(steering, err=as_json)
    for about, status in outcomes:
        if status:
            click.echo(f"gdviz: error: {about['error']}", err=True)
        elif about["files"] and not as_json:
            click.echo(summary.files_report(about))
        if not (quiet or alone):
            for text in about.get("notes", []):
                click.echo(f"gdviz: {Path(about['scene']).name}: {text}", err=True)
    if as_json:
        written = [file for about, _ in outcomes for file in about.get("files", [])]
        click.echo(summary.as_json({"scenes": [about for about, _ in outcomes], "files": written}))
    return max(status for _, status in outcomes)
