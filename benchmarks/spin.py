"""A turning 3D surface, against mplot3d saved the plain way."""

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import gdviz
from benchmarks.measure import Result, seconds
from gdviz.solver.built_in import FUNCTIONS


def _by_mplot3d(scene, path):
    """The surface at mplot3d's usual 50 facets a side and the paths, with none of the scene's other panels."""
    figure, count = Figure(np.divide(scene.size, 100)), len(scene.timeline)
    FigureCanvasAgg(figure)
    ax, grid = figure.add_subplot(projection="3d"), np.meshgrid(*[np.linspace(-5, 5, 51)] * 2)
    ax.plot_surface(*grid, FUNCTIONS["himmelblau"].evaluate(*grid), alpha=0.7)
    paths = [np.column_stack([run.params, run.losses]) for run in scene.result.runs]
    lines = [ax.plot(*path.T, ".-")[0] for path in paths]

    def update(k):
        ax.view_init(38, -60 + 360 * k / count)
        for line, path, heads in zip(lines, paths, scene.timeline.heads):
            line.set_data_3d(*path[: heads[k] + 1].T)

    FuncAnimation(figure, update, count, interval=40).save(path, writer="pillow")


def spin():
    """A whole turn of a 3D surface, against mplot3d and matplotlib's Pillow writer"""
    scene = gdviz.landscape("himmelblau", spin=360)
    mine = seconds(lambda: scene.rebuild().save("spin.gif"), 3)
    theirs = seconds(lambda: _by_mplot3d(scene, "theirs.gif"))
    yield Result("himmelblau", mine, theirs, "s", 5, headline="a turning surface's GIF, against mplot3d")
