"""Commands as gdviz prints them, to be pasted into the user's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_IN_CMD = re.compile(r"[\w%+=:./\\-]+")


def _quoted_for_cmd(word: str) -> str:
    """A doubled quote, unlike one after a backslash, keeps cmd.exe from acting on a later & or |."""
    if _PLAIN_IN_CMD.fullmatch(word):
        return word
    guarded = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)  # backslashes are special only before a quote
    return '"' + guarded.replace('"', '""') + '"'


def _without_variables(word: str) -> str:
    """cmd.exe expands %NAME% even inside quotes, so each % stands outside them, behind a caret."""
    return "^%".join(part and _quoted_for_cmd(part) for part in word.split("%")) or '""'


def command_text(words: Iterable[str]) -> str:
    """The words of a command, quoted where they need it: for cmd.exe on Windows, and for a POSIX shell elsewhere."""
    words = list(words)
    if sys.platform == "win32":
        could_name_a_variable = "".join(words).count("%") > 1
        return " ".join(map(_without_variables if could_name_a_variable else _quoted_for_cmd, words))
    return shlex.join(words)
