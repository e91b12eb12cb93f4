"""What the palette, the parts that forks write and the conversion to video may not get wrong."""

import os
import sys
import time

import numpy as np
import pytest
from matplotlib.animation import ArtistAnimation
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

import gdviz
from gdviz.export import forks, parts
from gdviz.export.yuv import Planes
from tests.support import decoded, psnr

forking = pytest.mark.skipif(sys.platform != "linux", reason="forks are used on Linux only")


def drawn(scene):
    with scene.stage.film() as film:
        return [film.pixels(k)[..., :3].copy() for k in range(len(film.holds))]


@pytest.fixture
def cores(monkeypatch):
    return lambda count: monkeypatch.setattr(parts, "usable_cores", lambda: count)


def test_a_small_area_in_a_colour_that_no_sample_frame_has_gets_that_colour():
    ax = Figure((6, 4)).subplots()
    cells = [
        [ax.add_patch(Rectangle((0.1, 0.1), 0.05, 0.08, color="#C89B3C" if k == 23 else "grey"))] for k in range(40)
    ]
    gdviz.save(ArtistAnimation(ax.figure, cells), "a.gif")
    assert (decoded("a.gif")[0][1] == (0xC8, 0x9B, 0x3C)).all(axis=2).sum() > 400


@pytest.mark.parametrize(("command", "data"), [("boundary", "spirals"), ("landscape", "penguins")])
def test_nothing_leaves_a_trail(command, data):
    scene = getattr(gdviz, command)(data, frames=40, size=640)
    scene.save("a.gif")
    shown, true = decoded("a.gif")[0], drawn(scene)
    assert min(map(psnr, shown, true)) > 40
    last = true[-1].astype(int)
    is_flat = np.all([last == np.roll(last, step, axis) for step in (1, -1) for axis in (0, 1)], axis=(0, 3))
    has_moved = np.any([frame != true[0] for frame in true], axis=(0, 3))
    assert np.quantile(np.abs(shown[-1] - last)[is_flat & has_moved], 0.999) <= 8


@forking
@pytest.mark.parametrize("suffix", ["gif", "webp"])
def test_a_file_in_parts_has_the_frames_and_the_timing_of_a_whole_one(cores, suffix, monkeypatch):
    scene, files, joined = gdviz.boundary(frames=50, size=480, captions={150: "Halfway"}), [], []
    add_part = parts.PatchWriter.add_part
    monkeypatch.setattr(parts.PatchWriter, "add_part", lambda *given: joined.append(add_part(*given)))
    for count in (1, 3):
        cores(count)
        files += scene.save(f"{count}.{suffix}")
    (whole, delays), (in_parts, their_delays) = decoded(f"1.{suffix}"), decoded(f"3.{suffix}")
    assert len(joined) == 2 and delays == their_delays and files[1]["frames"] == len(in_parts) == len(whole)
    assert files[0]["seconds"] == files[1]["seconds"] and min(map(psnr, in_parts, drawn(scene))) > 40


@forking
@pytest.mark.parametrize("mishap", [lambda *_: os._exit(1), lambda *_: 1 / 0, lambda *_: time.sleep(60)])
def test_what_a_fork_fails_to_write_is_written_all_the_same(cores, monkeypatch, mishap):
    scene, made, fork = gdviz.boundary(frames=40, size=320), [], os.fork
    cores(1)
    scene.save("whole.gif")
    cores(2)
    monkeypatch.setattr(parts, "_write_part", mishap)
    monkeypatch.setattr(forks, "_PATIENCE", 0.2)
    monkeypatch.setattr(os, "fork", lambda: made.append(fork()) or made[-1])
    scene.save("mended.gif")
    assert np.array_equal(decoded("mended.gif")[0], decoded("whole.gif")[0])
    with pytest.raises(ProcessLookupError):
        os.kill(made[0], 0)


@pytest.mark.parametrize("size", [(16, 10), (15, 9)])
def test_the_planes_of_a_video_follow_each_change_as_bt709_has_it(size):
    random, planes = np.random.RandomState(0), Planes(size)
    colours = np.full((5, 8, 4), 255, np.uint8)
    for _ in range(4):
        changed = random.rand(5, 8) < 0.5
        colours[changed, :3] = random.randint(0, 256, (changed.sum(), 3))
        pixels = np.array(Image.fromarray(colours).resize((16, 10), Image.NEAREST))[: size[1], : size[0]].copy()
        found = planes.of(pixels).astype(float)
        red, green, blue = colours[..., :3].reshape(-1, 3).T / 255
        luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
        chromas = 128 + 224 * np.concatenate([(blue - luma) / 1.8556, (red - luma) / 1.5748])
        assert found[:160].reshape(10, 16)[1::2, 1::2].ravel() == pytest.approx(16 + 219 * luma, abs=0.51)
        assert found[160:] == pytest.approx(chromas, abs=0.51)
