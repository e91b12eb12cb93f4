import ast
import re
import string

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import gdviz
from gdviz.draw.theme import contrast
from gdviz.wording.japanese import JAPANESE
from tests.support import ROOT, redrawn, words

# Machado, Oliveira and Fernandes (2009), at full severity.
VISION = {
    "typical": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
THEMES = [gdviz.Theme(), gdviz.Theme.dark()]


def closest_pair(colours, vision):
    """In CIELAB units, where about 2 is just noticeable."""
    rgb = np.array([to_rgb(colour) for colour in colours])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ np.transpose(vision)
    xyz = linear.clip(0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    return np.linalg.norm(lab[:, None] - lab, axis=2)[np.triu_indices(len(lab), 1)].min()


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("theme", THEMES, ids=["light", "dark"])
def test_palettes_stay_apart_under_colour_blindness(theme, vision):
    for colours in (theme.classes, theme.optimizers, (theme.right, theme.near, theme.far)):
        assert closest_pair(colours, VISION[vision]) > 12
    assert closest_pair(["#D62728", "#2CA02C"], VISION["deuteranopia"]) < 12  # matplotlib's own red and green


@pytest.mark.parametrize("theme", THEMES, ids=["light", "dark"])
def test_text_has_contrast_and_each_class_has_a_look_of_its_own(theme):
    inks = [theme.ink, theme.secondary, *map(theme.legible, (*theme.classes, *theme.optimizers, theme.exact))]
    assert min(contrast(ink, paper) for ink in inks for paper in (theme.page, theme.card)) >= 4.5
    assert len({theme.class_look(k) for k in range(20)}) == 20 and not {*theme.classes} & {*theme.optimizers}


def test_a_theme_of_ones_own():
    picture = redrawn(
        gdviz.boundary(steps=2, theme=gdviz.Theme.dark(page="#102030", classes=["red", "lime", "blue"])), -1
    )
    assert tuple(picture[0, 0]) == (0x10, 0x20, 0x30) and (picture == (0, 255, 0)).all(axis=2).any()
    with pytest.raises(gdviz.InputError, match="ink takes colours"):
        gdviz.Theme(ink="blurple")


def test_every_phrase_has_japanese_with_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    calls = [
        node
        for path in (ROOT / "gdviz").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith("say")
        and isinstance(node.args[0], ast.Constant)
    ]
    assert len(calls) > 100
    assert not {call.args[0].value for call in calls} - JAPANESE.keys()
    assert all(blanks(english) == blanks(japanese) for english, japanese in JAPANESE.items())


@pytest.mark.parametrize("command", ["boundary", "compare", "landscape", "thresholds"])
def test_no_english_is_left_in_a_japanese_picture(command):
    shown = " ".join(text for text in words(getattr(gdviz, command)(lang="ja")) if "$" not in text)
    assert set(re.findall(r"[A-Za-z][a-z]{2,}", shown)) <= {"Adam", "Adagrad"}
