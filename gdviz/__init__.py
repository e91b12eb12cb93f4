"""Watch learning happen: gradient descent and QWK threshold searches, as animations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdviz.errors import InputError

if TYPE_CHECKING:
    from gdviz.api.boundary import boundary
    from gdviz.api.compare import compare
    from gdviz.api.landscape import landscape
    from gdviz.api.ordinal import ordinal
    from gdviz.api.replay import replay
    from gdviz.api.thresholds import thresholds
    from gdviz.data.table import load
    from gdviz.draw.theme import Theme
    from gdviz.export.saving import save
    from gdviz.grading.exact import optimal_thresholds
    from gdviz.grading.kappa import qwk
    from gdviz.scene.panel import Panel
    from gdviz.scene.scene import Scene
    from gdviz.solver.descend import descend

_HOMES = {
    "Panel": "scene.panel",
    "Scene": "scene.scene",
    "Theme": "draw.theme",
    "boundary": "api.boundary",
    "compare": "api.compare",
    "descend": "solver.descend",
    "landscape": "api.landscape",
    "load": "data.table",
    "optimal_thresholds": "grading.exact",
    "ordinal": "api.ordinal",
    "qwk": "grading.kappa",
    "replay": "api.replay",
    "save": "export.saving",
    "thresholds": "api.thresholds",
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
