"""All that the player knows of a scene."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, Self

from gdviz.options.settings import Look
from gdviz.scene.film import Film, MakeSurveyor


class Turn(NamedTuple):
    """One step down (−1) or up (+1) of one run's dial."""

    run: int
    dial: str
    direction: int


# From turns to the keywords that make them, and the turns that can be made only on the scene those keywords give.
Steer = Callable[[Sequence[Turn]], tuple[dict[str, Any], list[Turn]]]


class Dials(NamedTuple):
    """The settings of one run that the window can step. All the runs of a scene share one `steer`."""

    run: str
    values: dict[str, str]  # as they are shown, by the dial's name
    steer: Steer


class Staged(Protocol):
    def film(self, surveyor: MakeSurveyor) -> Film: ...

    def point(self, event: str, x: float, y: float, index: int) -> bool | dict[str, Any]: ...


class Playable(Protocol):
    settings: Look
    cost: float  # the seconds of computing that it took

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
