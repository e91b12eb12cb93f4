"""Each format, judged on the decoded file."""

import errno
import os
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import imageio.v2 as imageio
import imageio_ffmpeg
import matplotlib
import numpy as np
import pytest
from PIL import Image

import gdviz
from gdviz.errors import ExportError
from gdviz.export.gif import GifWriter
from tests.inputs import blobs
from tests.support import decoded, poses, psnr, redrawn

SCENES = {
    "boundary": lambda: gdviz.boundary(frames=12),
    "curved": lambda: gdviz.boundary("moons", frames=12, theme="dark"),
    "twenty classes": lambda: gdviz.boundary(blobs(20, 2000), frames=12, size=600, optimizer="adam"),
    "compare": lambda: gdviz.compare(frames=12),
    "landscape": lambda: gdviz.landscape(frames=12, size=1300),
    "relief": lambda: gdviz.landscape("beale", view="3d", frames=12),
    "thresholds": lambda: gdviz.thresholds(trials=12),
}


def ticks(scene):
    return len(list(scene.animation.new_saved_frame_seq()))


@pytest.mark.parametrize("name", SCENES)
def test_the_fast_path_gives_exactly_the_pixels_of_a_full_redraw(name):
    scene = SCENES[name]()
    with scene.stage.film() as film:
        fast = {k: film.pixels(k)[..., :3].copy() for k in (11, 0, 5, 6)}
    for k, pixels in fast.items():
        assert np.array_equal(pixels, redrawn(scene, k))


@pytest.mark.parametrize("name", SCENES)
def test_gif_and_webp_frames_are_within_40_db_and_still_areas_never_flicker(name):
    scene = SCENES[name]()
    scene.save("a.gif", "a.webp")
    (frames, delays), (webp_frames, _) = decoded("a.gif"), decoded("a.webp")
    truth = [redrawn(scene, k) for k in range(12)]
    assert len(frames) == 12 and frames[0].shape[1::-1] == scene.size and delays[-1] == 1520
    assert min(map(psnr, frames, truth)) >= 40
    assert np.array_equal(frames, webp_frames)
    still = (np.diff(truth, axis=0) == 0).all(axis=3)
    assert not np.diff(frames, axis=0)[still].any()


def test_white_and_the_class_colours_are_exact():
    scene = SCENES["boundary"]()
    scene.save("a.gif", "a.png")
    frame, truth = decoded("a.gif")[0][-1], redrawn(scene, -1)
    assert np.array_equal(decoded("a.png")[0][0], truth)
    for colour in [(255, 255, 255), (0, 0x72, 0xB2), (0xD9, 0x8E, 0), (0, 0x9E, 0x73)]:
        where = (truth == colour).all(axis=2)
        assert where.sum() > 100 and (frame[where] == colour).all()


def test_the_default_gif_fits_the_sites_it_is_made_for():
    [file] = gdviz.boundary().save("a.gif")
    with Image.open("a.gif") as image:
        assert (image.size, image.n_frames, image.info["version"]) == ((960, 700), 200, b"GIF89a")
    assert file["bytes"] == Path("a.gif").stat().st_size < 3_000_000


@pytest.mark.parametrize(("fps", "allowed"), [(25, {40}), (30, {30, 40}), (50, {20}), (60, {20})])
def test_delays_add_up_and_none_is_too_short_for_a_browser(fps, allowed):
    scene = gdviz.boundary(fps=fps, size=200)
    scene.save("a.gif")
    delays = decoded("a.gif")[1]
    assert set(delays[1:-1]) == allowed
    assert sum(delays) == pytest.approx(1000 * ticks(scene) / min(fps, 50), abs=10)


@pytest.mark.parametrize(("plays", "gif_count"), [(None, 0), (1, None), (3, 2)])
def test_loop_counts_plays(plays, gif_count):
    gdviz.boundary(steps=2, size=200).save("a.gif", "a.webp", loop=plays)
    with Image.open("a.gif") as gif, Image.open("a.webp") as webp:
        assert (gif.info.get("loop"), webp.info["loop"]) == (gif_count, plays or 0)


@pytest.mark.parametrize("name", ["a.mp4", "-odd: name.MP4"])
def test_mp4_is_sharp_true_in_colour_and_made_for_browsers(name):
    scene = gdviz.boundary(steps=5, size=(961, 701))
    [file] = scene.save(name)
    Path(name).rename("b.mp4")
    frames = imageio.mimread("b.mp4", memtest=False)
    assert frames[0].shape == (702, 962, 3)  # padded to even, not scaled
    assert len(frames) == file["frames"] == ticks(scene)
    truth, seen = redrawn(scene, -1), frames[-1][:701, :961]
    assert psnr(seen, truth) > 33
    for y, x in [(5, 5), (130, 560), (560, 100)]:
        assert np.abs(seen[y, x].astype(int) - truth[y, x]).max() <= 4
    about = subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", "b.mp4"], capture_output=True, text=True).stderr
    assert "h264" in about and "yuv420p(tv, bt709" in about
    content = Path("b.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


def test_svg_holds_the_last_frame_with_its_changing_text():
    gdviz.boundary(steps=7, title="<b>&").save("a.svg")
    assert ET.parse("a.svg").getroot().get("viewBox").startswith("0 0 960")
    text = Path("a.svg").read_text(encoding="utf-8")
    assert "<!-- 7/7 -->" in text and "<image" not in text and "<b>" not in text


def test_the_same_scene_gives_the_same_bytes_whatever_the_users_settings():
    names = [f"a.{suffix}" for suffix in ("gif", "mp4", "webp", "html", "png", "svg", "csv")]

    def render():
        gdviz.boundary(steps=6, size=800).save(*names)
        return [Path(name).read_bytes() for name in names]

    first = render()
    hostile = {
        "font.family": "serif",
        "font.size": 30,
        "text.hinting": "none",
        "savefig.bbox": "tight",
        "axes.grid": True,
    }
    with matplotlib.rc_context(hostile | {"lines.antialiased": False, "figure.autolayout": True, "text.usetex": True}):
        before = dict(matplotlib.rcParams.copy())
        assert render() == first
        assert dict(matplotlib.rcParams.copy()) == before


def test_matplotlibs_own_writers_take_the_animation():
    scene = gdviz.boundary(steps=3, size=480, fps=2)
    assert type(scene.animation) is matplotlib.animation.ArtistAnimation
    scene.animation.save("theirs.gif", writer="pillow")
    frames = decoded("theirs.gif")[0]
    assert len(frames) == len(poses(scene)) == 4
    assert all(psnr(frame, redrawn(scene, k)) > 38 for k, frame in enumerate(frames))


@pytest.mark.parametrize(("suffix", "shares"), [("gif", (0.95, 0.45, 0.08)), ("webp", (0.5,)), ("png", (0.5,))])
def test_a_budget_gives_up_colours_then_frames_then_pixels(suffix, shares):
    scene = gdviz.landscape(frames=100)
    [full] = scene.save(f"full.{suffix}")
    for sacrifices, share in enumerate(shares, 1):
        [file] = scene.save(f"a.{suffix}", max_size=int(share * full["bytes"]))
        frames, delays = decoded(f"a.{suffix}")
        assert 0.5 * share * full["bytes"] < Path(f"a.{suffix}").stat().st_size <= share * full["bytes"]
        if suffix == "gif":
            assert [what.split()[0] for what in file["gave_up"]] == ["colours", "frames", "pixels"][:sacrifices]
            assert sum(delays) == sum(decoded("full.gif")[1])
        assert psnr(frames[-1], redrawn(scene.rebuild(size=frames[-1].shape[1::-1]), -1)) > 30


def test_an_mp4_budget_keeps_the_running_time():
    scene = gdviz.boundary()
    [file] = scene.save("a.mp4", max_size="120KB")
    assert Path("a.mp4").stat().st_size <= 120_000
    assert imageio_ffmpeg.count_frames_and_secs("a.mp4")[0] == ticks(scene) == file["frames"]


@pytest.fixture
def precious():
    files = [Path("a.gif"), Path("a.mp4")]
    for file in files:
        file.write_text("mine")
    yield files
    assert [file.read_text() for file in files] == ["mine", "mine"]
    assert sorted(Path().glob("*a.*")) + list(Path().glob(".*")) == files


def test_a_budget_that_cannot_be_met_is_refused(precious):
    with pytest.raises(gdviz.InputError, match="cannot be brought under 2,000 bytes"):
        gdviz.boundary(steps=30).save(precious[0], max_size="2KB")


@pytest.mark.parametrize(
    ("fault", "seen"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), ExportError)]
)
def test_an_interruption_or_a_full_disk_leaves_files_as_they_were(precious, monkeypatch, fault, seen):
    encode = GifWriter.encode

    def failing(writer, patch, start, end):
        if start > 1:
            raise fault
        return encode(writer, patch, start, end)

    monkeypatch.setattr(GifWriter, "encode", failing)
    with pytest.raises(seen):
        gdviz.boundary(size=300).save(*precious)


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for ffmpeg is a shell script")
@pytest.mark.parametrize("script", ["exit 1", "cat > /dev/null; echo broke >&2; exit 1", "cat > /dev/null"])
def test_a_failed_ffmpeg_leaves_files_as_they_were(precious, monkeypatch, script):
    Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    Path("ffmpeg").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("ffmpeg").resolve()))
    with pytest.raises(ExportError, match="ffmpeg failed"):
        gdviz.boundary(steps=3, size=300).save(*precious)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can widen a pipe")
def test_mp4_needs_no_wide_pipe(monkeypatch):
    def refuse(*arguments):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr("fcntl.fcntl", refuse)
    [file] = gdviz.boundary(steps=3, size=300).save("a.mp4")
    assert imageio_ffmpeg.count_frames_and_secs("a.mp4")[0] == file["frames"]
