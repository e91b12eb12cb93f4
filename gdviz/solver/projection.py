"""How a data set of any width is laid on a plane, and how a picture describes it."""

from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Dataset, Rows
from gdviz.data.naming import caption, column_caption
from gdviz.data.outliers import is_outlier
from gdviz.draw.plot import Scale
from gdviz.errors import plural, quoted
from gdviz.report import note
from gdviz.solver.terms import center_and_spread
from gdviz.wording.words import Words

_LANE = 0.07  # with one feature, each class's rows lie in a lane this high, in units of probability


def principal_plane(points: Array) -> tuple[Array, float]:
    """The two directions that hold most of the spread of centred points, and the share that they hold."""
    _, sizes, directions = np.linalg.svd(points, full_matrices=len(points) < 2)
    plane = directions[:2] * np.sign(directions[[0, 1], np.abs(directions[:2]).argmax(axis=1)])[:, None]
    return plane, float((sizes[:2] ** 2).sum() / (sizes**2).sum()) if sizes.any() else 1.0


class View:
    """One feature lies along x, two are the plane itself, and more are seen on their principal plane."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.width, self.classes = len(dataset.features), len(dataset.classes)
        self._center, self._spread = np.zeros(self.width), np.ones(self.width)
        self._plane, self.share = np.eye(2, self.width), 1.0
        drawn = [rows for rows in (dataset.drawn, dataset.drawn_test) if rows]
        X, self.all_classes = np.concatenate([rows.X for rows in drawn]), np.concatenate([rows.y for rows in drawn])
        outliers = np.column_stack([is_outlier(column, self.all_classes) for column in X.T])
        bulk = outliers.sum(axis=1) == 0
        if self.width > 2:
            training = dataset.drawn.X[bulk[: len(dataset.drawn.y)]] if bulk.mean() > 0.9 else dataset.drawn.X
            self._center, self._spread = center_and_spread(training)
            self._plane, self.share = principal_plane((training - self._center) / self._spread)
        points = np.concatenate([self._project(rows) for rows in drawn])
        self.x, self.y = (Scale.around(axis[~is_outlier(axis, self.all_classes)]) for axis in points.T)
        if self.width == 1:
            self.y = Scale(min(points[:, 1].min(), 0) - 0.05, max(points[:, 1].max(), 1) + 0.05, least=0)
        self.all_points = points.clip(*np.transpose([self.x[:2], self.y[:2]]))  # outliers stand at the edge
        self.points = self.all_points[: len(dataset.drawn.y)]
        self.beyond = np.sign(points - self.all_points)  # for each axis: −1, 1, or 0 for a point that is in view
        self.outside = self.beyond.any(axis=1)
        if self.outside.any():
            self._note_outliers(X)
        if len(dataset.sample) < dataset.rows:
            note(
                f"Training and the summary use all {dataset.rows:,} rows; the points and the curve come from a fixed,"
                f" stratified sample of {len(dataset.sample):,}."
            )

    def _note_outliers(self, X: Array) -> None:
        dataset, inside = self.dataset, X[~self.outside]
        center, spread = center_and_spread(inside)
        distances = np.where(self.outside[:, None], np.abs(X - center) / spread, 0)
        row, feature = map(int, np.unravel_index(distances.argmax(), distances.shape))
        trained = len(dataset.drawn.y)
        place = (
            dataset.drawn_test.place(row - trained)
            if dataset.drawn_test and row >= trained
            else dataset.drawn.place(row)
        )
        note(
            f"The view holds the bulk of the data, with {plural(int(self.outside.sum()), 'row')} marked at its edge."
            f" The farthest is {place}, where {quoted(list(dataset.features)[feature])} is {X[row, feature]:g}."
            " Every row still counts in the numbers, so mend any that is a slip."
        )

    def _project(self, rows: Rows) -> Array:
        points = (rows.X - self._center) / self._spread @ self._plane.T
        if self.width == 1:
            lane = min(_LANE, 0.5 / self.classes)
            jitter = np.random.RandomState(0).uniform(-0.3, 0.3, len(points)) * lane
            points[:, 1] = jitter + (rows.y if self.classes == 2 else -lane * (rows.y + 1))
        return points

    def grid(self, flat: bool) -> tuple[Array, tuple[int, int]]:
        """Rows of features that cover the plot, and their shape: no more than such a model's bands need."""
        side = 96 if not flat else 48 if self.classes > 2 else 2
        shape = (2, 240) if self.width == 1 else (side, side)
        x, y = np.meshgrid(np.linspace(*self.x[:2], shape[1]), np.linspace(*self.y[:2], shape[0]))
        return np.column_stack([x.ravel(), y.ravel()]) @ self._plane * self._spread + self._center, shape

    def class_names(self, say: Words) -> list[str]:
        return [given or caption(self.dataset.table, name, say) for name, given in self.dataset.classes.items()]

    def feature_names(self, say: Words) -> list[str]:
        return [given or column_caption(self.dataset.table, name, say) for name, given in self.dataset.features.items()]

    def axis_names(self, say: Words) -> list[str]:
        if self.width > 2:
            return [say("Principal component {n}", n=n) for n in (1, 2)]
        chance = (
            say("Probability of {name}", name=self.class_names(say)[1]) if self.classes == 2 else say("Probability")
        )
        return [*self.feature_names(say), chance][:2]

    def choice_phrase(self, say: Words) -> str:
        """The classes and the features, for a picture whose axes do not show them."""
        classes = " / ".join(self.class_names(say)) if self.classes == 2 else say("{n} classes", n=self.classes)
        features = ", ".join(self.feature_names(say)) if self.width <= 2 else say("{n} features", n=self.width)
        return say("{classes} by {features}", classes=classes, features=features)

    def phrases(self, say: Words, plane: bool = True) -> list[str]:
        """What the subtitle must say about the data."""
        dataset, table = self.dataset, self.dataset.table
        phrases = []
        if dataset.sampled_from:
            phrases.append(say("a stratified sample of {n} rows", n=dataset.sampled_from))
        if plane and self.outside.any():
            phrases.append(say("{n} outside the view", n=int(self.outside.sum())))
        if self.width > 2 and plane:
            share = f"{self.share:.0%}"
            phrases.append(say("principal plane of {n} features ({share} of variance)", n=self.width, share=share))
        if len(dataset.sample) < dataset.rows:
            phrases.append(say("drawn from a sample of {n}", n=len(dataset.sample)))
        if not (table.built_in or table.label or dataset.label.lower() == "label"):
            phrases.append(say("label: {name}", name=column_caption(table, dataset.label, say)))
        if dataset.test:
            phrases.append(say("{n} held out", n=len(dataset.test.y)))
        return phrases

    @cached_property
    def probe(self) -> Array:
        """The drawn rows on which pacing watches the probabilities move."""
        return np.arange(0, len(self.points), -(-len(self.points) // 1000))

    def summary(self) -> dict[str, object]:
        dataset = self.dataset
        about = {
            "rows": dataset.rows,
            "label": dataset.label,
            "classes": [*dataset.classes],
            "features": [*dataset.features],
        }
        about |= {"sampled_from": dataset.sampled_from} if dataset.sampled_from else {}
        return about | ({"test_rows": len(dataset.test.y)} if dataset.test else {})
