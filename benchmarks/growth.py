"""Start-up, large tables, and how time and memory grow."""

import time
from functools import partial
from unittest.mock import patch

import lightgbm
import optuna
import pandas as pd

import gdviz
from benchmarks.measure import Result, peak_megabytes, python, seconds
from tests.inputs import blobs, predictions, yes_or_no


def _command(*arguments, repeats=3):
    return seconds(partial(python, "-m", "gdviz", *arguments), repeats)


def cold_start():
    """From a cold start, against `python -c "import matplotlib.pyplot, pandas"`"""
    imports = seconds(partial(python, "-c", "import matplotlib.pyplot, pandas"), 5)
    for argument, most in (("boundary", 3), ("--help", 0.25)):
        headline = f"`gdviz {argument}` from a cold start, against importing pyplot and pandas"
        yield Result(f"`gdviz {argument}`", _command(argument), imports, "s", at_most=most, headline=headline)
    yield Result("`import gdviz`", seconds(partial(python, "-c", "import gdviz"), 3), imports, "s", at_most=0.25)
    for command in ("regression", "compare", "landscape", "thresholds"):
        yield Result(f"`gdviz {command}`", _command(command), imports, "s", faster=False)


def comparisons():
    """Fair comparisons from a cold start, against the default `gdviz compare`"""
    usual = _command("compare")
    for flags in ("--seeds 10", "--tune"):
        yield Result(f"`{flags}`", _command("compare", *flags.split(), repeats=2), usual, "s", at_most=3)


def million_rows():
    """A million rows by ten columns, from CSV to GIF"""
    table = blobs(rows=1_000_000, features=9)
    table.round(6).to_csv("large.csv", index=False)
    code = "import pandas, time; t = time.perf_counter(); pandas.read_csv('large.csv'); print(time.perf_counter() - t)"
    allowed = min(float(python("-c", code)) for _ in range(2)) + _command("boundary")
    headline = "`boundary` on a million rows, against `read_csv` and the default scene"
    yield Result("time", _command("boundary", "large.csv"), allowed, "s", at_most=3, headline=headline)
    large, small = (
        peak_megabytes(f"import gdviz; gdviz.boundary({name!r}).save('a.gif')") for name in ("large.csv", "iris")
    )
    frame = table.memory_usage(deep=True).sum() / 1e6
    yield Result("memory beyond iris's, against the DataFrame's", large - small, frame, "MB", at_most=3)


def million_scores():
    """A million scores, from CSV to the GIF of a sweep"""
    y, scores = yes_or_no(1_000_000, 0.12)
    pd.DataFrame({"label": y, "prediction": scores}).to_csv("scores.csv", index=False)
    peer = seconds(partial(pd.read_csv, "scores.csv"), 3) + _command("thresholds", "--metric", "f1")
    mine = _command("thresholds", "scores.csv", "--metric", "f1")
    headline = "a sweep of a million scores, against `read_csv` and the default sweep"
    yield Result("time", mine, peer, "s", at_most=3, headline=headline)


def tenfold():
    """Ten times as much, against the smaller job"""
    tables = {rows: blobs(rows=rows) for rows in (100_000, 1_000_000)}
    scores = {rows: predictions(8, rows) for rows in (60_000, 600_000)}
    jobs = {
        "steps, from 100,000": (12, lambda k: gdviz.boundary(steps=100_000 * k).save("a.gif")),
        "steps as CSV, from 10,000": (12, lambda k: gdviz.boundary(steps=10_000 * k).save("a.csv")),
        "frames, from 200": (12, lambda k: gdviz.boundary(steps=3000, frames=200 * k).save("a.gif")),
        "rows of `boundary`, from 100,000": (25, lambda k: gdviz.boundary(tables[100_000 * k]).save("a.gif")),
        "rows of `optimal_thresholds`, from 60,000": (25, lambda k: gdviz.optimal_thresholds(*scores[60_000 * k])),
        "rows of `thresholds`, from 60,000": (
            25,
            lambda k: gdviz.thresholds(scores[60_000 * k], search="exact").save("a.gif"),
        ),
        "steps of `replay`, from 20,000": (
            12,
            lambda k: gdviz.replay(blobs(2), (([-i / 1e4, -1], 0) for i in range(20_000 * k))),
        ),
    }
    for name, (most, job) in jobs.items():
        yield Result(
            f"time: {name}",
            seconds(partial(job, 10), 1 + ("optimal" in name)),
            seconds(partial(job, 1), 2),
            "s",
            at_most=most,
        )
    for name, settings in {
        "frames, from 200": "steps=3000, frames=200 * {}",
        "steps, from 100,000": "steps=100_000 * {}",
    }.items():
        peaks = [peak_megabytes(f"import gdviz; gdviz.boundary({settings.format(k)}).save('a.gif')") for k in (10, 1)]
        yield Result(f"peak memory: {name}", *peaks, "MB", at_most=1.2)


def _apart(job, owner, *methods):
    """The seconds of a job outside some methods of a library, and inside them."""
    inside = []

    def timed(method):
        def call(*arguments, **keywords):
            start = time.perf_counter()
            try:
                return method(*arguments, **keywords)
            finally:
                inside.append(time.perf_counter() - start)

        return call

    with patch.multiple(owner, **{name: timed(getattr(owner, name)) for name in methods}):
        return seconds(job) - sum(inside), sum(inside)


def libraries():
    """All the rest of a command, its GIF included, against the time inside a library"""
    searching = _apart(lambda: gdviz.thresholds().save("a.gif"), optuna.trial.Trial, "suggest_float")
    yield Result("`thresholds`, against Optuna's sampler", *searching, "s", faster=False)
    training = _apart(lambda: gdviz.ordinal().scene.save("a.gif"), lightgbm, "train")
    yield Result("`ordinal`, against LightGBM's training", *training, "s", faster=False)
