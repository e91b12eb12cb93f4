"""Cutting a path where it leaves a plot, so that what stays keeps its direction."""

import numpy as np

from gdviz.arrays import Array


def is_inside(points: Array) -> Array:
    """Which points have their first two coordinates from 0 to 1."""
    return np.abs(points[:, :2] - 0.5).max(axis=1) <= 0.5


def cut_to_square(path: Array) -> Array:
    """The parts of a path over the unit square, with a row of NaN at each break. Further coordinates follow along."""
    inside = is_inside(path)
    if inside.all() or len(path) < 2:
        return path[inside]
    # Each segment is measured from its nearer end, or a far one's size would swallow the digits.
    distance = np.abs(path[:, :2] - 0.5).max(axis=1)
    backward = (distance[:-1] > distance[1:])[:, None]
    near, far = np.where(backward, path[1:], path[:-1]), np.where(backward, path[:-1], path[1:])
    with np.errstate(all="ignore"):
        move = far - near
        crossings = np.sort(np.stack([-near[:, :2], 1 - near[:, :2]]) / move[:, :2], axis=0)
        enters, leaves = np.fmax(np.fmax(*crossings[0].T), 0), np.fmin(np.fmin(*crossings[1].T), 1)
        segments = np.stack([near + enters[:, None] * move, near + leaves[:, None] * move, np.nan * move], axis=1)
    return segments[enters < leaves].reshape(-1, path.shape[1])
