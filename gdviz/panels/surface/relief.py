"""A loss surface in three dimensions. The camera is fixed, so the surface is backdrop and paths are lines on it."""

from dataclasses import replace
from itertools import product

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from gdviz.arrays import Array
from gdviz.draw.box import Box
from gdviz.draw.page import Page
from gdviz.draw.pen import joined
from gdviz.draw.plot import y_ticks
from gdviz.panels.labeller import Labeller
from gdviz.panels.surface.contours import Locate
from gdviz.panels.surface.terrain import Terrain
from gdviz.panels.surface.trails import draw_trails, name_landmarks
from gdviz.wording.numbers import loss_label

_ELEVATION, _TURN = np.radians(42), np.radians(32)
_HEIGHT = 0.5  # of the floor's side
_FACETS = 60
_GENTLENESS = 6
_FLOOR = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], dtype=float)


def _facing(azimuth: float) -> Array:
    return np.array([np.sin(azimuth), -np.cos(azimuth), 0])


def _hidden_share(cube: Array, points: Array, azimuth: float) -> float:
    """How many of the points a ridge would hide, seen from this side."""
    ray = _facing(azimuth) + np.array([0, 0, np.tan(_ELEVATION) / _HEIGHT])
    along = points[:, None] + np.linspace(0.04, 0.6, 15)[:, None] * ray
    column, row = np.moveaxis((along[..., :2].clip(0, 1) * (len(cube) - 1)).round().astype(int), 2, 0)
    over_surface = (np.abs(along[..., :2] - 0.5) <= 0.5).all(axis=2)
    return float((over_surface & (cube[row, column, 2] > along[..., 2])).any(axis=1).mean())


class _Camera:
    """Projects the unit cube into a box, from the side that hides least of the paths and is lowest."""

    def __init__(self, cube: Array, points: Array, box: Box) -> None:
        def drawback(azimuth: float) -> float:
            tilt = ((cube - 0.5) @ _facing(azimuth) * cube[..., 2]).mean()
            return round(_hidden_share(cube, points, azimuth) + 2 * tilt, 6)

        azimuth = min((side * _TURN + quarter * np.pi / 2 for quarter in range(4) for side in (1, -1)), key=drawback)
        self.toward = _facing(azimuth)
        down = self.toward * np.sin(_ELEVATION) - [0, 0, _HEIGHT * np.cos(_ELEVATION)]
        self._matrix = np.array([[np.cos(azimuth), np.sin(azimuth), 0], down]).T
        self.pole = _FLOOR[(_FLOOR @ self._matrix)[:, 0].argmin()]
        seen = np.concatenate([cube.reshape(-1, 3), _FLOOR, [self.pole + np.array([0, 0, 1])]]) @ self._matrix
        zoom = np.array([box.width, box.height]) / np.ptp(seen, axis=0)
        zoom = np.minimum(zoom, 1.3 * zoom[::-1])
        self._shift = (box.center, box.middle) - zoom * (seen.min(axis=0) + seen.max(axis=0)) / 2
        self._matrix = self._matrix * zoom

    def __call__(self, cube: Array) -> Array:
        return cube @ self._matrix + self._shift


def _draw_surface(page: Page, camera: _Camera, cube: Array) -> None:
    facets = np.stack([cube[:-1, :-1], cube[:-1, 1:], cube[1:, 1:], cube[1:, :-1]], axis=2).reshape(-1, 4, 3)
    facets = facets[(facets.mean(axis=1) @ camera.toward).argsort(kind="stable")]
    solid = facets * [1, 1, _HEIGHT]
    normals = np.cross(solid[:, 2] - solid[:, 0], solid[:, 3] - solid[:, 1])
    light = np.array([camera.toward[1], -camera.toward[0], 1.6]) + 0.4 * camera.toward
    lit = normals @ light / np.linalg.norm(normals, axis=1) / np.linalg.norm(light)
    share = (0.07 + 0.42 * facets[..., 2].mean(axis=1) + 0.22 * (1 - lit)).clip(0, 0.8)[:, None]
    paper, surface = np.array(to_rgb(page.theme.page)), np.array(to_rgb(page.theme.surface))
    colours, edges = (paper + amount * (surface - paper) for amount in (share, 0.72 * share))
    page.keep(PolyCollection(list(camera(facets)), facecolors=colours, edgecolors=edges, linewidths=0.6))


def _label_axes(page: Page, labeller: Labeller, camera: _Camera, terrain: Terrain) -> None:
    """Ticks along the two near edges of the floor, and losses up the pole at its left corner."""
    near = _FLOOR[(_FLOOR @ camera.toward).argmax()]
    for axis, (scale, name) in enumerate(zip(terrain.scales, terrain.names)):
        ends = np.array([near, near])
        ends[:, axis] = 0, 1
        first, last = camera(ends)
        outward = np.array([np.sign((first + last)[0] / 2 - camera(near)[0]), 1])
        for value, label in zip(*y_ticks(scale, 0.6 * np.hypot(*(last - first)))):
            spot = first + scale.share(value) * (last - first) + outward * (page.width(label, page.small) / 2 + 4, 13)
            labeller.place(label, page.small, spot[None])
        name = page.fit(name, page.body, max(80, 0.75 * abs(last - first)[0]))
        aside = outward * (page.width(name, page.body) / 2, 1)
        labeller.place(
            name, page.body, (first + last) / 2 + aside + outward * np.array([(0, 46), (20, 40), (-20, 62), (-50, 80)])
        )
    pole = camera(camera.pole + np.array([(0, 0, 0), (0, 0, 1)]))
    page.line(pole, page.theme.rule, 1)
    labeller.place(page.say("loss"), page.small, pole[1:] - (0, 18))
    for loss in terrain.contours:
        spot = pole[0] + terrain.level(np.array(loss)) * (pole[1] - pole[0])
        labeller.place(loss_label(loss), page.small, spot[None] - (page.width(loss_label(loss), page.small) / 2 + 6, 0))


def draw_relief(page: Page, box: Box, terrain: Terrain) -> Locate:
    terrain = replace(terrain, gentleness=_GENTLENESS)
    stride = max(1, (len(terrain.surface.heights) - 1) // _FACETS)
    levels = np.nan_to_num(terrain.level(terrain.surface.heights[::stride, ::stride]), nan=1.0)
    cube = np.dstack([*np.meshgrid(*[np.linspace(0, 1, len(levels))] * 2), levels])
    margin = page.width(list(map(loss_label, terrain.contours)), page.small) + 12
    cubes = [terrain.in_cube(path) for path in terrain.surface.paths]
    visited = np.concatenate([path[:: len(path) // 60 + 1] for path in cubes]).clip(0, 1)
    camera = _Camera(cube, visited, box.inset(left=margin, top=12, right=16, bottom=34))
    lines = [[(s, 0, 0), (s, 1, 0)] for s in np.linspace(0, 1, 5)]
    page.line(
        joined(camera(np.array(line)[:, order]) for line, order in product(lines, ([0, 1, 2], [1, 0, 2]))),
        page.theme.grid,
        1,
    )
    _draw_surface(page, camera, cube)
    paths = [camera(path.clip(0, 1)) for path in cubes]
    labeller = Labeller(page, box, paths)
    _label_axes(page, labeller, camera, terrain)
    name_landmarks(labeller, page, terrain, camera)
    draw_trails(page, box, terrain, camera, labeller)

    def locate(x: float, y: float) -> tuple[float, float] | None:
        distance = np.hypot(*(camera(cube) - (x, y)).reshape(-1, 2).T)
        across, along, _ = cube.reshape(-1, 3)[distance.argmin()]
        return (terrain.scales[0].value(across), terrain.scales[1].value(along)) if distance.min() < 12 else None

    return locate
