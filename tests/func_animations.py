"""FuncAnimations of the kinds that people make, and of kinds that hide a change, with nothing of gdviz in them."""

import matplotlib as mpl
import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle

X = np.linspace(0, 2 * np.pi, 120)
GRID = np.add.outer(X[::3] ** 2, (X[::3] - 3) ** 2)


def _axes(*shape, **options):
    figure = Figure(layout=options.pop("layout", None))
    FigureCanvasAgg(figure)
    return figure.subplots(*shape, subplot_kw=options)


def _animated(ax, function, frames, **options):
    return FuncAnimation(ax.figure, function, frames, interval=50, **options)


def line(count):
    ax = _axes(xlabel="x", ylabel="sin")
    [curve] = ax.plot(X, np.sin(X))
    return _animated(ax, lambda k: curve.set_ydata(np.sin(X + k / 5)), count)


def blitted(count):
    ax = _axes(xlim=(0, 7), ylim=(-2, 2))
    [curve], label = ax.plot([], []), ax.text(0.05, 0.9, "", transform=ax.transAxes)
    ax.grid()

    def start():
        curve.set_data([], [])
        return curve, label

    def update(k, speed):
        curve.set_data(X, np.sin(X + speed * k))
        label.set_text(f"t = {k}")
        return curve, label

    return _animated(ax, update, count, init_func=start, fargs=(0.2,), blit=True)


def descent(count):
    """Each call takes a step, so one call too many or too few shows."""
    ax, path = _axes(), [np.array([38.0, 35.0])]
    ax.figure.colorbar(ax.contourf(GRID, 20))
    [trail] = ax.plot([], [], "r.-", label="path")
    ax.legend(loc="upper left")

    def update(_):
        path.append(path[-1] - (0.1, 0.04) * (path[-1] - (19, 0)))
        trail.set_data(*np.transpose(path))
        ax.set_title(f"step {len(path)}")

    return _animated(ax, update, count)


def scatter_from_a_generator(count):
    ax, random = _axes(xlim=(-3, 3), ylim=(-3, 3)), np.random.RandomState(0)
    dots = ax.scatter(*random.normal(size=(2, 60)), c=range(60))
    return _animated(ax, dots.set_offsets, (random.normal(size=(60, 2)) for _ in range(count)), cache_frame_data=False)


def bars(count):
    left, right = _axes(1, 2, layout="constrained", ylim=(0, 2))
    rectangles, [curve] = left.bar(list("abcde"), 1), right.plot(X, X / 4)

    def update(k):
        curve.set_ydata(1 + np.cos(X + k / 5))
        for i, rectangle in enumerate(rectangles):
            rectangle.set_height(1 + np.sin(i + k / 3))

    return _animated(left, update, count)


def cleared(count):
    ax = _axes()

    def update(k):
        ax.clear()
        ax.plot(X, np.sin(X + k / 5))
        ax.set(title=f"frame {k}", ylim=(-1.2, 1.2))

    return _animated(ax, update, count)


def moving_limits(count):
    ax = _axes()
    ax.plot(X, np.sin(3 * X))
    return _animated(ax, lambda k: ax.set_xlim(k / 20, 2 + k / 20), count)


def turning(count):
    ax = _axes(projection="3d")
    ax.plot_surface(*np.meshgrid(X[::12], X[::12]), GRID[::4, ::4])
    return _animated(ax, lambda k: ax.view_init(30, 4 * k), count)


def image_changed_in_place(count):
    ax = _axes()
    values = ax.imshow(GRID).get_array()

    def update(k):
        values[k % 40] = 0

    return _animated(ax, update, count)


def changes_that_come_late(count):
    """Each frame changes one more thing that had been still, some with no setter."""
    ax = _axes(ylim=(-1.2, 1.2), xlabel="x")
    [curve], dots, disc = ax.plot(X, np.sin(X)), ax.scatter(X[::9], np.cos(X[::9])), ax.add_patch(Circle((3, 0), 0.5))
    note = ax.annotate("disc", (1, 1), xycoords=disc)
    ax.fill_between(X, 1, color="C4").set_clip_path(disc)
    changes = [
        lambda: dots.get_offsets().__imul__(0.7),
        lambda: disc.set_center((2, 0.3)),
        lambda: disc.set_center((4, -0.3)),
        lambda: ax.get_xticklabels()[2].set_color("red"),
        lambda: note.get_fontproperties().set_size(20),
        lambda: disc.set_zorder(9),
        lambda: ax.xaxis.label.set_text("time"),
        lambda: ax.spines["top"].set_visible(False),
        lambda: ax.set_facecolor("ivory"),
        lambda: dots.remove(),
        lambda: ax.figure.suptitle("late"),
        lambda: ax.tick_params(labelsize=6),
        lambda: ax.set_axis_off(),
    ]

    def update(k):
        curve.set_ydata(np.sin(X + k / 5))
        if k % 5 == 4 and k // 5 < len(changes):
            changes[k // 5]()

    return _animated(ax, update, count)


def formatter_and_best_legend(count):
    """Neither is touched, and both change."""
    ax, now = _axes(ylim=(0, 1)), [0]
    [curve] = ax.plot(X, 0 * X, label="level")
    ax.legend()
    ax.xaxis.set_major_formatter(lambda x, _: f"{x + now[0]:g}")

    def update(k):
        now[0] = k
        curve.set_ydata(0 * X + (0.96 if k % 4 > 1 else 0.1))

    return _animated(ax, update, count)


def growing_titles(count):
    ax = _axes(layout="tight")
    ax.plot(X)
    return _animated(ax, lambda k: ax.set_title("tall\n" * (k // 3 % 3) + "title"), count)


def polar_beside_added_points(count):
    ax = _axes()
    inset = ax.figure.add_axes((0.55, 0.55, 0.3, 0.3), projection="polar")
    [hand] = inset.plot([0, 0], [0, 1])

    def update(k):
        hand.set_xdata([0, k / 5])
        if k % 6 == 0:
            ax.plot(k, k**2, "o")

    return _animated(ax, update, count)


def settings_changed_on_the_way(count):
    ax = _axes()
    [curve] = ax.plot(X, np.sin(X))
    ax.set_title("fonts are found as they are drawn")

    def update(k):
        curve.set_ydata(np.sin(X + k / 5))
        mpl.rcParams["font.sans-serif"] = ["DejaVu Serif" if k > 4 else "DejaVu Sans"]

    return _animated(ax, update, count)


UPDATING = {"a line": line, "blit and init_func": blitted, "a path over contours, with a title": descent}
UPDATING |= {"a scatter, from a generator": scatter_from_a_generator, "bars, constrained": bars}
REDRAWN = {"cleared Axes": cleared, "moving limits": moving_limits, "turning in 3D": turning}
DEVIOUS = [
    *(image_changed_in_place, changes_that_come_late, formatter_and_best_legend),
    *(growing_titles, polar_beside_added_points, settings_changed_on_the_way),
]
