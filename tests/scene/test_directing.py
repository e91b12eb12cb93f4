"""Captions, the running time, the pace and stills, judged by the decoded files."""

import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import gdviz
from gdviz.draw.wrapping import wrapped
from tests.recording import Picture
from tests.support import decoded, gdviz_command, psnr, redrawn, require, strict_json, text_faults, texts, words

OVERFITTING = {"degree": 9, "optimizer": "adam", "steps": 3000}
JAPANESE = (
    "訓練データには合いますが、「検証データ」の損失は上がってしまいました。これがオーバーフィッティング（過学習）です。"
)


class Blank:
    def draw(self, ax, frames, theme):
        return lambda k: []


def is_captioned(pixels):
    return pixels[-30, 40].max() < 80


def seconds_from(scene, step):
    holds = scene.timeline.holds(25)
    return sum(hold for hold, time in zip(holds[:-1], scene.timeline.times) if time > step) / 25


@pytest.mark.parametrize("settings", [{}, {"frames": 2}, {"max_size": "150KB"}, {"seconds": 7}])
def test_a_caption_pauses_at_its_step_in_every_format(settings):
    scene = gdviz.boundary(steps=9000, captions={7777: "Look, $5 or $6!"}, size=(640, 520), **settings)
    [picture] = scene.timeline.captions
    assert scene.frames[picture].step == 7777 and {"Look, $5 or $6!", "7777/9000"} <= set(words(scene, picture))
    scene.save("a.gif", "a.webp", "a.mp4")
    for name in ("a.gif", "a.webp"):
        [delay] = [delay for pixels, delay in zip(*decoded(name)) if is_captioned(pixels)]
        assert 1500 <= delay <= 2700
    video = imageio_ffmpeg.read_frames("a.mp4")
    shape = (*next(video)["size"][::-1], 3)
    assert sum(is_captioned(np.frombuffer(frame, np.uint8).reshape(shape)) for frame in video) >= 38


@pytest.mark.parametrize("size", [480, 960, (600, 900), 1920])
def test_long_captions_wrap_below_the_plots_and_nothing_jumps(size):
    long = "word " * 47
    scene = gdviz.boundary("moons", steps=20, size=size, captions={"start": long, 10: JAPANESE, "end": "Short"})
    foot = max(box.bottom for _, box in scene.stage.panels)
    for picture, caption in scene.timeline.captions.items():
        lines = [text for text, _, box in texts(scene, picture) if box.top > foot]
        assert "".join(lines).replace(" ", "") == caption.replace(" ", "")
    assert not text_faults(scene) and not [text for text, _, box in texts(scene, 3) if box.top > foot]
    plain, above = scene.rebuild(captions={"start": long}), round(foot * scene.stage.page.scale)
    assert np.array_equal(redrawn(scene, 10)[:above], redrawn(plain, 10)[:above])
    assert scene.timeline.holds(25)[0] > 25 * len(long) / 20


@pytest.mark.parametrize("width", range(12, 30))
def test_japanese_breaks_by_its_rules(width):
    lines = wrapped(JAPANESE, lambda line: len(line) <= width)
    assert "".join(lines) == JAPANESE and max(map(len, lines)) <= width
    assert not any(line[0] in "、。」）ーっッィ" or line[-1] in "「（" for line in lines)
    assert any("オーバーフィッティング" in line for line in lines) and len(lines) <= len(JAPANESE) // width + 3
    assert wrapped("a bb ccccccc d\ne", lambda line: len(line) <= 4) == ["a bb", "cccc", "ccc", "d", "e"]


def test_moments_on_each_kind_of_clock():
    def shown(scene):
        return [scene.timeline.readings[picture] for picture in scene.timeline.captions]

    moons = gdviz.boundary("moons", captions="best=Here", **OVERFITTING)
    assert shown(moons) == [f"{moons.summary['runs'][0]['best_test_step']}/3000"]
    assert shown(gdviz.compare(captions={2.5: "a", "end": "b"})) == ["2.50/8", "8.00/8"]
    assert shown(gdviz.landscape("x^2", captions={3: "a"})) == ["3/20"]
    assert shown(gdviz.Scene(range(500), panels=[Blank()], frames=5, captions={333: "a"})) == ["333/500"]
    search = gdviz.thresholds(trials=30, frames=4, captions={"best": "a"})
    assert shown(search) == [f"{search.frames[-1].best_trial}/30"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"captions": {301: "late"}}, "ends at 300"),
        ({"captions": "no moment"}, "WHEN=TEXT"),
        ({"captions": {"soon": "a"}}, "start, best or end"),
        ({"captions": {1: "a" * 241}}, "240 characters"),
        ({"captions": {1: "a" * 100}, "seconds": 5}, "alone take 7.5 s. Give 12 or more"),
        ({"at": "1,2,400"}, "at names 400"),
        ({"at": range(13)}, "limit of 12"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.boundary(**settings)


@pytest.mark.parametrize("seconds", [1, 3, 9.52, 40])
@pytest.mark.parametrize(
    "make",
    [
        lambda **more: gdviz.boundary(pace="log", **more),
        lambda **more: gdviz.landscape("x^2", **more),
        lambda **more: gdviz.boundary(optimizer="sgd:lr=30", steps=3, fps=30, **more),
        lambda **more: gdviz.thresholds(search="exact", **more),
    ],
)
def test_the_running_time_is_what_was_asked_for(make, seconds):
    [file] = make(seconds=seconds, size=480).save("a.gif")
    assert sum(decoded("a.gif")[1]) / 1000 == pytest.approx(seconds, abs=0.021) == file["seconds"]


def test_each_pace_spreads_the_steps_its_own_way():
    auto, even, log = (gdviz.boundary("moons", pace=pace, **OVERFITTING) for pace in ("auto", "even", "log"))
    best = auto.summary["runs"][0]["best_test_step"]
    assert (
        seconds_from(auto, best) > 0.45 * seconds_from(auto, 0)
        and seconds_from(auto, 0) - seconds_from(auto, 100) > 1.5
    )
    assert set(np.diff(even.timeline.times)) <= {15, 16}
    decades = [a - b for a, b in pairwise(seconds_from(log, step) for step in (30, 300, 3000))]
    assert decades[0] == pytest.approx(decades[1], rel=0.1)
    scales = [scene.figure.axes[1].get_xscale() for scene in (auto, even, log, gdviz.boundary())]
    assert scales == ["log", "linear", "log", "linear"] and {"1", "10", "100", "1000"} <= set(words(auto))
    picture = Picture(auto)
    assert picture.marks(picture.plots[1], shape="v")[0, 0] == pytest.approx(best)


def test_a_subtitle_of_ones_own_and_no_header():
    scene = gdviz.boundary(steps=5, subtitle="My own words go on and on. " * 5 + "The end.")
    assert "The end." in " ".join(words(scene)) and not any("irises" in text for text in words(scene))
    bare = scene.rebuild(header=False, panels="data", size=(1280, 720))
    [(_, box)] = bare.stage.panels
    assert "5/5" not in words(bare) and box.width * box.height > 0.88 * np.prod(bare.stage.page.box[2:])


def test_one_still_is_that_picture_and_the_gif_keeps_them_all():
    scene = gdviz.boundary(steps=5000, at=4321, frames=6, output=["a.png", "a.gif"])
    picture = [frame.step for frame in scene.frames].index(4321)
    assert np.array_equal(decoded("a.png")[0][0], redrawn(scene, picture)) and len(decoded("a.gif")[0]) == 6


def test_a_sheet_has_each_still_with_its_clock_as_pixels_and_as_vectors():
    flags = ["--at", "start,20,100,end", "--subtitle", "Handout 資料", "--json"]
    assert strict_json(gdviz_command("boundary", *flags).stdout)["files"][0]["path"] == "output/boundary.png"
    gdviz_command("boundary", *flags, "-o", "a.pdf", "-o", "a.svg", "-o", "b.pdf")
    [sheet] = decoded("output/boundary.png")[0]
    height = 380
    quarters = [sheet[-height * row :][: height - 40, 480 * column :][:, :480] for row in (2, 1) for column in (0, 1)]
    assert sheet.shape[1] == 960 and max(psnr(one, other) for one, other in pairwise(quarters)) < 30
    require(shutil.which("pdftoppm"), "Poppler")
    text = subprocess.check_output(["pdftotext", "-layout", "a.pdf", "-"], text=True)
    assert re.findall(r"(\d+)/300", text) == ["0", "20", "100", "300"] and text.count("Handout 資料") == 1
    subprocess.run(["pdftoppm", "-r", "72", "-png", "-singlefile", "a.pdf", "printed"], check=True)
    assert psnr(decoded("printed.png")[0][0], sheet) > 21
    assert b"/Image" not in (pdf := Path("a.pdf").read_bytes()).replace(b"/ImageB /ImageC /ImageI", b"")
    assert pdf == Path("b.pdf").read_bytes()
