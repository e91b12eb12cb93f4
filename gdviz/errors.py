"""The errors that users see, and the phrases their messages share."""

import re
from collections.abc import Iterable

_KEPT = r'"[^"]*"|as in: gdviz .*'  # the user's text in quotes, and a suggested command
_VALUE = r"\d+\b(?!,\S)|yes or no|(?:yes|no|zero|squared)\b|'[^']*'|[^\s,]+,\S*[^\s.]"
_FLAG = re.compile(rf"{_KEPT}|(?<![\w-])(?:--([a-z][a-z0-9-]*)|(-o)\b)(?:[ =]({_VALUE}))?")
_IN_PYTHON = {"yes": "True", "no": "False", "yes or no": "True or False"}


def as_keywords(message: str) -> str:
    """A message for the command line, with Python's keywords in place of its flags."""

    def keyword(found: re.Match[str]) -> str:
        if not (found[1] or found[2]):
            return found[0]
        name = (found[1] or "output").replace("-", "_")
        name = {"caption": "captions", "param": "params"}.get(name, name)
        if name.startswith("no_"):
            return f"{name[3:]}=False"
        value = found[3] or ""
        is_text = value.isalpha() or ("," in value and value[0] != "'")
        value = _IN_PYTHON.get(value, f'"{value}"' if is_text else value)
        return name if found.start() == 0 and not value else f"{name}={value}"

    return _FLAG.sub(keyword, message)


class InputError(ValueError):
    """Bad input. It is a ValueError whose message is one line that says what to do."""

    @property
    def for_command_line(self) -> str:
        """The message as it is written, with flags. As a string, the error names Python's keywords."""
        return super().__str__()

    def __str__(self) -> str:
        return as_keywords(super().__str__())


class ExportError(OSError):
    """A file could not be finished. Whatever stood at its path is untouched."""


def listing(items: Iterable[object], most: int = 12) -> str:
    """`"a", "b", "c"`, cut short when there are many."""
    names = [quoted(item) for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(item: object) -> str:
    """A user's value, on one line and of a bounded length."""
    text = " ".join(str(item).split())
    return f'"{text if len(text) <= 80 else text[:79] + "…"}"'


def suggestion(name: object, known: Iterable[object]) -> str:
    """The way out of a wrong name: the closest known one, or else all of them."""
    from difflib import get_close_matches

    names = {str(item).casefold(): item for item in known}
    close = get_close_matches(str(name).casefold(), names, n=1, cutoff=0.7)
    return f"Did you mean {quoted(names[close[0]])}?" if close else f"Choose from {listing(names.values())}."


def described(value: object) -> str:
    """What kind of thing a user has given, as in `a tuple of (int, Sequential)`."""
    if value is None:
        return "None"
    if isinstance(value, type):
        return f"the class {value.__name__} itself"
    name = type(value).__name__
    if isinstance(value, tuple | list) and 0 < len(value) <= 4:
        name += f" of ({', '.join(type(part).__name__ for part in value)})"
    elif isinstance(shape := getattr(value, "shape", None), tuple):
        name += f" of shape {tuple(shape)}"
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"
