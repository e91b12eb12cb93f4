"""`gdviz.watch`: with no display, in a real window, and in a real notebook."""

import base64
import io
import subprocess
import sys
import tracemalloc

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageGrab
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss

import gdviz
from gdviz.layouts.replays import live_scene
from gdviz.scene.live import LivePictures
from tests.inputs import blobs
from tests.screen import until, xdotool
from tests.support import decoded, psnr, redrawn, words


def test_with_no_display_it_records_and_an_exception_leaves_the_scene():
    w = np.zeros(2)
    with pytest.raises(ZeroDivisionError), gdviz.watch(blobs(2), output="a.gif", frames=10) as watcher:
        for step in range(1000):
            w[0] = -1 / (777 - step)
            watcher.add((w, 0))
    assert (watcher.scene.frames[-1].step, watcher.scene.frames[-1].w[0]) == (776, -1)
    assert len(decoded("a.gif")[0]) > 5 and any("only records" in text for text in watcher.scene.notes)


def test_a_model_that_is_trained_on_afterwards_keeps_its_last_step():
    table, model = blobs(2), SGDClassifier(loss="log_loss", learning_rate="constant", eta0=0.01)
    X = table[["f0", "f1"]]
    with gdviz.watch(table, show=False, frames=8) as watcher:
        for epoch in range(1, 31):
            watcher.add(model.partial_fit(X, table.label, table.label.unique()), step=10 * epoch)
    expected = log_loss(table.label, model.predict_proba(X))
    model.partial_fit(X, table.label[::-1])
    assert (watcher.scene.frames[-1].step, watcher.scene.frames[-1].loss) == (300, pytest.approx(expected))
    with pytest.raises(gdviz.InputError, match="301 or more"):
        watcher.add(model, step=300)


def test_memory_does_not_grow_with_the_steps():
    watcher, sizes = gdviz.watch(blobs(2), show=False, frames=20), []
    watcher.add(([0, 0], 0))
    tracemalloc.start()
    for count in (200, 20_000):
        for _ in range(count):
            watcher.add(([-1, 0], 0))
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < 1.3 * sizes[0] and len(watcher.scene.frames) == 20


def test_a_live_picture_is_the_scene_as_it_is_usually_drawn_and_its_axes_jump_seldom():
    watcher, pictures, axes = gdviz.watch(blobs(2), show=False), LivePictures(), set()
    for step in range(3001):
        watcher.add(([-step / 1000, 0.5], 0))
        if step % 100 == 0:
            scene = live_scene(watcher._recording.so_far(roughly=True), watcher.scene.settings)
            assert psnr(pictures.pixels(scene, scene.size)[..., :3], redrawn(scene, 0)) > 30
            axes.add(tuple((*ax.bbox.bounds, *ax.viewLim.bounds) for ax in scene.figure.axes))
    assert "3000" in words(scene) and len(axes) == 3


LOOP = """
import gdviz, pathlib, time
with gdviz.watch("moons") as watcher:
    step = 0
    while not pathlib.Path("stop").exists():
        time.sleep(0.005)
        step += 1
        watcher.add(([0.5, -step / 500], 0))
        pathlib.Path("step").write_text(str(step))
print(step - 1 == watcher.scene.frames[-1].step, watcher.scene.notes)
"""


@pytest.mark.parametrize("closing", [("key", "q"), ("windowclose",)])
def test_the_window_moves_and_closing_it_does_not_stop_the_loop(display, closing, tmp_path):
    def step():
        return int((tmp_path / "step").read_text() or 0)

    def shot():
        return np.array(ImageGrab.grab((0, 130, 500, 500), xdisplay=display))

    with subprocess.Popen(
        [sys.executable, "-c", LOOP], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as loop:
        try:
            window = until(lambda: xdotool("search", "--onlyvisible", "--name", "gdviz: ").split(), "it opens")[0]
            xdotool("windowmove", window, 0, 0, "mousemove", 5, 5, "windowfocus", "--sync", window)
            until(lambda: len(np.unique(shot())) > 50, "it draws")
            first = shot()
            until(lambda: (shot() != first).any(), "the boundary moves")
            xdotool(*closing, *([window] if len(closing) == 1 else []))
            until(lambda: not xdotool("search", "--onlyvisible", "--name", "gdviz: "), "it closes")
            closed_at = until(step, "the step is read")
            until(lambda: step() > closed_at + 100, "the loop goes on")
        finally:
            (tmp_path / "stop").touch()
        assert loop.communicate(timeout=60) == ("True []\n", "")


def test_a_notebook_cell_updates_one_picture():
    code = """
import gdviz, time
with gdviz.watch("moons", size=640) as watcher:
    for step in range(12):
        watcher.add(([0.5, -step / 5], 0))
        time.sleep(0.3)
"""
    notebook, updates = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), []

    class Client(NotebookClient):
        def process_message(self, message, *rest):
            if message["msg_type"] == "update_display_data":
                updates.append(message["content"]["data"].get("image/jpeg"))
            return super().process_message(message, *rest)

    Client(notebook, timeout=200).execute()
    [output] = notebook.cells[0].outputs
    assert len(set(updates)) >= 3 and Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).width == 640
