"""Letters that the bundled fonts lack."""

import subprocess
import sys
from pathlib import Path

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tests.support import decoded

KOREAN = "공부수면합격예아니오"
# The command, on a machine whose only fonts are the .ttf files of the current folder.
WITH_THESE_FONTS = """
import glob
from gdviz.cli import main
from gdviz.draw import fonts

fonts.findSystemFonts, fonts._USUAL_CJK = lambda: glob.glob("*.ttf"), ()
main()
"""


def errors_of(*arguments):
    rows = [f"{i % 7 + i % 2},{i % 5},{'예' if i % 2 else '아니오'}" for i in range(40)]
    Path("k.csv").write_text("\n".join(["공부,수면,합격", *rows]), encoding="utf-8")
    command = [sys.executable, "-c", WITH_THESE_FONTS, *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode == 0 and "Glyph" not in result.stderr, result.stderr
    return result.stderr.splitlines()


@pytest.mark.parametrize("command", ["boundary", "compare", "landscape"])
def test_one_note_names_a_font(command):
    lines = errors_of(command, "k.csv", "--steps=3", "-o", "a.gif", "-o", "a.svg")
    assert len([line for line in lines if "Noto Sans CJK" in line]) == 1


def test_quiet_is_quiet_in_any_script():
    assert errors_of("boundary", "k.csv", "--steps=3", "--title", "ภาษา हिन्दी 🦄\t长", "--quiet") == []


def test_an_installed_font_is_used_even_if_matplotlib_has_not_listed_it():
    errors_of("boundary", "k.csv", "--steps=3", "-o", "boxes.png")
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 900), (900, 900), (900, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font, names = FontBuilder(1000), [".notdef", "block"]
    font.setupGlyphOrder(names)
    font.setupCharacterMap(dict.fromkeys(map(ord, KOREAN), "block"))
    font.setupGlyf(dict.fromkeys(names, pen.glyph()))
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": "Blocks", "styleName": "Regular", "psName": "Blocks"})
    font.setupOS2()
    font.setupPost()
    font.save("blocks.ttf")
    Path("broken.ttf").write_text("no font")
    assert not any("font" in line for line in errors_of("boundary", "k.csv", "--steps=3", "-o", "blocks.png"))
    assert decoded("blocks.png")[0][0].mean() < decoded("boxes.png")[0][0].mean()
