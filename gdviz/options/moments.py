"""Moments on a scene's clock, as `--at` and `--caption` name them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from gdviz.options import checks, limits

Moment = float | str  # a time, or one of the words
WORDS = ("start", "best", "end")
_KINDS = "a number on the scene's clock, start, best or end"


def _moment(value: object) -> Moment:
    text = str(value).strip().lower()
    if text in WORDS:
        return text
    [time] = checks.numbers(text)  # below 0 on a sweep of raw scores
    return int(time) if time.is_integer() else time


def moments(value: float | str | Iterable[float | str]) -> tuple[Moment, ...]:
    try:
        found = tuple(map(_moment, checks.names(value) if isinstance(value, str) else checks.several(value)))
    except ValueError:
        raise ValueError(f"moments with commas between them, each {_KINDS}") from None
    if len(found) > limits.STILLS:
        raise ValueError(f"no more moments than the limit of {limits.STILLS}")
    return found


@dataclass(frozen=True)
class Caption:
    when: Moment
    text: str

    def __str__(self) -> str:
        return f"{self.when}={self.text}"


def _caption(when: object, text: object) -> Caption:
    if not 0 < len(words := str(text).strip()) <= limits.CAPTION_LENGTH:
        raise ValueError(f"WHEN=TEXT, with a text of 1 to {limits.CAPTION_LENGTH} characters")
    try:
        return Caption(_moment(when), words)
    except ValueError:
        raise ValueError(f"WHEN=TEXT, where WHEN is {_KINDS}") from None


def _parts(given: object) -> tuple[object, object]:
    if isinstance(given, tuple | list) and len(given) == 2:
        return given[0], given[1]
    when, sign, text = str(given).partition("=")
    return (when, text) if sign else (when.partition("＝")[::2])


def captions(value: str | Iterable[str] | Mapping[float | str, str]) -> tuple[Caption, ...]:
    pairs = value.items() if isinstance(value, Mapping) else map(_parts, checks.several(value))
    found = tuple(_caption(*pair) for pair in pairs)
    if len(found) > limits.CAPTIONS:
        raise ValueError(f"given no more often than the limit of {limits.CAPTIONS}")
    return found
