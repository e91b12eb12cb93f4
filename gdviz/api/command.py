"""What all the public calls share: checked keywords, early refusals, notes, and delivery."""

import inspect
import os
import textwrap
from collections.abc import Callable
from dataclasses import fields
from functools import update_wrapper
from pathlib import Path
from typing import Any, TypeVar

from gdviz.errors import as_keywords
from gdviz.export.files import destinations
from gdviz.options.settings import Delivery, Settings
from gdviz.player.showing import choose_text_bars
from gdviz.report import listening

T = TypeVar("T")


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
                if scene.names_panels:
                    _ = scene.stage  # so that a panel that does not apply is refused by this call
                scene.notes[:] = notes
                if delivery.output:
                    scene.save(*delivery.output)
                if delivery.show:
                    scene.show()
            return result

        settings = [*kind.keywords(), *fields(Delivery)]
        keywords = [inspect.Parameter(f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default) for f in settings]
        fill = textwrap.TextWrapper(110, "    ", "    ").fill
        about = "".join(f"{f.name}\n{fill(as_keywords(f.metadata['help']))}\n" for f in settings)
        update_wrapper(call, build)
        call.__doc__ = (inspect.getdoc(build) or "").replace("\nReturns\n", f"{about}\nReturns\n")
        vars(call)["__signature__"] = inspect.signature(build).replace(parameters=inputs + keywords)
        return call

    return decorate
