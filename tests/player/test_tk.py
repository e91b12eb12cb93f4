"""A real Tk window on a virtual screen, driven by xdotool and judged by screenshots."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

import gdviz
from gdviz.player.controls import HEIGHT
from tests.screen import until, virtual_screen, xdotool
from tests.support import decoded, gdviz_command, psnr, redrawn, strict_json


class Window:
    def __init__(self, display, *arguments, program=("-m", "gdviz")):
        self.display = display
        command = [sys.executable, *program, *map(str, arguments), "--show"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.id = until(lambda: xdotool("search", "--onlyvisible", "--name", "gdviz: ").split(), "it opens")[0]
        xdotool("windowmove", self.id, 0, 0, "mousemove", 5, 5, "windowfocus", "--sync", self.id)
        until(lambda: self.picture().std() > 10, "it draws")

    def shot(self, keep_as=None):
        size = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.id).split())
        image = ImageGrab.grab((0, 0, int(size["WIDTH"]), int(size["HEIGHT"])), xdisplay=self.display)
        if keep_as and (folder := os.environ.get("GDVIZ_SCREENSHOTS")):
            image.save(Path(folder) / f"{keep_as}.png")
        return np.array(image.convert("RGB"))

    def picture(self):
        return self.shot()[:-HEIGHT]

    def is_still(self):
        before = self.picture()
        time.sleep(0.4)
        return np.array_equal(before, self.picture())

    def shows(self, scene, k):
        expected = redrawn(scene, k)
        until(
            lambda: (seen := self.picture()).shape == expected.shape and psnr(seen, expected) > 50, f"frame {k} shows"
        )

    def scrub_to_end(self):
        y = self.shot().shape[0] - 83
        xdotool("mousemove", 330, y, "mousedown", 1, "mousemove", 1500, y, "mouseup", 1, "mousemove", 5, 5)

    def close(self):
        xdotool("key", "q")
        out, err = self.process.communicate(timeout=30)
        assert self.process.returncode == 0, err
        assert "Traceback" not in err
        self.out, self.err = out, err
        return shlex.split(out.splitlines()[-1])


def changed(scene, **settings):
    """As a window shows it after that change: in the same view, with a ghost."""
    following = scene.rebuild(**settings)
    following.follow(scene)
    return following


@pytest.fixture
def open_window(display):
    windows = []
    yield lambda *arguments, **options: windows.append(Window(display, *arguments, **options)) or windows[-1]
    for window in windows:
        window.process.kill()
        window.process.communicate()


def test_it_plays_pauses_steps_scrubs_and_survives_a_resize(open_window):
    window, scene = open_window("boundary"), gdviz.boundary()
    until(lambda: not window.is_still(), "it moves")
    xdotool("key", "space")
    until(window.is_still, "it pauses")
    window.scrub_to_end()
    window.shows(scene, -1)
    xdotool("key", "Left", "Left")
    window.shows(scene, -3)
    window.shot("boundary")
    xdotool("windowsize", window.id, 700, 900)
    window.shows(scene.rebuild(size=(700, 900 - HEIGHT)), -3)
    before = window.picture()
    xdotool("key", "question")
    until(lambda: psnr(window.picture(), before) < 25, "the keys are listed")
    window.shot("resized")
    assert window.close() == ["gdviz", "boundary", "-o", "output/boundary.gif"]
    assert not Path("output").exists()


def test_steering_replays_saves_and_prints_a_command_that_renders_it(open_window):
    window = open_window("boundary", "--steps", 20, "--loop", 1)
    window.shows(gdviz.boundary(steps=20), -1)
    xdotool("key", "space", "space")  # pausing after the end
    shown = gdviz.boundary(steps=20)
    for key, optimizer in (("Up", "minibatch:lr=1"), ("b", "minibatch:lr=1,batch=20")):
        xdotool("key", key)
        window.shows(shown := changed(shown, optimizer=optimizer), -1)
    window.shot("ghost")
    steered = shown.rebuild()
    assert psnr(redrawn(shown, -1), redrawn(steered, -1)) < 40
    xdotool("key", "s")
    until(Path("output/gdviz-1.gif").exists, "the GIF is saved")
    assert psnr(decoded("output/gdviz-1.gif")[0][-1], redrawn(steered, -1)) > 40
    [run] = strict_json(gdviz_command(*window.close()[1:], "--json").stdout)["runs"]
    assert (run["lr"], run["batch"], run["steps"]) == (1, 20, 20)


def test_buttons_steer_one_run_of_a_comparison(open_window):
    window = open_window("compare", "--epochs", 1)
    y = window.shot().shape[0] - 48
    for x in (160, 399):  # the next run, then its next optimizer
        xdotool("mousemove", x, y, "click", 1)
        time.sleep(0.3)
    window.scrub_to_end()
    window.shows(changed(gdviz.compare(epochs=1), optimizers=["gd", "minibatch", "minibatch", "adam"]), -1)
    window.shot("compare")
    assert window.close().count("minibatch") == 2


@pytest.mark.parametrize(("function", "place"), [("himmelblau", [-4, 1]), ("x^2", [-1])])
def test_a_click_on_a_landscape_starts_from_there(open_window, function, place):
    window, scene = open_window("landscape", function), gdviz.landscape(function)
    x, y = scene.figure.axes[0].transData.transform((place[0], 1))
    xdotool("mousemove", round(x), round(scene.size[1] - y), "click", 1)
    window.scrub_to_end()
    until(window.is_still, "it pauses")
    window.shot("landscape")
    [start] = [word for word in window.close() if word.startswith("--start=")]
    assert [float(n) for n in start.removeprefix("--start=").split(",")] == pytest.approx(place, abs=0.05)


def test_the_arrow_keys_go_by_real_steps_where_a_fit_glides(open_window):
    window, scene = open_window("regression"), gdviz.regression()
    window.scrub_to_end()
    window.shows(scene, -1)
    xdotool("key", "Left")
    window.shows(scene, 79 * scene.timeline.glide)
    xdotool("key", "Up")
    assert window.close()[:2] == ["gdviz", "regression"]


def test_dragging_a_threshold_moves_the_qwk_and_the_matrix(open_window):
    window, scene = open_window("thresholds", "--search", "exact"), gdviz.thresholds(search="exact")
    window.scrub_to_end()
    window.shows(scene, -1)
    best, before = scene.summary["best"]["thresholds"], window.picture()
    (x, y), (target, _) = scene.figure.axes[0].transData.transform([(best[2], 0.5), (best[2] + 0.5, 0.5)])
    xdotool("mousemove", round(x), round(850 - y), "mousedown", 1, "mousemove", round(target), round(850 - y))
    for name, area in {"matrix": np.s_[180:500, 600:], "QWK": np.s_[620:680, 600:]}.items():
        until(lambda area=area: psnr(window.picture()[area], before[area]) < 35, f"the {name} follows")
    window.shot("thresholds")
    xdotool("mouseup", 1)
    command = window.close()
    moved = [float(n) for n in command[command.index("--thresholds") + 1].split(",")]
    assert moved == pytest.approx([*best[:2], best[2] + 0.5, *best[3:]], abs=0.03)


def test_dragging_the_threshold_of_a_sweep(open_window):
    window, scene = open_window("thresholds", "--metric", "f1"), gdviz.thresholds(metric="f1")
    window.scrub_to_end()
    window.shows(scene, -1)
    [best], before = scene.summary["best"]["thresholds"], window.picture()
    (x, y), (target, _) = scene.figure.axes[1].transData.transform([(best, 0.2), (0.7, 0.2)])
    xdotool("mousemove", round(x), round(760 - y), "mousedown", 1, "mousemove", round(target), round(760 - y))
    until(lambda: psnr(window.picture()[520:600, 640:], before[520:600, 640:]) < 35, "the F1 follows")
    window.shot("sweep")
    xdotool("mouseup", 1)
    command = window.close()
    assert float(command[command.index("--thresholds") + 1]) == pytest.approx(0.7, abs=0.005)


# The command, with a rebuild that says when it begins and then computes for as many seconds as the file "slow" holds.
SLOWED = """
import pathlib, sys, time
from gdviz.cli import main
from gdviz.player import changes
from gdviz.scene.scene import Scene

changes._CALM, rebuild = 1.5, Scene.rebuild  # a busy machine delays the keys themselves

def slowed(scene, **keywords):
    with open("rebuilds", "a") as log:
        print(keywords, file=log)
    end = time.monotonic() + float(pathlib.Path("slow").read_text())
    while time.monotonic() < end:
        pass
    return rebuild(scene, **keywords)

Scene.rebuild = slowed
main()
"""


@pytest.fixture
def large_window(open_window):
    points = np.random.default_rng(0).normal(size=(100_000, 3))
    rows = np.column_stack([points[:, :2], points.sum(axis=1) > 0])
    np.savetxt("large.csv", rows, "%.4g", ",", header="a,b,label", comments="")
    return open_window("landscape", "large.csv", "--optimizer", "gd:lr=0.001", "--steps", 9, program=("-c", SLOWED))


def test_ten_quick_keys_make_one_rebuild_with_all_ten_turns(large_window):
    Path("slow").write_text("0")
    xdotool("key", "--delay", 60, *["Up"] * 10)
    until(Path("rebuilds").exists, "it rebuilds")
    assert "gd:lr=0.3" in large_window.close()
    assert Path("rebuilds").read_text() == "{'optimizer': ['gd:lr=0.3']}\n"


def test_q_does_not_wait_for_a_rebuild_and_loses_no_key(large_window):
    Path("slow").write_text("600")
    xdotool("key", "Up", "Up")
    until(Path("rebuilds").exists, "it rebuilds")
    xdotool("key", "Up")
    assert "gd:lr=0.005" in large_window.close()


def test_quick_keys_end_where_slow_ones_would(open_window):
    window = open_window("landscape", "rosenbrock", "--optimizer", "gd", "--steps", 9, "--loop", 1)
    xdotool("key", "--delay", 0, "Up", "o", "o", "o", "Down", "s")
    until(Path("output/gdviz-1.gif").exists, "the GIF is saved")
    [usual] = gdviz.landscape("rosenbrock", optimizers="momentum", steps=9).summary["runs"]
    [run] = strict_json(gdviz_command(*window.close()[1:], "--json").stdout)["runs"]
    assert run["optimizer"] == "momentum" and usual["lr"] / 2 <= run["lr"] < usual["lr"]


def test_render_prints_the_settings_changed_in_the_window(open_window):
    Path("mine.py").write_text("import gdviz\nscene = gdviz.boundary(steps=5, optimizer='gd:lr=0.1')")
    window = open_window("render", "mine.py")
    xdotool("key", "Up")
    window.close()
    assert window.out.splitlines()[-1] == "optimizer='gd:lr=0.2'" and "mine.py" in window.out


@pytest.mark.parametrize(("screen", "dpi"), [((1920, 1080), 144), ((1000, 700), 144), ((2560, 1440), 192)])
def test_the_window_fits_a_dense_screen(display, screen, dpi):
    with virtual_screen(screen, dpi) as name:
        window = Window(name, "boundary", "--steps", 5)
        geometry = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", window.id).split())
        assert int(geometry["WIDTH"]) <= screen[0] and int(geometry["HEIGHT"]) == 0.9 * screen[1]
        until(lambda: (window.shot(f"dense-{screen[0]}")[-1] == (0xF4, 0xF5, 0xF7)).all(), "the controls show")
        window.close()


def test_the_window_can_be_destroyed_or_interrupted_at_any_moment(open_window):
    window = open_window("landscape", "saddle")
    xdotool("key", "Up", "Up", "windowclose", window.id)
    assert "Traceback" not in window.process.communicate(timeout=30)[1]
    window = open_window("landscape", "saddle")
    window.process.send_signal(2)
    assert "Traceback" not in window.process.communicate(timeout=30)[1]
    assert window.process.returncode == 130


@pytest.mark.parametrize("environment", [{}, {"DISPLAY": ":4242"}])
def test_no_display_is_one_line_that_names_the_way_out(environment):
    result = gdviz_command("boundary", "--show", "--quiet", env=os.environ | environment)
    assert result.returncode == 2
    [line] = result.stderr.splitlines()
    assert "display" in line and "-o" in line


def test_no_toolkit_is_one_line_that_names_the_way_out():
    code = "import sys; sys.modules.update(tkinter=None, PySide6=None); from gdviz.cli import main; main()"
    command = [sys.executable, "-c", code, "boundary", "--show"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"DISPLAY": ":4242"})
    [line] = result.stderr.splitlines()
    assert "toolkit" in line and "-o" in line


def test_a_caption_shows_and_dragging_turns_a_surface(open_window):
    settings = {"camera": (-60, 40), "steps": 3, "loop": 1, "captions": {"end": "Done"}}
    window = open_window("landscape", "himmelblau", "--camera=-60,40", "--steps=3", "--loop=1", "--caption=end=Done")
    window.shows(scene := gdviz.landscape("himmelblau", **settings), -1)
    xdotool("mousemove", 300, 350, "mousedown", 1, "mousemove", 250, 360, "mousemove", 200, 375, "mouseup", 1)
    window.shows(changed(scene, camera=(-20, 50)), -1)
    assert {"--camera=-20.0,50.0", "end=Done"} <= set(window.close())
