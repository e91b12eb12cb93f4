"""Reusing results when a scene is rebuilt, together with the notes that were made on the way to them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from gdviz.report import listening, note

T = TypeVar("T")


@dataclass(frozen=True)
class Noted(Generic[T]):
    """A result and its notes."""

    value: T
    notes: list[str]

    @classmethod
    def of(cls, function: Callable[..., T], *arguments: object) -> "Noted[T]":
        with listening() as notes:
            return cls(function(*arguments), notes)

    def get(self) -> T:
        """The result. Its notes are made again, so that whoever reuses it has them too."""
        for text in self.notes:
            note(text)
        return self.value


class Cache:
    """The results of one scene's calls. A call that the scene before it made too is not made again.

    Arguments are frozen settings, or gdviz's own results, which never change. Something of the user's comes in a new
    wrapper each time, so it equals nothing from before.
    """

    def __init__(self, earlier: "Cache | None" = None) -> None:
        self._earlier: dict[Hashable, Noted[Any]] = earlier._results if earlier else {}
        self._results: dict[Hashable, Noted[Any]] = {}

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        key = (function, arguments)
        self._results[key] = self._results.get(key) or self._earlier.get(key) or Noted.of(function, *arguments)
        return self._results[key].get()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_earlier": {}}
