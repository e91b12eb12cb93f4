"""Write docs/reference.md from the docstrings of the public calls. Run through `make stubs`."""

import inspect
import re
import sys
import textwrap
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

import gdviz
from gdviz.api.ordinal import OrdinalResult
from gdviz.api.watch import Watcher
from gdviz.grading.exact import Thresholds
from gdviz.options.settings import Delivery, keyword_help

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
CHAPTERS = {
    "Scenes of training": ["boundary", "regression", "compare", "landscape", "replay", "watch"],
    "Thresholds": ["thresholds", "ordinal", "optimal_thresholds", "qwk"],
    "Numbers and files": ["descend", "load", "save"],
    "Classes": ["Scene", "Panel", "Theme", "InputError"],
}
METHODS = {gdviz.Scene: ["save", "show", "rebuild"], gdviz.Panel: ["draw"], Watcher: ["add"], Thresholds: ["predict"]}
RESULTS = [Watcher, Thresholds, OrdinalResult]
INTRODUCTION = """# Python reference

Every public call, from its docstring; [Python](python.md) is the guide. The calls that make a scene share their
[keywords](#keywords), which are the [commands'](commands.md) flags. `make stubs` writes this page.
"""
KEYWORDS = """## Keywords

Each takes its flag's text, as in `size="640x480"`, or the Python value that you would expect. A keyword that is
repeatable takes a list or a dict:

```py
gdviz.compare(
    "moons",
    optimizers=["gd", "adam:lr=0.05"],
    vary={"degree": [1, 3]},
    test=0.3,
    size=(1280, 720),
    captions={20: "Nearly there", "end": "Done"},
    at=["start", 20, "end"],
)
```
"""


def takes_settings(call: object) -> bool:
    return hasattr(call, "__wrapped__")


def signature(name: str, call: object) -> str:
    parts = []
    for one in inspect.signature(call).parameters.values():
        if one.kind is one.KEYWORD_ONLY and takes_settings(call):
            return f"{name}({', '.join([*parts, '**keywords'])})"
        if one.name != "self":
            parts.append(str(one.replace(annotation=one.empty)))
    return f"{name}({', '.join(parts)})"


def entries(body: str) -> list[tuple[str, str]]:
    """The names in a section of a docstring, each with what is indented under it."""
    return [(name, " ".join(about.split())) for name, about in re.findall(r"^(\S.*)\n?((?: +.*\n?)*)", body, re.M)]


def as_markdown(docstring: str) -> str:
    lead, *sections = re.split(r"^(\w+)\n-+\n", docstring, flags=re.M)
    parts = [lead.strip()]
    for heading, body in zip(sections[::2], sections[1::2]):
        if heading == "Examples":
            parts.append("```pycon\n" + re.sub("  # doctest.*", "", body.strip()) + "\n```")
        elif heading == "Parameters":
            parts.append("\n".join(f"- `{name}`: {about}" for name, about in entries(body)))
        else:
            parts += [f"{heading} `{name}`. {about}".strip() for name, about in entries(body)]
    return "\n\n".join(parts)


def described(name: str, thing: object, level: str = "###") -> str:
    docstring = inspect.getdoc(thing.__wrapped__ if takes_settings(thing) else thing) or ""
    parts = [f"{level} {name.removeprefix('gdviz.')}"]
    if inspect.isfunction(thing) or thing is gdviz.Scene:
        parts.append("```text\n" + textwrap.fill(signature(name, thing), 110, subsequent_indent="    ") + "\n```")
    parts.append(as_markdown(docstring))
    if hasattr(thing, "__dataclass_fields__"):
        names = [f"`{one.name}`" for one in fields(thing) if not one.name.startswith(("_", "of_"))]
        parts.append(f"Its fields are {', '.join(names)}.")
    parts += [described(f"{thing.__name__}.{one}", getattr(thing, one), "####") for one in METHODS.get(thing, [])]
    return "\n\n".join(filter(None, parts))


def keywords() -> str:
    calls, users = [name for name in gdviz.__all__ if takes_settings(getattr(gdviz, name))], defaultdict(list)
    for name in calls:
        kind = inspect.get_annotations(getattr(gdviz, name).__wrapped__)["settings"]
        for setting in (*fields(kind), *fields(Delivery)):
            about = keyword_help(setting).replace("|", "\\|").replace("<", "&lt;")
            is_said = setting.default in (None, ()) or isinstance(setting.default, bool) or "[default" in about
            default = "" if is_said else f"  [default: {setting.default}]"
            users[setting.name, " ".join((about + default).split())].append(name)
    rows = [
        f"| `{name}` | {about} | {'all' if names == calls else ', '.join(names)} |"
        for (name, about), names in sorted(users.items())
    ]
    return "\n".join([KEYWORDS, "| keyword | meaning | calls |", "|---|---|---|", *rows])


def page() -> str:
    assert sorted(name for names in CHAPTERS.values() for name in names) == gdviz.__all__
    parts = [INTRODUCTION.strip()]
    for chapter, names in CHAPTERS.items():
        parts += [f"## {chapter}", *(described(f"gdviz.{name}", getattr(gdviz, name)) for name in names)]
    parts += ["## Results", *(described(kind.__name__, kind) for kind in RESULTS), keywords()]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), encoding="utf-8")
    elif page() != PAGE.read_text(encoding="utf-8"):
        sys.exit(f"Run `make stubs`: {PAGE.name} no longer matches the docstrings.")
