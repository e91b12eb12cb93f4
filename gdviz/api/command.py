"""What all the public calls share: checked keywords, early refusals, notes, and delivery."""

import inspect
import os
import textwrap
from collections.abc import Callable
from dataclasses import fields
from functools import update_wrapper, wraps
from pathlib import Path
from typing import Any, TypeVar

from gdviz.export.files import destinations
from gdviz.options.settings import Delivery, Settings, keyword_help
from gdviz.player.showing import choose_text_bars
from gdviz.report import listening
from gdviz.scene.scene import Scene

T = TypeVar("T")


def deliver(scene: Scene, delivery: Delivery) -> None:
    with listening(delivery.quiet, scene.notes):
        if delivery.output:
            scene.save(*delivery.output)
        if delivery.show:
            scene.show()


def with_keywords(
    kind: type[Settings], delivery_kind: type[Delivery]
) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Turn `run(settings, delivery, data…)` into `call(data…, **keywords)`, with a keyword for each setting."""

    def decorate(run: Callable[..., T]) -> Callable[..., T]:
        signature = inspect.signature(run)
        inputs = [one for one in signature.parameters.values() if one.name not in ("settings", "delivery")]

        def call(*data: Any, **keywords: Any) -> T:
            named = {one.name: keywords.pop(one.name) for one in inputs if one.name in keywords}
            delivery = delivery_kind().changed({f.name: keywords.pop(f.name, None) for f in fields(delivery_kind)})
            settings = kind().changed(keywords)
            sources = [*data, *named.values(), keywords.get("test"), keywords.get("apply")]
            destinations(delivery.output, [Path(one) for one in sources if isinstance(one, str | os.PathLike)])
            choose_text_bars()
            return run(settings, delivery, *data, **named)

        settings = [*kind.keywords(), *fields(delivery_kind)]
        keywords = [inspect.Parameter(f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default) for f in settings]
        fill = textwrap.TextWrapper(110, "    ", "    ").fill
        about = "".join(f"{f.name}\n{fill(keyword_help(f))}\n" for f in settings)
        update_wrapper(call, run)
        call.__doc__ = (inspect.getdoc(run) or "").replace("\nReturns\n", f"{about}\nReturns\n")
        vars(call)["__signature__"] = signature.replace(parameters=inputs + keywords)
        return call

    return decorate


def command(kind: type[Settings]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """The same for `build(settings, data…)`, whose scene is saved or shown as soon as it is made."""

    def decorate(build: Callable[..., T]) -> Callable[..., T]:
        @wraps(build)
        def run(settings: Settings, delivery: Delivery, *data: Any, **named: Any) -> T:
            with listening(delivery.quiet) as notes:
                result = build(settings, *data, **named)
                scene: Any = getattr(result, "scene", result)
                if scene.names_panels:
                    _ = scene.stage  # so that a panel that does not apply is refused by this call
                scene.notes[:] = notes
            deliver(scene, delivery)
            return result

        return with_keywords(kind, Delivery)(run)

    return decorate
