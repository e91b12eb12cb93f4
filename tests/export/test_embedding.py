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
from benchmarks.inputs import blobs
from tests.support import require

MARKUP = '</title><img src=x onerror="window.ran=1">"&'


@pytest.mark.parametrize("last_line", ["scene", "scene.show();"])
def test_a_scene_plays_inline_whole_with_no_stray_figure(last_line):
    source = f"%matplotlib inline\nimport gdviz\nscene = gdviz.boundary(steps=120, quiet=True)\n{last_line}"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    NotebookClient(notebook, timeout=120).execute()
    [output] = [output for output in notebook.cells[0].outputs if output.output_type != "stream"]
    assert set(output.data) == {"text/html", "text/plain"}
    html = output.data["text/html"]
    assert html.startswith("<video controls")
    Path("inline.mp4").write_bytes(base64.b64decode(re.search(r'base64,([^"]+)', html)[1]))
    assert imageio_ffmpeg.count_frames_and_secs("inline.mp4")[0] == 120 + 38


def test_a_page_plays_by_itself_and_keeps_text_as_text():
    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    from playwright.sync_api import sync_playwright

    gdviz.boundary(blobs(names=[MARKUP, "b", "c"]), title=MARKUP, steps=120, size=640).save("page.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("page.html").resolve().as_uri())
        page.wait_for_function("document.querySelector('video').currentTime > 0.3")
        video = page.evaluate("(v => [v.videoWidth, v.duration, v.controls, v.loop])(document.querySelector('video'))")
        assert video == [640, pytest.approx(158 / 25, abs=0.05), True, True]
        assert page.title() == MARKUP
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        browser.close()
