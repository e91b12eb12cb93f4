"""Settings as click options, and keywords back into a command line."""

from collections.abc import Mapping
from dataclasses import Field, fields
from typing import Any

import click

from gdviz.errors import listing
from gdviz.options import checks
from gdviz.options.settings import Settings, flag_of
from gdviz.shell import command_text


def _joined(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> str | None:
    return ",".join(lists) if lists else None


def _only(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(values) > 1:
        raise click.UsageError(
            f"{option.opts[-1]} takes one value, but was given {listing(values)}. Keep one.", context
        )
    return values[0] if values else None


def single_option(names: list[str], metavar: str, text: str) -> click.Option:
    """An option that is refused if it is given twice, where click would keep the last value in silence."""
    return click.Option(names, metavar=metavar, help=text, multiple=True, callback=_only)


def _value_option(names: list[str], setting: Field[Any]) -> click.Option:
    about, text = setting.metadata, setting.metadata["help"]
    if setting.default not in (None, ()) and "[default" not in text:
        text += f"  [default: {setting.default}]"
    if about["check"] is checks.names:  # given twice, a list goes on
        return click.Option(names, metavar=about["metavar"], help=text, multiple=True, callback=_joined)
    if about.get("repeat"):
        return click.Option(names, metavar=about["metavar"], help=text, multiple=True)
    return single_option(names, about["metavar"], text)


def flags_of(*kinds: type[Settings]) -> list[click.Parameter]:
    """Values stay text: the settings check them, exactly as they do for Python."""
    options: list[click.Parameter] = []
    for setting in (setting for kind in kinds for setting in kind.keywords()):
        if setting.metadata.get("python_only"):
            continue
        short = ["-o"] if setting.name == "output" else []
        names = [*short, flag_of(setting), setting.name]
        if isinstance(setting.default, bool):
            options.append(click.Option(names, is_flag=True, help=setting.metadata["help"]))
        else:
            options.append(_value_option(names, setting))
    return [*options, click.Option(["--json", "as_json"], is_flag=True, help="Print the summary as one JSON object.")]


def keywords_of(flags: Mapping[str, Any], *kinds: type[Settings]) -> dict[str, Any]:
    """The flags that were given."""
    defaults = {setting.name: setting.default for kind in kinds for setting in fields(kind)}
    given = {name: value for name, value in flags.items() if value not in (None, (), False)}
    return {name: not defaults[name] if value is True else value for name, value in given.items()}


def command_line(words: list[str], kind: type[Settings], keywords: Mapping[str, Any]) -> str:
    """The command that gives these keywords, quoted for a shell."""
    words = list(words)
    for setting in fields(kind):
        if setting.name in keywords:
            value, flag = keywords[setting.name], flag_of(setting)
            if isinstance(value, bool):
                words.append(flag)
                continue
            if isinstance(value, tuple) and not setting.metadata.get("repeat"):
                parts = [f'"{part}"' if "," in str(part) else str(part) for part in value]
                value = ("x" if setting.name == "size" else ",").join(parts)
            for one in value if isinstance(value, tuple) else [value]:
                text = "=".join(map(str, one)) if isinstance(one, tuple) else str(one)
                words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return command_text(words)
