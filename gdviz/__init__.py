"""Watch learning happen: gradient descent and QWK threshold searches, as animations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdviz.errors import InputError

if TYPE_CHECKING:
    from gdviz.data.table import load
    from gdviz.export.saving import save
    from gdviz.grading.exact import optimal_thresholds
    from gdviz.grading.kappa import qwk
    from gdviz.layouts.boundary import boundary
    from gdviz.layouts.compare import compare
    from gdviz.layouts.landscape import landscape
    from gdviz.layouts.ordinal import ordinal
    from gdviz.layouts.replay import replay
    from gdviz.layouts.thresholds import thresholds
    from gdviz.scene.panel import Panel
    from gdviz.scene.scene import Scene
    from gdviz.scene.theme import Theme
    from gdviz.solver.descend import descend

_HOMES = {
    "Panel": "scene.panel",
    "Scene": "scene.scene",
    "Theme": "scene.theme",
    "boundary": "layouts.boundary",
    "compare": "layouts.compare",
    "descend": "solver.descend",
    "landscape": "layouts.landscape",
    "load": "data.table",
    "optimal_thresholds": "grading.exact",
    "ordinal": "layouts.ordinal",
    "qwk": "grading.kappa",
    "replay": "layouts.replay",
    "save": "export.saving",
    "thresholds": "layouts.thresholds",
}

__all__ = [
    "InputError",
    "Panel",
    "Scene",
    "Theme",
    "boundary",
    "compare",
    "descend",
    "landscape",
    "load",
    "optimal_thresholds",
    "ordinal",
    "qwk",
    "replay",
    "save",
    "thresholds",
]


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `import gdviz` loads no heavy library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gdviz' has no attribute {name!r}")
    return getattr(import_module(f"gdviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
