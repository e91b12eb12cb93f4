"""File sizes, against peers that are tuned to the same quality."""

import re
import shutil
import subprocess
from base64 import b64decode
from bisect import bisect_left
from pathlib import Path

import matplotlib
import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe, read_frames
from PIL import Image, ImageSequence

from benchmarks import peers
from benchmarks.exports import DEFAULTS, solved
from benchmarks.measure import Result

_EVERY = 4  # of the frames is compared


def _decibels(error):
    return 10 * np.log10(255**2 / error)


def _errors(decoded, frames):
    pairs = (pair for k, pair in enumerate(zip(decoded, frames, strict=True)) if k % _EVERY == 0)
    return [((np.array(shown, np.float32) - drawn[..., :3]) ** 2).mean() for shown, drawn in pairs]


def _worst_decibels(path, frames):
    with Image.open(path) as image:
        return _decibels(max(_errors((frame.convert("RGB") for frame in ImageSequence.Iterator(image)), frames)))


def _by_ffmpeg(frames, size, colours):
    filters = f"split[a][b];[a]palettegen=max_colors={colours}[p];[b][p]paletteuse=dither=none"
    peers.encode((frame.data for frame in frames), size, Path("ffmpeg.gif"), ["-filter_complex", filters])
    return _worst_decibels("ffmpeg.gif", frames)


def _smallest_by_peers(frames, size, decibels):
    """The fewest colours that reach this PSNR, and the bytes after `gifsicle -O3`."""
    counts = range(16, 256, 4)
    colours = counts[bisect_left(counts, decibels, hi=len(counts) - 1, key=lambda n: _by_ffmpeg(frames, size, n))]
    _by_ffmpeg(frames, size, colours)
    subprocess.run(["gifsicle", "-O3", "--no-warnings", "ffmpeg.gif", "-o", "best.gif"], check=True)
    return colours, Path("best.gif").stat().st_size


def gif_sizes():
    """GIF sizes, against ffmpeg with no dither and as few colours as reach our worst frame's PSNR, then gifsicle"""
    if not shutil.which("gifsicle"):
        print("gifsicle is not installed, so there is no size to compare with.")
        return
    for name in ("boundary", "compare", "regression", "network", "thresholds"):
        scene = solved(name)
        [saved] = scene.save("ours.gif")
        with scene.stage.film() as film:
            frames = [film.pixels(k).copy() for k in range(len(film.holds))]
        decibels = _worst_decibels("ours.gif", frames)
        colours, theirs = _smallest_by_peers(frames, scene.size, decibels)
        headline = (
            f"size of the `{name}` GIF, against ffmpeg and gifsicle" if name in ("boundary", "thresholds") else ""
        )
        sizes = saved["bytes"] / 1e6, theirs / 1e6
        yield Result(f"{name} ({decibels:.1f} dB, {colours} colours)", *sizes, "MB", at_most=0.9, headline=headline)


def _embedded(html, scene):
    """The megabytes and the PSNR of the video in a page."""
    Path("video.mp4").write_bytes(b64decode(re.search(r'video/mp4;base64,([^"]*)', html)[1]))
    decoded = read_frames("video.mp4")
    width, height = next(decoded)["size"]
    with scene.stage.film() as film:
        frames = (film.pixels(k) for k, hold in enumerate(film.holds) for _ in range(hold))
        errors = _errors((np.frombuffer(frame, np.uint8).reshape(height, width, 3) for frame in decoded), frames)
    return Path("video.mp4").stat().st_size / 1e6, _decibels(np.mean(errors))


def notebook_size():
    """The video in a notebook, against the H.264 of matplotlib's `to_html5_video`"""
    for name in ("boundary", "compare", "landscape"):
        scene = DEFAULTS[name]()
        ours, our_decibels = _embedded(scene._repr_html_(), scene)
        with matplotlib.rc_context({"animation.ffmpeg_path": get_ffmpeg_exe()}):
            html = scene.rebuild().animation.to_html5_video()
        theirs, their_decibels = _embedded(html, scene)
        label = f"{name} ({our_decibels:.1f} dB against {their_decibels:.1f})"
        headline = "size of a notebook's video, against `to_html5_video`" if name == "boundary" else ""
        yield Result(label, ours, theirs, "MB", at_most=1, headline=headline)
