"""What a command prints when it is done."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gdviz.errors import plural

_IMAGES = (".gif", ".webp", ".png", ".svg")


def as_json(summary: dict[str, Any]) -> str:
    return json.dumps(summary, allow_nan=False)


def _size(count: int) -> str:
    return f"{count / 1e6:.2f} MB" if count >= 1e6 else f"{count / 1e3:.0f} KB" if count >= 1e3 else f"{count} bytes"


def markdown(alt: str, path: str) -> str:
    """A line to paste. The alt text is escaped so that it stays text."""
    text = re.sub(r"([\\\[\]<>*_`$&])", r"\\\1", " ".join(alt.split()))
    return f"![{text}]({quote(Path(path).as_posix(), safe='/:')})"


def _differ(one: object, other: object) -> bool:
    return one is not other and one != other  # a table, which cannot be compared, stays the same object


def steering_report(file: Path, before: dict[str, Any], after: dict[str, Any]) -> str:
    """The settings that were changed in a scene file's window, as keywords to paste into that file."""
    keywords = [f"{name}={after.get(name)!r}" for name in before | after if _differ(before.get(name), after.get(name))]
    if not keywords:
        return f"No setting of {file} was changed."
    return f"To render what you last saw, give the scene in {file} these settings:\n{', '.join(keywords)}"


def files_report(summary: dict[str, Any]) -> str:
    lines = []
    for file in summary["files"]:
        facts = [_size(file["bytes"])]
        if "rows" in file:
            facts.append(plural(file["rows"], "row"))
        else:
            facts.append(f"{file['width']}×{file['height']}")
            facts += [f"{file['frames']:,} frames", f"{file['seconds']:.1f} s"] if file["seconds"] else []
            facts += [f"gave up {', '.join(file['gave_up'])}"] if file.get("gave_up") else []
        lines.append(f"Wrote {file['path']} ({', '.join(facts)})")
    images = [file["path"] for file in summary["files"] if Path(file["path"]).suffix.lower() in _IMAGES]
    return "\n".join(lines + [markdown(summary["alt"], path) for path in images[:1]])
