"""The built-in network against the loops that people write, and what `watch` costs such a loop."""

import shutil
import time
from collections import deque
from functools import partial
from importlib.util import find_spec

import numpy as np

import gdviz
from benchmarks.measure import Result, python, seconds
from tests.screen import virtual_screen

STEPS, RATE = 3000, 0.02


def _spirals():
    table = gdviz.load("spirals")
    X = table[["x1", "x2"]].to_numpy()
    return (X - X.mean(axis=0)) / X.std(axis=0), (table.label == "B").to_numpy(float)


def _bare_loop(X, y, first):
    """Adam on one flat vector, which is quicker than on an array for each layer."""
    parts = [part for layer in zip(first.w, first.b) for part in layer]
    params = np.concatenate([part.ravel() for part in parts])
    gradient, mean, squares = np.zeros((3, len(params)))
    ends = np.cumsum([part.size for part in parts])[:-1]
    (w1, b1, w2, b2, w3, b3), slopes = (
        [view.reshape(part.shape) for view, part in zip(np.split(flat, ends), parts)] for flat in (params, gradient)
    )
    X = np.ascontiguousarray(X.T)
    for step in range(1, STEPS + 1):
        h1 = np.tanh(w1 @ X + b1[:, None])
        h2 = np.tanh(w2 @ h1 + b2[:, None])
        d3 = (1 / (1 + np.exp(-(w3 @ h2 + b3[:, None]))) - y) / len(y)
        d2 = w3.T * d3 * (1 - h2 * h2)
        d1 = w2.T @ d2 * (1 - h1 * h1)
        for slope, value in zip(slopes, (d1 @ X.T, d1.sum(1), d2 @ h1.T, d2.sum(1), d3 @ h2.T, d3.sum(1))):
            slope[:] = value
        mean = 0.9 * mean + 0.1 * gradient
        squares = 0.999 * squares + 0.001 * gradient * gradient
        params -= RATE / (1 - 0.9**step) * mean / (np.sqrt(squares / (1 - 0.999**step)) + 1e-8)


def _pytorch_loop(X, y):
    """A function that takes a step, and its network. One thread is quickest at this size."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    X, y = torch.tensor(X).float(), torch.tensor(y).float()[:, None]
    model = nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 6), nn.Tanh(), nn.Linear(6, 1))
    optimizer = torch.optim.Adam(model.parameters(), RATE, fused=True)

    def step():
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(model(X), y).backward()
        optimizer.step()

    return step, model


def network():
    """Time a step of the default network on `spirals`"""
    X, y = _spirals()
    run = partial(gdviz.descend, X, y, f"adam:lr={RATE}", model="mlp", steps=STEPS, standardize=False)
    mine, bare = (
        1e6 * seconds(job, 5) / STEPS for job in (lambda: deque(run(), 1), partial(_bare_loop, X, y, next(run())))
    )
    yield Result("`descend` against a bare NumPy loop", mine, bare, "µs", at_most=1.3)
    if find_spec("torch"):
        step, _ = _pytorch_loop(X, y)
        theirs = 1e6 * seconds(lambda: [step() for _ in range(STEPS)], 3) / STEPS
        headline = "a step of a network, against PyTorch with fused Adam"
        yield Result("`descend` against PyTorch", mine, theirs, "µs", 3, headline=headline)
    else:
        print("PyTorch is not installed, so there is no loop of its own to compare with.")


def time_loops():
    """The seconds of a PyTorch loop whose steps are padded to 5 ms: watched in a window, and alone."""
    X, y = _spirals()
    step, model = _pytorch_loop(X, y)
    step()  # PyTorch's own start-up is charged to neither

    def loop(add):
        for _ in range(STEPS):
            due = time.perf_counter() + 0.005
            step()
            while time.perf_counter() < due:
                pass
            add(model)

    def watched():
        with gdviz.watch((X, y)) as watcher:
            loop(watcher.add)
        assert not any("only records" in text for text in watcher._notes)

    return seconds(watched), seconds(partial(loop, id))


def watch():
    """`watch` in a Tk window, from its first import to its closing"""
    if not (find_spec("torch") and shutil.which("Xvfb")):
        print("PyTorch or Xvfb is not installed, so `watch` is not timed.")
        return
    with virtual_screen():
        times = python("-c", "from benchmarks.networks import time_loops; print(*time_loops())").split()
    headline = "a loop of 5 ms steps under `watch`, against the loop alone"
    yield Result(f"{STEPS:,} steps", *map(float, times), "s", at_most=1.15, headline=headline)
