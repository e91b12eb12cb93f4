"""What all the public calls share: checked keywords, early refusals, notes, and delivery."""

import inspect
import os
from collections.abc import Callable, Hashable
from dataclasses import fields
from functools import update_wrapper
from pathlib import Path
from typing import Any, TypeVar

from gdviz.export.files import destinations
from gdviz.options.settings import Delivery, Settings
from gdviz.player.notebook import choose_text_bars
from gdviz.report import listening

T = TypeVar("T")
_REMEMBERED = 32


def command(kind: type[Settings]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Turn `build(settings, data…)` into `call(data…, **keywords)`, with a keyword for each of `kind`'s settings."""

    def decorate(build: Callable[..., T]) -> Callable[..., T]:
        inputs = list(inspect.signature(build).parameters.values())[1:]

        def call(*data: Any, **keywords: Any) -> T:
            named = {one.name: keywords.pop(one.name) for one in inputs if one.name in keywords}
            delivery = Delivery().changed({f.name: keywords.pop(f.name, None) for f in fields(Delivery)})
            settings = kind().changed(keywords)
            sources = [*data, *named.values(), keywords.get("test"), keywords.get("apply")]
            destinations(delivery.output, [Path(one) for one in sources if isinstance(one, str | os.PathLike)])
            choose_text_bars()
            with listening(delivery.quiet) as notes:
                result = build(settings, *data, **named)
                scene: Any = getattr(result, "scene", result)
                scene.notes[:] = dict.fromkeys([*notes, *scene.notes])
                if delivery.output:
                    scene.save(*delivery.output)
                if delivery.show:
                    scene.show()
            return result

        settings = [*fields(kind), *fields(Delivery)]
        keywords = [inspect.Parameter(f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default) for f in settings]
        update_wrapper(call, build)
        call.__signature__ = inspect.Signature(inputs + keywords)  # type: ignore[attr-defined]
        call.__doc__ = "\n".join(
            [inspect.getdoc(build) or "", "", *(f"{f.name}: {f.metadata['help']}" for f in settings)]
        )
        return call

    return decorate


def _key(part: Any) -> Hashable:
    """Plain values stand for themselves, and anything that could be changed in place goes by its identity."""
    if isinstance(part, tuple):
        return tuple(map(_key, part))
    return part if isinstance(part, str | float | int) else ("object", id(part))


class Memo:
    """The latest results, so that a scene that is steered or restyled computes only what changed."""

    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[Any, Any]] = {}

    def __call__(self, make: Callable[[], T], *depends_on: Any) -> T:
        key = _key(depends_on)
        # The parts are kept too, so that no other object can take one's id.
        self._results[key] = self._results.pop(key) if key in self._results else (make(), depends_on)
        if len(self._results) > _REMEMBERED:
            del self._results[next(iter(self._results))]
        return self._results[key][0]
