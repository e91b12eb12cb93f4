"""Flags in, summary out. Nothing heavy is imported until a command runs."""

import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from gdviz.cli.commands import group
from gdviz.errors import InputError


def _fail(message: object, status: int) -> NoReturn:
    click.echo(f"gdviz: error: {' '.join(str(message).splitlines())}", err=True)
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit status: 0 done, 2 bad input or usage, 1 any other failure, 130 interrupted."""
    for stream in (sys.stdout, sys.stderr):  # a console that lacks a character must not cost the result
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.formatwarning = lambda message, *_, **__: f"gdviz: {message}\n"
            sys.exit(group.main(arguments, prog_name="gdviz", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as request:
        click.echo(request.format_message())
        sys.exit(0)
    except click.UsageError as error:
        _fail(f"{error.format_message()} See {error.ctx.command_path if error.ctx else 'gdviz'} --help.", 2)
    except InputError as error:
        _fail(error, 2)
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted; no file was left half written.", 130)
    except MemoryError:
        _fail("out of memory. Try fewer rows, a lower --degree or a smaller --size.", 1)
    except OSError as error:
        _fail(error, 1)
