"""All that the player knows of a scene."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, Self

from gdviz.export.film import Film, MakeSurveyor


class Dial(NamedTuple):
    """A setting that can be stepped down (−1) or up (+1); `turn` gives the keywords that do it."""

    name: str
    value: str
    turn: Callable[[int], dict[str, Any]]


class Dials(NamedTuple):
    run: str
    dials: Sequence[Dial]


class Staged(Protocol):
    def film(self, surveyor: MakeSurveyor) -> Film: ...

    def point(self, event: str, x: float, y: float, index: int) -> bool | dict[str, Any]: ...


class Playable(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def theme(self) -> Any: ...

    @property
    def dials(self) -> Sequence[Dials]: ...

    @property
    def loop(self) -> int: ...

    @property
    def hint(self) -> str: ...

    @property
    def news(self) -> Sequence[str]: ...

    def staged(self, pixels: tuple[int, int], density: float = 1.0) -> Staged: ...

    def rebuild(self, **changes: Any) -> Self: ...

    def save(self, *paths: Any, **changes: Any) -> list[dict[str, Any]]: ...
