"""A real Qt window, offscreen, on an ordinary and a high-density screen."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

import gdviz
from gdviz.player.controls import HEIGHT
from tests.support import decoded, psnr, redrawn, require, strict_json

DRIVER = """
import json
from PySide6 import QtCore, QtTest, QtWidgets
import gdviz

app = QtWidgets.QApplication([])
sizes = []

def window():
    return next(w for w in app.topLevelWidgets() if w.isVisible())

def press(*keys):
    for key in keys:
        QtTest.QTest.keyClick(window().centralWidget(), key)

def finish():
    window().grab().save("shot.png")
    window().close()

Key = QtCore.Qt.Key
steps = iter([lambda: window().resize(720, 604), lambda: press(Key.Key_Down, *[Key.Key_Right] * 8), lambda: 0, finish])
timer = QtCore.QTimer(interval=900, singleShot=True)
timer.timeout.connect(lambda: (next(steps, int)(), timer.start()))
timer.start()
print(json.dumps(gdviz.boundary(steps=5).show()))
"""


@pytest.mark.parametrize("density", [1, 2])
def test_it_plays_steers_resizes_and_returns_the_last_settings(density):
    require(find_spec("PySide6"), "PySide6")
    qt = {"QT_QPA_PLATFORM": "offscreen", "MPLBACKEND": "qtagg", "QT_SCALE_FACTOR": str(density)}
    result = subprocess.run(
        [sys.executable, "-c", DRIVER], capture_output=True, text=True, env=os.environ | qt, timeout=120
    )
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    settings = strict_json(result.stdout)
    assert settings == {"steps": 5, "optimizer": "minibatch:lr=0.3"}
    expected = gdviz.boundary(**settings)
    expected.follow(gdviz.boundary(steps=5))
    expected.stage = expected.staged((720 * density, (604 - HEIGHT) * density), density)
    assert psnr(decoded("shot.png")[0][0][: -HEIGHT * density], redrawn(expected, -1)) > 50
