"""Commands as gdviz prints them, to be pasted into the user's shell."""

import shlex
from collections.abc import Iterable


def command_text(words: Iterable[str]) -> str:
    """The words of a command, quoted where they need it."""
    return shlex.join(words)
