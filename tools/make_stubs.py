"""Write the stubs that show editors every keyword, from the settings. Run through `make stubs`."""

import inspect
import re
import subprocess
import sys
import textwrap
from dataclasses import Field, fields
from pathlib import Path

import gdviz
from gdviz.options import settings

PACKAGE = Path(gdviz.__file__).parent
HEAD = "# Written by tools/make_stubs.py from options/settings.py.\n"
RESULTS = ["from gdviz.api.ordinal import OrdinalResult\n", "from gdviz.api.watch import Watcher\n"]


def spelled(annotation: object) -> str:
    """A type as source, without the names of its modules."""
    return re.sub(r"[\w.]+\.", "", annotation.__name__ if type(annotation) is type else str(annotation))


def accepted(setting: Field) -> str:
    """What a setting takes: the type of its check's argument."""
    check = setting.metadata["check"]
    kind = spelled(check if isinstance(check, type) else inspect.get_annotations(check)["value"])
    return kind if kind == "object" else f"{kind} | None"


def call_stub(name: str) -> str:
    call = getattr(gdviz, name)
    kind = inspect.get_annotations(call.__wrapped__)["settings"]
    known = {setting.name: setting for setting in (*fields(kind), *fields(settings.Delivery))}
    signature, parts = inspect.signature(call), []
    for one in signature.parameters.values():
        is_keyword = one.kind is one.KEYWORD_ONLY
        if is_keyword and "*" not in parts:
            parts.append("*")
        default = "" if one.default is one.empty else f" = {one.default!r}"
        parts.append(f"{one.name}: {accepted(known[one.name]) if is_keyword else spelled(one.annotation)}{default}")
    parts += ["optimizer: object = None"] if "optimizers" in known else []
    docstring = textwrap.indent(f'"""{call.__doc__}\n"""', "    ")
    return f"def {name}({', '.join(parts)}) -> {spelled(signature.return_annotation)}:\n{docstring}\n"


def keywords_stub(name: str, kinds: list[type]) -> str:
    known = {setting.name: accepted(setting) for kind in kinds for setting in fields(kind)}
    return f"class {name}(TypedDict, total=False):\n" + "".join(f"    {key}: {kind}\n" for key, kind in known.items())


def stubs() -> dict[Path, str]:
    calls = [name for name in gdviz.__all__ if hasattr(getattr(gdviz, name), "__wrapped__")]
    kinds = [inspect.get_annotations(getattr(gdviz, name).__wrapped__)["settings"] for name in calls]
    others = [f"from {getattr(gdviz, n).__module__} import {n} as {n}\n" for n in gdviz.__all__ if n not in calls]
    package = ["from collections.abc import Iterable, Mapping\n", *RESULTS, *others]
    keywords = [
        "from collections.abc import Iterable, Mapping\nfrom typing import TypedDict\n",
        keywords_stub("LookKeywords", [settings.Look]),
        keywords_stub("AnyKeywords", kinds),
    ]
    sources = {
        PACKAGE / "__init__.pyi": [*package, f"__all__ = {gdviz.__all__!r}\n", *map(call_stub, calls)],
        PACKAGE / "options" / "keywords.pyi": keywords,
    }
    return {path: HEAD + "".join(parts) for path, parts in sources.items()}


if __name__ == "__main__":
    stale = []
    for path, source in stubs().items():
        for command in (["check", "--select", "I", "--fix", "-q"], ["format"]):
            ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path)]
            source = subprocess.run(ruff, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        if "--check" not in sys.argv:
            path.write_text(source, encoding="utf-8")
        elif source != path.read_text(encoding="utf-8"):
            stale.append(path.name)
    sys.exit(f"Run `make stubs`: {', '.join(stale)} no longer match the settings." if stale else 0)
