"""The matplotlib settings that pictures are drawn under, whatever the user's own are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.font_manager import fontManager, get_font, ttfFontProperty

from gdviz.errors import InputError, quoted
from gdviz.scene.theme import Theme

_JAPANESE = "gdviz Japanese"
# For scripts that the bundled fonts lack, where the machine happens to have them.
_LAST_RESORTS = ("Noto Sans CJK JP", "Apple SD Gothic Neo", "PingFang SC", "Malgun Gothic", "Microsoft YaHei")
_NOT_STYLE = ("backend", "interactive", "toolbar", "keymap.", "webagg.", "animation.", "svg.hashsalt", "timezone")


@cache
def _fallbacks() -> tuple[str, ...]:
    """Register the Japanese font. Importing its package would change the user's settings, so find the file."""
    spec: Any = find_spec("matplotlib_fontja")
    entry = ttfFontProperty(get_font(str(Path(spec.origin).parent / "fonts" / "ipaexg.ttf")))
    fontManager.ttflist += [replace(entry, name=_JAPANESE, weight=weight) for weight in (400, 700)]
    installed = set(fontManager.get_font_names())
    return (_JAPANESE, *[name for name in _LAST_RESORTS if name in installed][:1])


@lru_cache(maxsize=16)
def families(fonts: tuple[str, ...]) -> tuple[str, ...]:
    for name in fonts:
        if name not in fontManager.get_font_names():
            raise InputError(f"The theme's font {quoted(name)} is not installed. Install it or leave it out.")
    return (*fonts, "DejaVu Sans", *_fallbacks())


@lru_cache(maxsize=16)
def _settings(theme: Theme) -> dict[str, Any]:
    ours = {
        "font.family": list(families(theme.fonts)),
        "font.size": 15,
        "text.color": theme.ink,
        "text.parse_math": False,
        "text.hinting": "force_autohint",
        "mathtext.fontset": "dejavuserif",
        "figure.facecolor": theme.page,
        "axes.facecolor": "none",
        "axes.edgecolor": theme.rule,
        "axes.labelcolor": theme.secondary,
        "axes.linewidth": 1,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=theme.optimizers[2:] + theme.optimizers[:2]),
        "grid.color": theme.grid,
        "grid.linewidth": 1,
        "lines.linewidth": 2.2,
        "legend.frameon": False,
    }
    for axis in ("xtick", "ytick"):
        ours |= {f"{axis}.color": theme.rule, f"{axis}.labelcolor": theme.secondary}
        ours |= {f"{axis}.major.size": 4, f"{axis}.major.width": 1, f"{axis}.major.pad": 4}
    defaults = {key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if not key.startswith(_NOT_STYLE)}
    checked = mpl.RcParams(ours)
    return defaults | {key: checked[key] for key in ours}  # type: ignore[index]


@contextmanager
def styled(theme: Theme) -> Iterator[None]:
    """Like `rc_context`, which is too slow to enter for every frame. `_get` and `_set` are documented API."""
    params: Any = mpl.rcParams
    wanted = _settings(theme)
    theirs = {key: own for key, value in wanted.items() if (own := params._get(key)) is not value}
    try:
        for key in theirs:
            params._set(key, wanted[key])
        yield
    finally:
        for key, value in theirs.items():
            params._set(key, value)
