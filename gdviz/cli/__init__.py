"""Flags in, summary out. Nothing heavy is imported until a command runs."""

import os
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from gdviz.cli.commands import group
from gdviz.errors import InputError
from gdviz.interrupts import interruptible


def _fail(message: object, status: int) -> NoReturn:
    with suppress(OSError):  # the terminal has been closed; the status still tells
        click.echo(f"gdviz: error: {' '.join(str(message).splitlines())}", err=True)
    sys.exit(status)


def _usage_fault(error: click.UsageError) -> str:
    """For a flag that belongs to other commands, those commands."""
    flag = error.option_name if isinstance(error, click.NoSuchOption) else None
    owners = [name for name, command in group.commands.items() if any(flag in one.opts for one in command.params)]
    return f"{flag} is a flag of {', '.join(owners)}, and not of this command." if owners else error.format_message()


def _drop_inherited_backend() -> None:
    """A notebook hands MPLBACKEND to its commands, and matplotlib will not load if that backend is not installed here.

    The only choice that matters to a command is Qt, for the window.
    """
    backend = os.environ.get("MPLBACKEND")
    if backend and not re.fullmatch("qt5?(agg|cairo)", backend, re.IGNORECASE):
        os.environ["MPLBACKEND"] = "agg"


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit status: 0 done, 2 bad input or usage, 1 any other failure, 130 interrupted."""
    for stream in (sys.stdout, sys.stderr):  # a console that lacks a character must not cost the result
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    _drop_inherited_backend()
    try:
        with interruptible(), warnings.catch_warnings():
            warnings.formatwarning = lambda message, *_, **__: f"gdviz: {message}\n"
            # On Windows, click would expand ~, $NAME and * in every argument, titles included.
            sys.exit(group.main(arguments, prog_name="gdviz", standalone_mode=False, windows_expand_args=False) or 0)
    except click.exceptions.NoArgsIsHelpError as request:
        click.echo(request.format_message())
        sys.exit(0)
    except click.UsageError as error:
        _fail(f"{_usage_fault(error)} See {error.ctx.command_path if error.ctx else 'gdviz'} --help.", 2)
    except InputError as error:
        _fail(error.for_command_line, 2)
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted; no file was left half written.", 130)
    except MemoryError:
        _fail("out of memory. Try fewer rows, a lower --degree or a smaller --size.", 1)
    except OSError as error:
        _fail(error, 1)
