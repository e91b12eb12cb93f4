"""The fast pen against stock artists, and whole scenes against reference pictures."""

import os
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image

import gdviz
from gdviz.draw.box import Box
from gdviz.draw.brush import Brush
from gdviz.draw.page import Page
from gdviz.draw.pen import DASHED, Mark
from gdviz.draw.style import styled
from gdviz.wording.words import Words
from tests.support import redrawn

ZIGZAG = np.array([(20, 20), (90, 150), (130, 30), (185, 170)], dtype=float)
STROKES = {
    "fill": lambda pen, page: pen.fill(ZIGZAG, "#0072B2", Box(10, 10, 150, 190)),
    "line": lambda pen, page: pen.line(ZIGZAG, "#CC4A92", 2.2),
    "dashes": lambda pen, page: pen.line(ZIGZAG[:2], "#000000", 2, DASHED),
    "marks": lambda pen, page: pen.marks(ZIGZAG, Mark("^", 14, "#D98E00", "#000000", 1.3)),
    "text": lambda pen, page: pen.text(180, 100, "Loss 損失", page.heading, "right"),
}


def ink(stroke, scale, fast):
    theme = gdviz.Theme()
    with styled(theme):
        page = Page((200 * scale, 200 * scale), scale, theme, Words("en"))
        if not fast:
            stroke(page, page)
        page.figure.canvas.draw()
        if fast:
            stroke(Brush(page.figure.canvas.get_renderer(), page.transform), page)
    return 255 - np.array(page.figure.canvas.buffer_rgba(), dtype=float)[..., :3].mean(axis=2)


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("name", STROKES)
def test_the_fast_pens_ink_is_that_of_stock_artists(name, scale):
    fast, stock = (ink(STROKES[name], scale, fast) for fast in (True, False))
    centres = [np.array([(place * one).sum() / one.sum() for place in np.indices(one.shape)]) for one in (fast, stock)]
    assert fast.sum() == pytest.approx(stock.sum(), rel=0.02)
    assert centres[0] == pytest.approx(centres[1], abs=1.5 * scale if name == "text" else 0.5)


REFERENCES = {
    "boundary": gdviz.boundary,
    "compare": lambda: gdviz.compare(theme="dark"),
    "landscape": lambda: gdviz.landscape("beale", view="3d", lang="ja"),
    "thresholds": lambda: gdviz.thresholds(search="nelder-mead"),
}


@pytest.mark.skipif(matplotlib.__version_info__ < (3, 11), reason="the references have matplotlib 3.11's text metrics")
@pytest.mark.parametrize("name", REFERENCES)
def test_the_last_picture_is_the_reference(name):
    """At a quarter of the size, so that fonts may differ a little. GDVIZ_NEW_REFERENCES=1 writes them again."""
    path, small = (
        Path(__file__).with_name("references") / f"{name}.png",
        Image.fromarray(redrawn(REFERENCES[name](), -1)),
    )
    small = small.reduce(4)
    if os.environ.get("GDVIZ_NEW_REFERENCES"):
        small.save(path, optimize=True)
    with Image.open(path) as reference:
        assert small.size == reference.size
        assert (np.abs(np.array(small, dtype=int) - np.array(reference)).max(axis=2) > 48).mean() < 0.01
