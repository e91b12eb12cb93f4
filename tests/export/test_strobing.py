"""No scene of ours flashes more than three times in a second."""

import numpy as np
import pytest
from matplotlib.animation import ArtistAnimation
from matplotlib.figure import Figure

import gdviz
from tests.support import decoded


def most_flashes_in_a_second(path):
    frames, durations = decoded(path)
    frames = np.array(frames, dtype=np.int16)
    flashes = np.array([(np.abs(b - a).max(axis=2) > 40).mean() > 0.2 for a, b in zip(frames, np.roll(frames, -1, 0))])
    times = np.cumsum(durations)[flashes]
    times = np.concatenate([times, times + sum(durations)])  # it loops
    return max((((times >= time) & (times <= time + 1000)).sum() for time in times), default=0)


class Blinking:
    def draw(self, ax, frames, theme):
        patch = ax.axhspan(0, 1)
        return lambda k: [patch.set_color("kw"[k % 2]) or patch]


def swinging():
    settings = {"classes": "versicolor,virginica", "features": "Petal.Length,Petal.Width", "standardize": False}
    return gdviz.boundary("iris", optimizer="gd:lr=0.4", steps=150, size=480, **settings)


@pytest.mark.parametrize("settings", [{}, {"fps": 50, "theme": "dark"}, {"max_size": "150KB"}])
def test_a_swinging_run_is_held_longer_and_ends_on_its_last_step(settings):
    scene = swinging()
    [saved] = scene.save("a.gif", **settings)
    assert not scene.summary["runs"][0]["diverged"] and 1 <= most_flashes_in_a_second("a.gif") <= 3
    assert saved["seconds"] == pytest.approx(sum(decoded("a.gif")[1]) / 1000, abs=0.02) and saved["seconds"] < 11
    if not settings:
        scene.save("last.png")
        assert np.abs(decoded("a.gif")[0][-1].astype(int) - decoded("last.png")[0][0]).mean() < 1


def test_a_panel_of_ones_own_cannot_strobe_in_a_file_or_in_the_animation():
    scene = gdviz.Scene(range(100), panels=[Blinking()], size=480)
    scene.save("ours.gif")
    scene.animation.save("theirs.gif", writer="pillow")
    assert most_flashes_in_a_second("ours.gif") == most_flashes_in_a_second("theirs.gif") == 3


def test_other_peoples_animations_keep_their_timing():
    ax = Figure((2, 2)).subplots()
    gdviz.save(ArtistAnimation(ax.figure, [[ax.axhspan(0, 1, color=c)] for c in "kw" * 10], interval=100), "a.gif")
    assert decoded("a.gif")[1] == [100] * 20
