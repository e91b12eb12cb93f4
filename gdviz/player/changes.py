"""The changes that the user has asked for and the scene does not have yet."""

import time
from typing import Any

from gdviz.player.steering import Turn, Visited, steered
from gdviz.scene.scene import Scene

_SLOW = 0.5  # seconds of computing, above which a scene waits for more keys before it is made again
_CALM = 0.35  # seconds without a key that end the wait


class Changes:
    """Gathers quick keys and clicks, so that one rebuild serves them all."""

    def __init__(self) -> None:
        self._keywords: dict[str, Any] = {}
        self._turns: list[Turn] = []
        self._visited: Visited = {}
        self._latest = 0.0
        self._slow = False

    def __bool__(self) -> bool:
        return bool(self._keywords or self._turns)

    def add_turn(self, turn: Turn) -> None:
        self._turns.append(turn)
        self._latest = time.monotonic()

    def add_keywords(self, keywords: dict[str, Any]) -> None:
        self._keywords |= keywords
        self._latest = time.monotonic()

    def record_cost(self, seconds: float) -> None:
        """Learn how long the scene takes to make. A quick one follows each key at once."""
        self._slow = seconds > _SLOW

    def are_due(self) -> bool:
        return bool(self) and (not self._slow or time.monotonic() - self._latest >= _CALM)

    def keywords_for(self, scene: Scene) -> dict[str, Any]:
        """What to rebuild `scene` with."""
        return self._keywords | steered(scene, self._turns, self._visited)[0]

    def made_from(self, scene: Scene) -> None:
        """Forget what rebuilding `scene` has done. Turns that depend on the new scene stay for the next time."""
        self._keywords, self._turns = {}, steered(scene, self._turns, self._visited)[1]

    def clear(self) -> None:
        self._keywords, self._turns = {}, []
