"""The matplotlib settings that pictures are drawn under, whatever the user's own are."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import RLock
from typing import Any

import matplotlib as mpl
from cycler import cycler

from gdviz.draw.fonts import families
from gdviz.draw.theme import Theme

DRAWING = RLock()  # matplotlib's settings and fonts belong to the whole process, so threads take turns
_entered: list[Theme] = []  # by the thread whose turn it is
_NOT_STYLE = ("backend", "interactive", "toolbar", "keymap.", "webagg.", "animation.", "timezone")
_SET_WHEN_SAVING = ("svg.hashsalt", "pdf.fonttype")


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
    defaults = {
        key: mpl.rcParamsDefault[key]
        for key in mpl.rcParamsDefault
        if not key.startswith(_NOT_STYLE + _SET_WHEN_SAVING)
    }
    checked = mpl.RcParams(ours)
    return defaults | {key: checked[key] for key in ours}  # type: ignore[index]


@contextmanager
def styled(theme: Theme) -> Iterator[None]:
    """Like `rc_context`, which is too slow to enter for every frame. `_get` and `_set` are documented API."""
    with DRAWING:
        if _entered[-1:] == [theme]:
            yield
            return
        params: Any = mpl.rcParams
        wanted = _settings(theme)
        theirs = {key: own for key, value in wanted.items() if (own := params._get(key)) is not value}
        _entered.append(theme)
        try:
            for key in theirs:
                params._set(key, wanted[key])
            yield
        finally:
            _entered.pop()
            for key, value in theirs.items():
                params._set(key, value)
