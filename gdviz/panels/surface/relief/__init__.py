"""A loss surface in three dimensions, from a camera that can spin and be dragged."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.page import Page
from gdviz.draw.pen import Pen
from gdviz.panels.labeller import Labeller
from gdviz.panels.surface.contours import Locate
from gdviz.panels.surface.relief.axes import label_axes, loss_ticks
from gdviz.panels.surface.relief.camera import Angles, Camera, Framing, usual_angles
from gdviz.panels.surface.relief.ground import Ground, cube_of
from gdviz.panels.surface.terrain import Terrain
from gdviz.panels.surface.trails import Trails, View, name_landmarks
from gdviz.wording.numbers import loss_label

_GENTLENESS = 6
_DEGREES_A_PIXEL = 0.4
_ROOM_FOR_NAMES = 360  # pixels; on a smaller surface that moves, they would lie on the paths
_LEAST_DRAG = 4  # pixels; less is a click
_DRAGGED = -1  # the key under which a page holds the angles while they are dragged


class Relief:
    def __init__(self, page: Page, box: Box, terrain: Terrain, angles: tuple[float, float] | None, spin: float) -> None:
        self._page, self._box, self._spin = page, box, spin
        self._terrain = terrain = replace(terrain, gentleness=_GENTLENESS)
        self._cube = cube_of(terrain)
        self._paths = [terrain.in_cube(path).clip(0, 1) for path in terrain.surface.paths]
        visited = np.concatenate([path[:: len(path) // 60 + 1] for path in self._paths])
        self._angles = Angles(*angles) if angles else usual_angles(self._cube[::2, ::2], visited)
        self._ground = Ground(terrain, self._cube, self._angles.toward, page.theme)
        self._trails = Trails(page, box, terrain)
        margin = page.width([*map(loss_label, loss_ticks(terrain, box.height)), page.say("loss")], page.small) + 10
        self._room = box.inset(left=margin, top=26, right=22, bottom=30 if box.height > 300 else 16)
        self._framing = lru_cache(2)(self._framing_for)
        self._camera = lru_cache(2)(self._camera_for)
        self._pressed: tuple[float, float] | None = None
        self._before, self._has_moved = self._angles, False  # of the drag that began there

    def _framing_for(self, first: Angles) -> Framing:
        """One for the whole spin, so that the surface keeps its size."""
        turns = np.linspace(0, np.clip(self._spin, -360, 360), 37 if self._spin else 1)
        views = [first._replace(azimuth=first.azimuth + turn) for turn in turns]
        return Framing.of(self._cube[::3, ::3] if self._spin else self._cube, views, self._room)

    def _camera_for(self, first: Angles, turn: float) -> Camera:
        return Camera(self._cube[..., 2], first._replace(azimuth=first.azimuth + turn), self._framing(first))

    def _camera_at(self, k: int) -> Camera:
        turn = self._spin * k / max(1, len(self._terrain.positions[0]) - 1)
        return self._camera(self._page.dragged.get(_DRAGGED, self._angles), turn)

    def _labels(self, camera: Camera, is_still: bool) -> Labeller:
        """While the camera moves, names pay no heed to the paths, or they would hop from side to side."""
        labeller = Labeller(self._page, self._box, [camera.to_page(path) for path in self._paths] if is_still else [])
        label_axes(self._page, labeller, camera, self._terrain, 0.55 * min(self._room.width, 1.3 * self._room.height))
        if is_still or min(self._room.width, self._room.height) > _ROOM_FOR_NAMES:
            name_landmarks(labeller, self._page, self._terrain, camera.to_page)
        return labeller

    def draw(self) -> None:
        page, box, trails, first = self._page, self._box, self._trails, self._camera_at(0)
        view, labels = View(first.to_page, first.hides), self._labels(first, is_still=True)
        if not self._spin:
            self._ground.paint(page, first, box)
            trails.paint_ghosts(page, view)

        def paint_places(pen: Pen) -> None:
            trails.paint_places(pen, view, labels)

        def paint(brush: Brush, k: int) -> None:
            if not self._spin and _DRAGGED not in page.dragged:
                trails.paint_lines(brush, view, k)
                brush.layer(paint_places)
                trails.paint_heads(brush, view, k)
                return
            camera = self._camera_at(k)
            moved = View(camera.to_page, camera.hides)
            if not self._spin:
                brush.fill(box.grown(1).corners, page.theme.page)
            self._ground.paint(brush, camera, box)
            trails.paint_ghosts(brush, moved)
            trails.paint_lines(brush, moved, k)
            trails.paint_places(brush, moved, self._labels(camera, is_still=False))
            trails.paint_heads(brush, moved, k)

        page.animate(paint)

    def drag(self, event: str, x: float, y: float) -> bool | dict[str, object]:
        """True while the pointer turns the surface, and then the setting for that view."""
        dragged = self._page.dragged
        if event == "press":
            self._pressed = (x, y) if self._box.contains(x, y) else None
            self._before, self._has_moved = dragged.get(_DRAGGED, self._angles), False
        if self._pressed is None:
            return False
        across, down = x - self._pressed[0], y - self._pressed[1]
        self._has_moved |= bool(np.hypot(across, down) >= _LEAST_DRAG)
        if not self._has_moved:
            return False
        azimuth = (round(self._before.azimuth - _DEGREES_A_PIXEL * across) + 180) % 360 - 180
        dragged[_DRAGGED] = Angles(azimuth, min(90, max(0, round(self._before.elevation + _DEGREES_A_PIXEL * down))))
        return {"camera": tuple(dragged[_DRAGGED])} if event == "release" else True

    def locate(self, x: float, y: float, k: int) -> tuple[float, float] | None:
        """The point of the surface that is seen at a place on the page."""
        camera, points = self._camera_at(k), self._cube.reshape(-1, 3)
        distance = np.where(camera.hides(points), np.inf, np.hypot(*(camera.to_page(points) - (x, y)).T))
        (across, along, _), (x_scale, y_scale) = points[distance.argmin()], self._terrain.scales
        return (x_scale.value(across), y_scale.value(along)) if distance.min() < 12 else None


def draw_relief(page: Page, box: Box, terrain: Terrain, angles: tuple[float, float] | None, spin: float) -> Locate:
    relief = Relief(page, box, terrain, angles, spin)
    relief.draw()
    page.pointers.append(lambda event, x, y, k: relief.drag(event, x, y))
    page.hint = "Drag the surface to turn it."
    return relief.locate
