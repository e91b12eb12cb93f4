"""Saving a finished run, against plain matplotlib and an expert's script."""

from functools import cache, partial
from pathlib import Path
from statistics import median

from sklearn.datasets import load_digits, load_wine

import gdviz
from benchmarks import peers
from benchmarks.measure import Result, seconds
from tests.animations import ANIMATIONS
from tests.func_animations import REDRAWN, UPDATING
from tests.inputs import blobs, predictions, yes_or_no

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
    "64 features, 10 classes": lambda: gdviz.boundary(load_digits(), features="all"),
    "100,000 rows": lambda: gdviz.boundary(blobs(rows=100_000)),
    "a million steps": lambda: gdviz.boundary(steps=1_000_000),
    "640 pixels": lambda: gdviz.boundary(size=640),
    "1920 pixels": lambda: gdviz.boundary(size=1920),
    "2,000 frames": lambda: gdviz.boundary(steps=3000, frames=2000),
    "a hidden layer": lambda: gdviz.boundary("xor", panels="data,hidden"),
    "nine degrees": lambda: gdviz.compare("moons", vary={"degree": range(1, 10)}),
    "30 grades": lambda: gdviz.thresholds(predictions(30, 20_000)),
    "a sweep of a million scores": lambda: gdviz.thresholds(yes_or_no(1_000_000, 0.01), metric="mcc"),
}
SAMPLED = 24  # the frames that plain matplotlib draws, where it does not draw them all
PEERS = {"plain": "plain matplotlib", "expert": "the expert"}
LEAST = {"plain": 20, "expert": 3}
TARGETS = {
    **{(name, "GIF", "plain"): 50 for name in ("boundary", "compare")},
    **{(name, "GIF", "expert"): 10 for name in ("boundary", "compare")},
    ("thresholds", "GIF", "expert"): 8,
}
HEADLINES = {*TARGETS, ("boundary", "MP4", "plain"), ("boundary", "MP4", "expert"), ("1920 pixels", "MP4", "expert")}


@cache
def solved(name):
    scene = (DEFAULTS | VARIED)[name]()
    scene.rebuild(frames=2).save("warm.png")  # fonts are loaded once a process, for us and the peers alike
    return scene


def _plain(scene, path, is_whole):
    pictures = peers.shown(scene, 200 if is_whole else SAMPLED)
    return seconds(partial(peers.plain, scene, path, pictures)) / len(pictures)


def _expert(scene, path):
    """Its MP4 is the same video as ours, held frames included. Its GIF is spared them."""
    pictures, holds = peers.shown(scene, 200), scene.timeline.holds(25)
    repeats = holds if path.suffix == ".mp4" and len(pictures) == len(holds) else [1] * len(pictures)
    return seconds(partial(peers.expert, scene, path, pictures, repeats, peers.steady_texts(scene))) / len(pictures)


def _against_peers(name, kinds):
    """Ours is timed before, between and after the peers, since a shared machine's speed drifts."""
    scene = solved(name)
    fresh = gdviz.boundary if name == "boundary" else scene.rebuild
    for kind in kinds:
        path = Path(f"picture.{kind.lower()}")
        save, times = partial(seconds, lambda path=path: fresh().save(path)), {}
        own = [save(), save()]
        if kind != "WEBP":
            times["expert"] = _expert(scene, path)
        own.append(save())
        times["plain"] = _plain(scene, path, is_whole=(name, kind, "plain") in TARGETS)
        ours = median([*own, save()]) / len(scene.timeline)
        for peer, theirs in sorted(times.items(), reverse=True):
            case, what = (name, kind, peer), f"`{name}` {kind}" if name in DEFAULTS else f"{kind} at {name}"
            headline = f"a frame of the {what}, against {PEERS[peer]}" if case in HEADLINES else ""
            yield Result(
                ", ".join(case), 1000 * ours, 1000 * theirs, "ms", TARGETS.get(case, LEAST[peer]), headline=headline
            )


def defaults():
    """Time a frame of each default scene, against plain matplotlib and an expert's blit-and-ffmpeg script"""
    for name in DEFAULTS:
        yield from _against_peers(name, ["GIF", "MP4", "WEBP"])


def varied():
    """The same on other inputs"""
    for name in VARIED:
        yield from _against_peers(name, ["GIF", "MP4"])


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
    with peers.plain_animation(scene, range(200)) as animation:
        theirs = seconds(animation.to_html5_video)
    mine = seconds(lambda: scene.rebuild()._repr_html_(), 3)
    yield Result("notebook", mine, theirs, "s", 20, headline="a notebook's video, against `to_html5_video`")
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
        headline = "`gdviz.save` of a FuncAnimation's line, against matplotlib" if name.endswith(": a line") else ""
        yield Result(f"{name} ({share:.2f}× the bytes)", mine, theirs, "s", target, headline=headline)
