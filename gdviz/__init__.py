"""Watch learning happen: gradient descent and QWK threshold searches, as animations."""

from importlib import import_module

from gdviz.errors import InputError as InputError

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
    "regression": "api.regression",
    "replay": "api.replay",
    "save": "export.saving",
    "thresholds": "api.thresholds",
    "watch": "api.watch",
}

__all__ = sorted(["InputError", *_HOMES])


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that `import gdviz` loads no heavy library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'gdviz' has no attribute {name!r}")
    return getattr(import_module(f"gdviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
