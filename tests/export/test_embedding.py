"""Scenes in a real notebook kernel, and pages in a real browser."""

import base64
import re
import shutil
from pathlib import Path

import imageio_ffmpeg
import nbformat
import pytest
from nbclient import NotebookClient

import gdviz
from tests.inputs import blobs
from tests.support import decoded, redrawn, require

MARKUP = '</title><img src=x onerror="window.ran=1">"&'


def outputs_of(*cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in cells])
    NotebookClient(notebook, timeout=120).execute()
    return [cell.outputs for cell in notebook.cells]


def test_a_scene_plays_inline_whole_with_its_last_frame_as_a_picture():
    [[output]] = outputs_of("%matplotlib inline\nimport gdviz\ngdviz.boundary(steps=120, quiet=True)")
    assert set(output.data) == {"text/html", "image/png", "text/plain"}
    html, scene = output.data["text/html"], gdviz.boundary(steps=120)
    assert html.startswith("<video controls")
    Path("inline.mp4").write_bytes(base64.b64decode(re.search(r'base64,([^"]+)', html)[1]))
    assert imageio_ffmpeg.count_frames_and_secs("inline.mp4")[0] == len(list(scene.animation.new_saved_frame_seq()))
    Path("inline.png").write_bytes(base64.b64decode(output.data["image/png"]))
    assert (decoded("inline.png")[0][0] == redrawn(scene, -1)).all()


def test_each_way_of_showing_gives_one_video_and_nothing_else():
    *shown, [printed] = outputs_of(
        "import gdviz\nscene = gdviz.thresholds(trials=3, size=300, quiet=True, show=True)\nscene",
        "scene",
        "scene.show()",
        "settings = scene.show()",
        "print(settings, isinstance(settings, dict))",
    )
    for outputs in shown:
        assert [set(output.get("data", output)) for output in outputs] == [{"text/html", "image/png", "text/plain"}]
    assert printed.text == "{'size': (300,), 'trials': 3} True\n"


def test_a_page_plays_by_itself_and_keeps_text_as_text():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    from playwright.sync_api import sync_playwright

    [file] = gdviz.boundary(blobs(names=[MARKUP, "b", "c"]), title=MARKUP, steps=120, size=640).save("page.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("page.html").resolve().as_uri())
        page.wait_for_function("document.querySelector('video').currentTime > 0.3")
        video = page.evaluate("(v => [v.videoWidth, v.duration, v.controls, v.loop])(document.querySelector('video'))")
        assert video == [640, pytest.approx(file["seconds"], abs=0.05), True, True]
        assert page.title() == MARKUP
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        browser.close()
