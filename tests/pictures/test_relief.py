"""The 3D surface: its camera against mplot3d's, what it hides against brute force, and turning it."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import proj3d

import gdviz
from gdviz.draw.theme import see_through
from gdviz.panels.surface.relief.camera import HEIGHT, Angles, are_hidden, horizon
from tests.recording import Picture
from tests.support import psnr, redrawn, text_faults, words

THEME = gdviz.Theme()


@pytest.mark.parametrize("angles", [(-60, 30), (20, 55), (135, 10)])
def test_the_camera_sees_what_matplotlibs_does(angles):
    ax = Figure().add_subplot(projection="3d", proj_type="ortho", azim=angles[0], elev=angles[1])
    ax.set(xlim=(0, 1), ylim=(0, 1), zlim=(0, 1), box_aspect=(1, 1, HEIGHT))
    points = np.random.RandomState(0).rand(20, 3)
    theirs, ours = proj3d.proj_transform(*points.T, ax.get_proj())[:2], (points @ Angles(*angles).matrix).T
    assert [np.corrcoef(a, b)[0, 1] for a, b in zip(theirs, ours)] == pytest.approx([1, -1])


@pytest.mark.parametrize("seed", range(4))
def test_what_is_hidden_is_what_a_ray_would_hit(seed):
    random = np.random.RandomState(seed)
    angles, phase = Angles(random.uniform(-180, 180), random.uniform(10, 40)), random.rand(2)

    def height(x, y):
        return 0.5 + 0.5 * np.sin(7 * x + phase[0]) * np.cos(6 * y + phase[1])

    levels, (x, y) = height(*np.meshgrid(*[np.linspace(0, 1, 91)] * 2)), random.rand(2, 500)
    far = np.linspace(0.005, 1.5, 600)[:, None]
    across, along = x + far * angles.toward[0], y + far * angles.toward[1]
    rays = height(x, y) + far * np.tan(np.radians(angles.elevation)) / HEIGHT
    is_over = (np.abs(across - 0.5) < 0.5) & (np.abs(along - 0.5) < 0.5)
    depth = np.where(is_over, height(across, along) - rays, -1).max(axis=0)
    hidden = are_hidden(levels, horizon(levels, angles), np.column_stack([x, y, height(x, y)]))
    assert hidden[depth > 0.1].all() and (depth > 0.1).sum() > 30 and hidden[depth <= 0].mean() < 0.02


def test_a_path_behind_a_ridge_is_dimmed():
    def heads(azimuth):
        settings = {"optimizers": ["gd:lr=0.01"], "start": (0.9, 0.3), "xlim": (-3, 3), "ylim": (-3, 3), "steps": 5}
        picture = Picture(gdviz.landscape("exp(-x^2) + y^2/1000", camera=(azimuth, 10), panels="surface", **settings))
        return [call.look.face for call in picture.found("marks") if call.look.size == 14 and call.moving]

    assert heads(0) == [THEME.accent] and heads(180) == [see_through(THEME.accent, 0.25)]


@pytest.mark.parametrize("size", [960, (1280, 720), (600, 900)])
@pytest.mark.parametrize("function", ["himmelblau", "saddle", "rosenbrock"])
def test_it_fills_its_panel_and_has_round_ticks(function, size):
    picture = Picture(gdviz.landscape(function, view="3d", panels="surface", header=False, size=size, steps=2))
    [mesh, *_], box = picture.found("mesh"), picture.scene.stage.panels[0][1]
    assert max(np.ptp(mesh.points, axis=0) / (box.width, box.height)) > 0.72
    assert len(np.unique(mesh.look.reshape(-1, 4), axis=0)) > 12
    numbers = [text for text in words(picture.scene) if re.fullmatch(r"[−\d.]+", text)]
    assert len(numbers) >= 7 and all(len(text.replace(".", "").strip("−0")) <= 2 for text in numbers)


@pytest.mark.parametrize("azimuth", [-150, -60, 30, 120])
def test_the_surface_is_painted_from_its_far_corner(azimuth):
    settings = {"start": (0.5, 0.5), "xlim": (-3, 3), "ylim": (-3, 3), "steps": 1, "panels": "surface"}
    [mesh, *_] = Picture(gdviz.landscape("x^2 + y^2", camera=(azimuth, 40), **settings)).found("mesh")
    side = round(len(mesh.points) ** 0.5)
    corners = mesh.points[[0, side - 1, -side, -1], 1]  # of one height, so the farthest is highest on the page
    assert (corners.argmin(), corners.argmax()) == (0, 3)


def test_a_spin_passes_through_each_view_at_one_size():
    scene = gdviz.landscape("himmelblau", camera=(-60, 40), spin=360, steps=4, frames=5, panels="surface")
    meshes = [Picture(scene, k).found("mesh")[0].points for k in range(5)]
    assert meshes[4] == pytest.approx(meshes[0]) and not text_faults(scene)
    [quarter, *_] = Picture(scene.rebuild(camera=(30, 40), spin=None)).found("mesh")
    assert [np.corrcoef(a, b)[0, 1] for a, b in zip(meshes[1].T, quarter.points.T)] == pytest.approx([1, 1])


def test_a_drag_turns_it_and_a_click_starts_from_there():
    scene = gdviz.landscape("himmelblau", camera=(-60, 40), steps=3)
    point, before = scene.stage.point, redrawn(scene, -1)
    assert not point("press", 300, 350, 0) and set(point("release", 301, 350, 0)) == {"start"}
    assert not point("press", 300, 350, 0) and point("move", 200, 375, 0) is True
    dragged = redrawn(scene, -1)
    assert point("release", 200, 375, 0) == {"camera": (-20, 50)}
    assert psnr(dragged, before) < 25 < psnr(dragged, redrawn(scene.rebuild(camera=(-20, 50)), -1))


@pytest.mark.parametrize(
    ("function", "settings", "message"),
    [("x^2", {"spin": 90}, "one variable"), ("ravine", {"camera": "10,100"}, "from 0 to 90")],
)
def test_refusals(function, settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.landscape(function, **settings)
