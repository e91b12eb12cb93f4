"""The ticks and the names of a surface's three axes."""

import math

import numpy as np

from gdviz.draw.page import Page
from gdviz.draw.plot import Scale, round_ticks, y_ticks
from gdviz.panels.labeller import Labeller
from gdviz.panels.surface.relief.camera import FLOOR, Camera
from gdviz.panels.surface.terrain import Terrain
from gdviz.wording.numbers import loss_label

_PITCH = 30  # the fewest pixels between ticks of the loss


def loss_ticks(terrain: Terrain, height: float) -> list[float]:
    """Round losses that keep apart on a stretched axis of this many pixels, the roundest first."""
    low, high, knee = terrain.span
    top = math.floor(math.log10(max(abs(low), abs(high))))
    powers = range(top, max(top - 8, math.floor(math.log10(knee)) - 1), -1)
    wanted = [0.0, *(sign * digit * 10.0**power for digit in (1, 5, 2) for power in powers for sign in (1, -1))]
    taken: dict[float, float] = {}
    for loss in (*wanted, *(value for most in (4, 12) for value in round_ticks(Scale(low, high), most).values)):
        place = height * float(terrain.level(np.array(loss)))
        if low - 0.01 * knee <= loss <= high and all(abs(place - other) >= _PITCH for other in taken.values()):
            taken[loss] = place
    return list(taken)


def label_axes(page: Page, labeller: Labeller, camera: Camera, terrain: Terrain, side: float) -> None:
    """Ticks along the two near edges of a floor about `side` pixels long, and losses up the pole."""
    near = FLOOR[(FLOOR @ camera.angles.toward).argmax()]
    middle = camera.to_page(FLOOR.mean(axis=0))
    for axis, (scale, name) in enumerate(zip(terrain.scales, terrain.names)):
        ends = np.array([near, near])
        ends[:, axis] = 0, 1
        first, last = camera.to_page(ends)
        if (length := np.hypot(*(last - first))) < 0.25 * side:  # seen end on
            continue
        outward = np.array([last[1] - first[1], first[0] - last[0]]) / length
        outward *= 1 if outward @ ((first + last) / 2 - middle + (0, 1e-6)) > 0 else -1

        def clear_of_edge(text: str, gap: float, outward: np.ndarray = outward) -> np.ndarray:
            return outward * (gap + abs(outward) @ (page.width(text, page.body) / 2, 8))

        ticks = y_ticks(scale, 0.6 * side)
        for value, label in zip(*ticks):
            # At the near corner, each axis's label steps aside along its own edge.
            share = np.clip(scale.share(value), *((0, 1 - 12 / length) if near[axis] else (12 / length, 1)))
            spot = first + share * (last - first) + clear_of_edge(label, 5)
            labeller.place(label, page.small, spot[None])
        name = page.fit(name, page.body, max(100, 0.9 * side))
        gap = 10 + abs(outward) @ (page.width(ticks.labels, page.small), 17)
        along = np.array([0, 0.15, -0.15, 0.3, -0.3])[:, None] * (last - first)
        labeller.place(name, page.body, (first + last) / 2 + clear_of_edge(name, gap) + along)
    foot, top = camera.to_page(camera.angles.pole)
    labeller.place(page.say("loss"), page.small, top[None] - (0, 18))
    for loss in loss_ticks(terrain, foot[1] - top[1]):
        spot, label = foot + terrain.level(np.array(loss)) * (top - foot), loss_label(loss)
        labeller.place(label, page.small, spot[None] - (page.width(label, page.small) / 2 + 6, 0))
