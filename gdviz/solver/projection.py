"""How data of any width is laid on a plane."""

from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, padded_range
from gdviz.data.dataset import Dataset, Rows
from gdviz.data.outliers import is_outlier
from gdviz.errors import plural, quoted
from gdviz.options.settings import Limits
from gdviz.report import note
from gdviz.solver.terms import center_and_spread

_LANE = 0.07  # with one feature, each class's rows lie in a lane this high, in units of probability
_PROBES = 1_000


class Field(NamedTuple):
    """A model's scores over the plane."""

    scores: Array  # (classes, rows from the bottom up, columns), reaching the plot's edges; or one row of numbers
    flat: bool  # whether each class's score is a plane, so that the boundary is straight
    margin: float | None = None  # the score at the edge of a margin, where scores are not log-odds; 0 shows none


def principal_plane(points: Array) -> tuple[Array, float]:
    """The two directions that hold most of the spread of centred points, and the share that they hold."""
    _, sizes, directions = np.linalg.svd(points, full_matrices=len(points) < 2)
    plane = directions[:2] * np.sign(directions[[0, 1], np.abs(directions[:2]).argmax(axis=1)])[:, None]
    return plane, float((sizes[:2] ** 2).sum() / (sizes**2).sum()) if sizes.any() else 1.0


class DataPlane:
    """One feature lies along x, two are the plane itself, and more are seen on their principal plane.

    A continuous label is on y over its one feature. With more, the points lie where perfect predictions would.

    `points` and `y` are those of the drawn training rows, followed by the drawn held-out ones.
    """

    def __init__(self, dataset: Dataset, limits: tuple[Limits, Limits] = (None, None)) -> None:
        self.dataset, self.width, self.classes = dataset, len(dataset.features), len(dataset.classes)
        self.train = dataset.train.sample
        self.test = dataset.test.sample if dataset.test else None
        drawn = [rows for rows in (self.train, self.test) if rows]
        X, self.y = np.concatenate([rows.X for rows in drawn]), np.concatenate([rows.y for rows in drawn])
        strata = np.concatenate([rows.strata for rows in drawn])
        self.probes = np.arange(0, len(self.train), -(-len(self.train) // _PROBES))  # on which pacing watches movement
        self._center, self._spread = np.zeros(self.width), np.ones(self.width)
        self._axes, self.share = np.eye(2, self.width), 1.0
        if self.width > 2 and self.classes:
            bulk = ~np.any([is_outlier(column, self.y) for column in X.T], axis=0)
            training = self.train.X[bulk[: len(self.train)]] if bulk.mean() > 0.9 else self.train.X
            self._center, self._spread = center_and_spread(training)
            self._axes, self.share = principal_plane((training - self._center) / self._spread)
        points = np.concatenate([self._project(rows) for rows in drawn])
        self.limits = [padded_range(axis[~is_outlier(axis, strata)]) for axis in points.T]
        if self.width == 1 and self.classes:
            self.limits[1] = (min(points[:, 1].min(), 0) - 0.05, max(points[:, 1].max(), 1) + 0.05)
        elif dataset.is_continuous:  # room for a line that starts below the rows, or a curve that swings
            self.limits[1] = padded_range(self.limits[1], 0.1)
            self.limits[0] = self.limits[0 if self.width == 1 else 1]
        self.limits = [given or usual for given, usual in zip(limits, self.limits)]
        self.points = points.clip(*np.transpose(self.limits))  # outliers stand at the edge
        self.beyond = np.sign(points - self.points)  # for each axis: −1, 1, or 0 for a point that is in view
        self.outside = int(self.beyond.any(axis=1).sum())
        if self.outside and not any(limits):
            self._note_outliers(X if self.classes else np.column_stack([X, self.y]))
        if self.train is not dataset.train:
            note(
                f"Training and the summary use all {len(dataset.train):,} rows; the points and the curve come from a"
                f" fixed, stratified sample of {len(self.train):,}."
            )

    def _note_outliers(self, X: Array) -> None:
        outside = self.beyond.any(axis=1)
        center, spread = center_and_spread(X[~outside])
        distances = np.where(outside[:, None], np.abs(X - center) / spread, 0)
        row, feature = map(int, np.unravel_index(distances.argmax(), distances.shape))
        held_out, name = row - len(self.train), [*self.dataset.features, self.dataset.label][feature]
        place = self.test.place(held_out) if self.test and held_out >= 0 else self.train.place(row)
        note(
            f"The view holds the bulk of the data, with {plural(self.outside, 'row')} marked at its edge."
            f" The farthest is {place}, where {quoted(name)} is {X[row, feature]:g}."
            " Every row still counts in the numbers, so mend any that is a slip."
        )

    def _project(self, rows: Rows) -> Array:
        if self.dataset.is_continuous:
            return np.column_stack([rows.X[:, 0] if self.width == 1 else rows.y, rows.y])
        points = (rows.X - self._center) / self._spread @ self._axes.T
        if self.width == 1:
            lane = min(_LANE, 0.5 / self.classes)
            jitter = np.random.RandomState(0).uniform(-0.3, 0.3, len(points)) * lane
            points[:, 1] = jitter + (rows.y if self.classes == 2 else -lane * (rows.y + 1))
        return points

    @np.errstate(all="ignore")
    def watched(self, scores: Array) -> Array:
        """What pacing watches of the probes' scores: probabilities, or numbers held to about the height of the view."""
        if self.dataset.is_continuous:
            low, high = self.limits[1]
            return np.tanh((scores[0] - (low + high) / 2) / (high - low))
        odds = np.exp(scores - scores.max(axis=0))
        return (odds / odds.sum(axis=0)).ravel()

    def grid(self, flat: bool) -> tuple[Array, tuple[int, int]]:
        """Rows of features that cover the plot, and their shape: no more than such a model's bands need."""
        if self.dataset.is_continuous:  # a line or a curve, which is drawn over one feature only
            shape = (1, 2 if flat else 240)
            return np.linspace(*self.limits[0], shape[1])[:, None].repeat(self.width, axis=1), shape
        side = 97 if not flat else 45 if self.classes > 2 else 2  # odd, so that every other point makes a grid too
        shape = (2, 240) if self.width == 1 else (side, side)
        return self.sheet(shape), shape

    def sheet(self, shape: tuple[int, int]) -> Array:
        """Rows of features on a grid of this shape, from the bottom up: over the plot, or along its one feature.

        A fit to several features has no plot of them, so there the grid lies on their principal plane.
        """
        limits, axes, center, spread = self.limits, self._axes, self._center, self._spread
        if self.width > 1 and not self.classes:
            center, spread = center_and_spread(self.train.X)
            standard = (self.train.X - center) / spread
            axes = principal_plane(standard)[0] if self.width > 2 else axes
            limits = [padded_range(axis) for axis in axes @ standard.T]
        x, y = np.meshgrid(np.linspace(*limits[0], shape[1]), np.linspace(*limits[1], shape[0]))
        return np.column_stack([x.ravel(), y.ravel()]) @ axes * spread + center
