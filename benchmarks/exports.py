"""Saving a finished run, against plain matplotlib and an expert's script."""

import shutil
import subprocess
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence
from sklearn.datasets import load_wine

import gdviz
from benchmarks import peers
from benchmarks.measure import Result, seconds
from tests.animations import ANIMATIONS
from tests.func_animations import REDRAWN, UPDATING
from tests.inputs import blobs, predictions

DEFAULTS = {
    "boundary": gdviz.boundary,
    "regression": gdviz.regression,
    "curve": partial(gdviz.landscape, "x^2", start=-2, optimizers=["gd:lr=0.02", "gd:lr=0.2", "gd:lr=1.04"]),
    "network": partial(gdviz.boundary, "spirals"),
    "compare": gdviz.compare,
    "landscape": gdviz.landscape,
    "landscape, 3D": partial(gdviz.landscape, view="3d"),
    "thresholds": gdviz.thresholds,
    "sweep": partial(gdviz.thresholds, metric="f1"),
}
VARIED = {
    "another table (wine)": lambda: gdviz.boundary(load_wine(return_X_y=True)),
    "10 classes": lambda: gdviz.boundary(blobs(10, 500)),
    "100,000 rows": lambda: gdviz.boundary(blobs(rows=100_000)),
    "a million steps": lambda: gdviz.boundary(steps=1_000_000),
    "1920 pixels": lambda: gdviz.boundary(size=1920),
    "2,000 frames": lambda: gdviz.boundary(steps=3000, frames=2000),
    "30 grades": lambda: gdviz.thresholds(predictions(30, 20_000)),
    "60,000 scores": lambda: gdviz.thresholds(predictions(8, 60_000)),
}
LESSONS = ("regression", "curve", "landscape")  # their GIFs have higher targets
SAMPLED = 30  # the frames that plain matplotlib draws, where it does not draw them all


@cache
def solved(name):
    scene = (DEFAULTS | VARIED)[name]()
    scene.rebuild(frames=2).save("warm.png")  # fonts are loaded once a process, for us and the peers alike
    return scene


@cache
def ours(name, suffix):
    """Milliseconds a picture. The figure is built inside the timing, and for the defaults the run is solved too."""
    scene = solved(name)
    fresh = gdviz.boundary if name == "boundary" else scene.rebuild
    return 1000 * seconds(lambda: fresh().save(f"ours{suffix}"), 3) / len(scene.timeline)


def against_plain():
    """Time a frame, against plain matplotlib"""
    for name in DEFAULTS | VARIED:
        for suffix in (".gif", ".mp4", ".webp")[: 2 + (name in DEFAULTS)]:
            pictures = peers.shown(
                solved(name), 200 if name == "boundary" or (name in DEFAULTS and suffix == ".gif") else SAMPLED
            )
            path = Path(f"plain-{name.split(',')[-1].strip()}{suffix}")
            theirs = 1000 * seconds(partial(peers.plain, solved(name), path, pictures)) / len(pictures)
            for_gif = 30 if name in LESSONS else {"boundary": 25, "landscape, 3D": 10}.get(name, 20)
            target = {".gif": for_gif, ".mp4": 10 if "3D" in name else 15}
            yield Result(f"{name}, {suffix[1:].upper()}", ours(name, suffix), theirs, "ms", target.get(suffix))


def against_expert():
    """Time a frame, against an expert's blit-and-ffmpeg script"""
    for name in DEFAULTS | VARIED:
        scene = solved(name)
        with scene.stage.film() as film:
            holds = film.holds
        pictures = peers.shown(scene, 200)
        for suffix in (".gif", ".mp4"):
            # Its MP4 is the same video as ours, held frames included; its GIF is spared them.
            repeats = holds if suffix == ".mp4" and len(pictures) == len(holds) else [1] * len(pictures)
            theirs = (
                1000
                * seconds(partial(peers.expert, scene, Path(f"expert{suffix}"), pictures, repeats), 2)
                / len(pictures)
            )
            target = 5 if name in LESSONS and suffix == ".gif" else 3
            yield Result(f"{name}, {suffix[1:].upper()}", ours(name, suffix), theirs, "ms", target)


def _worst_decibels(path, film):
    with Image.open(path) as image:
        frames = enumerate(ImageSequence.Iterator(image))
        errors = [((np.array(f.convert("RGB"), np.float32) - film.pixels(k)[..., :3]) ** 2).mean() for k, f in frames]
    return 10 * np.log10(255**2 / max(errors))


def sizes():
    """GIF sizes, with the PSNR of our worst frame"""
    for name in DEFAULTS:
        scene = solved(name)
        ours_size = scene.save("ours.gif")[0]["bytes"] / 1e6
        with scene.stage.film() as film:
            label = f"{name} ({_worst_decibels('ours.gif', film):.1f} dB)"
            peers.encode((film.pixels(k).data for k in range(len(film.holds))), film.size, Path("ffmpeg.gif"))
        if name == "boundary":
            if not (plain := Path("plain-boundary.gif")).exists():
                peers.plain(scene, plain, range(200))
            yield Result(f"{label} against plain matplotlib", ours_size, plain.stat().st_size / 1e6, "MB", at_most=0.5)
        if shutil.which("gifsicle"):
            subprocess.run(["gifsicle", "-O3", "--no-warnings", "ffmpeg.gif", "-o", "best.gif"], check=True)
            theirs = Path("best.gif").stat().st_size / 1e6
            yield Result(f"{label} against ffmpeg, then `gifsicle -O3`", ours_size, theirs, "MB", at_most=0.9)
        else:
            print("gifsicle is not installed, so there is no size to compare with.")


def other_formats():
    """The default boundary scene in other forms"""
    scene = solved("boundary")
    for suffix in ("png", "svg"):

        def savefig(suffix=suffix):
            with peers.plain_animation(scene, [199]) as animation:
                animation._draw_was_started = True
                animation._fig.savefig(f"plain.{suffix}")

        mine = seconds(lambda suffix=suffix: scene.rebuild().save(f"ours.{suffix}"), 3)
        yield Result(f"{suffix.upper()} against `savefig`", mine, seconds(savefig, 3), "s")
    embedded = {}
    with (
        peers.plain_animation(scene, range(200)) as animation,
        peers.matplotlib.rc_context({"animation.embed_limit": 1e4}),
    ):
        theirs = seconds(lambda: embedded.update(theirs=animation.to_jshtml()))
    mine = seconds(lambda: embedded.update(ours=scene.rebuild()._repr_html_()), 3)
    yield Result("notebook or page against `to_jshtml`: time", mine, theirs, "s", 10)
    yield Result(
        "notebook or page against `to_jshtml`: size", *(len(embedded[who]) / 1e6 for who in ("ours", "theirs")), "MB", 5
    )
    free = seconds(lambda: scene.rebuild().save("free.gif"), 2)
    for budget in ("2MB", "1MB", "150KB"):
        fitted = seconds(lambda budget=budget: scene.rebuild().save("fitted.gif", max_size=budget))
        yield Result(f"`--max-size {budget}` against no budget", fitted, free, "s", at_most=5)


def any_animation():
    """`gdviz.save` of 60 frames, against matplotlib's Pillow writer"""
    kinds = [(name, make, 5) for name, make in ANIMATIONS.items()]
    for made, target in ((UPDATING, 10), (REDRAWN, 2)):
        kinds += [(f"FuncAnimation: {name}", make, target) for name, make in made.items()]
    for name, make, target in kinds:
        mine = min(seconds(partial(gdviz.save, make(60), "ours.gif")) for _ in range(2))
        theirs = seconds(partial(make(60).save, "theirs.gif", writer="pillow"))
        share = Path("ours.gif").stat().st_size / Path("theirs.gif").stat().st_size
        yield Result(f"{name} ({share:.2f}× the bytes)", mine, theirs, "s", target)
