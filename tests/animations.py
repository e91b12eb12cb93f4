"""ArtistAnimations of the kinds that people make, with nothing of gdviz in them."""

import numpy as np
from celluloid import Camera
from matplotlib.animation import ArtistAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

X = np.linspace(0, 2 * np.pi, 120)


def _figure(**options):
    figure = Figure(**options)
    FigureCanvasAgg(figure)
    return figure


def _animated(figure, frames, **options):
    return ArtistAnimation(figure, frames, interval=50, **options)


def lines(count):
    axes = _figure().subplots()
    axes.grid()
    return _animated(axes.figure, [axes.plot(X, np.sin(X + k / 5), color="C0") for k in range(count)], blit=True)


def images(count):
    axes, grid = _figure().subplots(), X[:, None]
    frames = [[axes.imshow(np.sin(X + k / 5) + np.cos(grid + k / 7), animated=True)] for k in range(count)]
    return _animated(axes.figure, frames)


def titles(count):
    axes = _figure().subplots()
    frames = [
        [
            *axes.plot(X, np.sin(k * X / 9), "C1"),
            axes.text(0.5, 1.03, f"Frame {k}", transform=axes.transAxes, ha="center"),
        ]
        for k in range(count)
    ]
    for k, frame in enumerate(frames):
        frame.append(axes.figure.text(0.02, 0.02, f"t = {k}"))
    return _animated(axes.figure, frames, repeat=False)


def fixed_above(count):
    axes = _figure().subplots()
    axes.scatter(*np.random.RandomState(0).uniform((0, -1), (6, 1), (200, 2)).T, zorder=5, alpha=0.6, label="points")
    axes.legend(loc="upper right")
    return _animated(axes.figure, [[axes.fill_between(X, np.sin(X + k / 5), color="C2")] for k in range(count)])


def two_axes(count):
    left, right = _figure(layout="constrained").subplots(1, 2)
    right.set(title="Bars", ylabel="height")
    frames = [
        [*left.plot(X, np.cos(X + k / 5), "C0"), *right.bar(range(5), 2 + np.sin(X[:100:20] + k / 3), color="C3")]
        for k in range(count)
    ]
    return _animated(left.figure, frames)


def three_d(count):
    axes = _figure().add_subplot(projection="3d")
    x, y = np.meshgrid(*[np.linspace(-1, 1, 15)] * 2)
    axes.plot_surface(x, y, x * y, alpha=0.8)
    frames = [
        [
            *axes.plot(np.cos(X + k / 5), np.sin(X + k / 5), X / 3 - 1, "C1"),
            axes.scatter(np.cos(k), np.sin(k), 0, s=300, c="C3"),
        ]
        for k in range(count)
    ]
    return _animated(axes.figure, frames)


def camera(count):
    axes = _figure().subplots()
    shots = Camera(axes.figure)
    for k in range(count):
        axes.legend(axes.plot(X, np.sin(X + k / 5), "C0"), [f"line {k}"], loc="lower left")
        shots.snap()
    return shots.animate(interval=50)


ANIMATIONS = {
    "lines": lines,
    "images": images,
    "changing titles": titles,
    "fixed above moving": fixed_above,
    "two axes, constrained": two_axes,
    "3D axes": three_d,
    "celluloid": camera,
}
