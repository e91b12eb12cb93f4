"""Seeing a surface over the unit square from some side: where its points fall, and which of them it hides."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.draw.box import Box

HEIGHT = 0.55  # of the floor's side
FLOOR = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], dtype=float)
_ELEVATION, _TURN = 38, 32  # degrees
_MOST_STRETCH = 1.45
_GRAZING = 0.025  # of the surface's height; a point that is so little under the horizon counts as seen


class Angles(NamedTuple):
    """In degrees, as in matplotlib: from the x axis toward the y axis, and up from the floor."""

    azimuth: float
    elevation: float

    @property
    def toward(self) -> Array:
        """Along the floor, toward the camera."""
        return np.array([np.cos(np.radians(self.azimuth)), np.sin(np.radians(self.azimuth)), 0])

    @property
    def matrix(self) -> Array:
        """From the cube, about the middle of its floor, to across and down."""
        (x, y, _), rise = self.toward, np.radians(self.elevation)
        return np.array([[-y, x, 0], self.toward * np.sin(rise) - [0, 0, HEIGHT * np.cos(rise)]]).T

    @property
    def pole(self) -> Array:
        """The foot and the top of the loss axis, at the leftmost corner."""
        return FLOOR[(FLOOR @ self.matrix)[:, 0].argmin()] + np.array([(0, 0, 0), (0, 0, 1)])


def horizon(levels: Array, angles: Angles) -> Array:
    """For each point of the grid, the height from which the camera can be seen over the rest of the surface."""
    size, found = len(levels), np.full(levels.shape, -np.inf)
    climb = np.tan(np.radians(min(angles.elevation, 89))) / HEIGHT / (size - 1)
    distances = np.arange(2, min(1.42 * size, 1 / max(climb, 1e-9)))
    for distance, (across, up, _) in zip(distances, (distances[:, None] * angles.toward).round().astype(int).tolist()):
        if max(abs(across), abs(up)) < size:
            here = found[max(0, -up) : size - max(0, up), max(0, -across) : size - max(0, across)]
            there = levels[max(0, up) : size - max(0, -up), max(0, across) : size - max(0, -across)]
            np.maximum(here, there - distance * climb, out=here)
    return found


def are_hidden(levels: Array, horizons: Array, points: Array) -> Array:
    """A point that lies under the surface counts as lying on it."""
    column, row = (np.nan_to_num(points[:, :2]).clip(0, 1) * (len(levels) - 1)).round().astype(int).T
    return np.maximum(points[:, 2], levels[row, column]) < horizons[row, column] - _GRAZING


def usual_angles(cube: Array, points: Array) -> Angles:
    """The side that hides least of some points, and from which the surface is lowest in front."""

    def drawback(angles: Angles) -> float:
        levels = cube[..., 2]
        tilt = ((cube - 0.5) @ angles.toward * levels).mean()
        return round(are_hidden(levels, horizon(levels, angles), points).mean() + 2 * tilt, 6)

    sides = (side * _TURN + 90 * quarter for quarter in (-1, 0, 1, 2) for side in (1, -1))
    return min((Angles(azimuth, _ELEVATION) for azimuth in sides), key=drawback)


class Framing(NamedTuple):
    zoom: Array
    shift: Array

    @classmethod
    def of(cls, cube: Array, views: Iterable[Angles], box: Box) -> "Framing":
        """So that the surface, its floor and its pole fill the box, and stay in it from each of these sides."""
        points = np.concatenate([cube.reshape(-1, 3), FLOOR]) - 0.5
        seen = np.concatenate([np.concatenate([points, one.pole - 0.5]) @ one.matrix for one in views])
        zoom = np.array([max(box.width, 1), max(box.height, 1)]) / np.ptp(seen, axis=0)
        zoom = np.minimum(zoom, _MOST_STRETCH * zoom[::-1])
        return cls(zoom, (box.center, box.middle) - zoom * (seen.min(axis=0) + seen.max(axis=0)) / 2)


class Camera:
    def __init__(self, levels: Array, angles: Angles, framing: Framing) -> None:
        self.angles, self._levels, self._shift = angles, levels, framing.shift
        self._matrix = angles.matrix * framing.zoom

    def to_page(self, cube: Array) -> Array:
        return (cube - 0.5) @ self._matrix + self._shift

    @cached_property
    def _horizons(self) -> Array:
        return horizon(self._levels, self.angles)

    def hides(self, cube: Array) -> Array:
        return are_hidden(self._levels, self._horizons, cube)
