"""The errors that users see, and the phrases their messages share."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message is one line that says what to do."""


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
