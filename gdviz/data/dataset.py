"""A table of classes, as the arrays that training needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gdviz.arrays import Array
from gdviz.data.choosing import best_pair, fault_as_label, label_of, stratified, usable_features
from gdviz.data.columns import Column, Labels
from gdviz.data.inputs import current_table
from gdviz.data.naming import caption, column_caption
from gdviz.data.numbers import best_feature, numeric_label_of
from gdviz.data.table import Table, table_of
from gdviz.errors import InputError, listing, quoted, suggestion
from gdviz.options import limits
from gdviz.options.settings import Modelled, Tabled
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.wording.words import Words

SAMPLE_ROWS = 20_000
Names = tuple[str, ...] | None


@dataclass(frozen=True, eq=False)
class Rows:
    """Examples, as arrays."""

    X: Array
    y: Array  # integers, which are positions among the classes; or floats, which are numbers to predict
    label: Column  # of the table that they came from
    sources: Array  # their positions in that table

    def __len__(self) -> int:
        return len(self.y)

    @property
    def strata(self) -> Array:
        """The groups that keep their shares in a sample: the classes, or just one for numbers."""
        return np.zeros(len(self), dtype=int) if self.y.dtype.kind == "f" else self.y

    def take(self, rows: Array) -> "Rows":
        return replace(self, X=self.X[rows], y=self.y[rows], sources=self.sources[rows])

    def place(self, row: int) -> str:
        """Where a row stands in its table, for a message."""
        return self.label.place(int(self.sources[row]))

    @cached_property
    def sample(self) -> "Rows":
        """The rows that are drawn: all of them, or a fixed, stratified sample of a large table."""
        return self if len(self) <= SAMPLE_ROWS else self.take(stratified(self.strata, SAMPLE_ROWS))


@dataclass(frozen=True, eq=False)
class Dataset:
    """What a model learns from: the chosen columns of a table, split into training and held-out rows."""

    table: Table
    label: str
    classes: dict[object, str | None]  # each class and feature, with the user's caption for it; none for numbers
    features: dict[str, str | None]
    train: Rows
    test: Rows | None = None
    inputs: tuple[Path | None, ...] = ()
    sampled_from: int | None = None  # the number of rows of which `train` is a sample

    @property
    def is_continuous(self) -> bool:
        return not self.classes

    def sampled(self, count: int) -> "Dataset":
        """With a stratified sample of `count` rows to train on."""
        return replace(self, train=self.train.take(stratified(self.train.strata, count)), sampled_from=len(self.train))

    def class_names(self, say: Words) -> list[str]:
        return [given or caption(self.table, name, say) for name, given in self.classes.items()]

    def label_name(self, say: Words) -> str:
        return column_caption(self.table, self.label, say)

    def feature_names(self, say: Words) -> list[str]:
        return [given or column_caption(self.table, name, say) for name, given in self.features.items()]

    def summary(self) -> dict[str, object]:
        about = {"rows": len(self.train), "label": self.label, "classes": [*self.classes], "features": [*self.features]}
        if self.is_continuous:
            del about["classes"]
        about |= {"sampled_from": self.sampled_from} if self.sampled_from else {}
        return about | ({"test_rows": len(self.test)} if self.test else {})


def _captioned(items: tuple[str, ...], exists: Callable[[str], bool]) -> list[tuple[str, str | None]]:
    """Each `name=caption`, split at the = that leaves a real name, since names such as `<=50K` hold one too."""
    pairs: list[tuple[str, str | None]] = []
    for item in items:
        cuts = [i for i, character in enumerate(item) if character == "=" and exists(item[:i].strip())]
        whole = exists(item) or not cuts
        pairs.append((item, None) if whole else (item[: cuts[-1]].strip(), item[cuts[-1] + 1 :].strip()))
    return pairs


def _classes(label: Column, wanted: Names) -> dict[object, str | None]:
    if wanted is None:
        if fault := fault_as_label(label, limits.CLASSES, "classes"):
            raise InputError(f"{fault} Choose another column with --label.")
        if getattr(label.cells.dtype, "ordered", False):
            wanted = tuple(map(str, label.cells.cat.remove_unused_categories().cat.categories))
            return _classes(label, tuple(name for name in wanted if label.labels.position(name) is not None))
        # Digits that were passed as strings sort as strings, as scikit-learn and `descend` sort them.
        strings = not label.has_lines and isinstance(label.cells.dropna().iloc[0], str)
        return dict.fromkeys(sorted(label.labels.names, key=str) if strings else label.labels.names)
    limits.within(len(wanted), limits.CLASSES, "classes")
    known = label.labels
    classes = {}
    for name, given in _captioned(wanted, lambda name: known.position(name) is not None):
        if (at := known.position(name)) is None:
            raise InputError(
                f"Column {quoted(label.name)} has no class {quoted(name)}. {suggestion(name, known.names)}"
            )
        classes[known.names[at]] = given
    if len(classes) < 2:
        raise InputError(f"--classes names only one class. Keep two or more of {listing(known.names)}.")
    return classes


def _features(table: Table, label: Column, y: Array, wanted: Names, degree: int = 1) -> dict[str, str | None]:
    """`y` is NaN for numbers, or −1 for classes, in the rows that are not used."""
    if wanted is None or (wanted == ("all",) and "all" not in table.columns):
        continuous = y.dtype.kind == "f"
        rows = np.flatnonzero(np.isfinite(y) if continuous else y >= 0)
        columns = usable = usable_features(table, label, rows)
        if wanted is None:
            columns = [best_feature(usable, rows, y[rows], degree)] if continuous else best_pair(usable, rows, y[rows])
            why = ", which explains the label best" if continuous else ", which separate the classes best"
            if (chosen := len(usable) > len(columns)) or not (table.label or table.built_in):
                names = " and ".join(quoted(column.name) for column in columns)
                note(f"Learning from {names}{why if chosen else ''}; --features chooses others.")
        return dict.fromkeys(column.name for column in columns)
    pairs = _captioned(wanted, lambda name: table.find(name) is not None)
    features = {table.column(name).name: given for name, given in pairs}
    if label.name in features:
        raise InputError(f"{quoted(label.name)} is the label, so it cannot be a feature. Take it out of --features.")
    if len(features) < len(pairs):
        raise InputError("--features names a column twice. Name each once.")
    return features


def complete_rows(table: Table, labelled: Array, wanted: Array, columns: list[Column]) -> Array:
    """Which of the `wanted` rows have a label and a finite number in each column. Says how many do not."""
    whole = labelled & wanted
    for column in columns:
        whole &= np.isfinite(column.numbers(labelled & wanted))
    if not whole.any():
        raise InputError(f"No row of {table.name} has a label and a number in {listing(c.name for c in columns)}.")
    if dropped := int(wanted.sum() - whole.sum()):
        note(f"Dropped {dropped:,} of {wanted.sum():,} rows of {table.name} for a missing or infinite value.")
    return whole


def _rows(table: Table, label: Column, y: Array, features: list[str]) -> Rows:
    columns = [table.column(name) for name in features]
    continuous = y.dtype.kind == "f"
    unlabelled = ~np.isfinite(y) if continuous else label.labels.codes < 0
    whole = complete_rows(table, ~unlabelled, np.ones(len(y), bool) if continuous else (y >= 0) | unlabelled, columns)
    X = np.empty((whole.sum(), len(columns)), order="F")
    for i, column in enumerate(columns):
        X[:, i] = column.values[whole]
    return Rows(X, y[whole], label, np.flatnonzero(whole).astype(np.int32))


def _split(dataset: Dataset, share: float, seed: int) -> Dataset:
    train = dataset.train
    held = stratified(train.strata, round(share * len(train)), seed, spare=1)
    if not len(held):
        raise InputError("There are too few rows to hold any out. Leave out --test.")
    return replace(dataset, train=train.take(np.delete(np.arange(len(train)), held)), test=train.take(held))


def _tested_on(dataset: Dataset, table: Table, drops_other_classes: bool) -> Dataset:
    label = table.column(table.label or dataset.label)
    inputs = (*dataset.inputs, table.path)
    if dataset.is_continuous:
        return replace(dataset, test=_rows(table, label, label.numbers(), list(dataset.features)), inputs=inputs)
    known = label.labels
    y = known.positions_in(Labels(list(dataset.classes), known.codes))
    if not drops_other_classes and (new := (y < 0) & (known.codes >= 0)).any():
        row = int(new.argmax())
        raise InputError(
            f"{label.place(row)} has the class {quoted(label.cells.iloc[row])}, which training never sees."
            " Keep the shared ones with --classes."
        )
    return replace(dataset, test=_rows(table, label, y, list(dataset.features)), inputs=inputs)


def _of_classes(table: Table, label_name: str | None, wanted: Names, feature_names: Names) -> Dataset:
    label = label_of(table, label_name, limits.CLASSES)
    classes = _classes(label, wanted)
    label.note_merged_spellings()
    y = label.labels.positions_in(Labels(list(classes), label.labels.codes))
    features = _features(table, label, y, feature_names)
    train = _rows(table, label, y, list(features))
    present = np.bincount(train.y, minlength=len(classes)) > 0
    if present.sum() < 2:
        raise InputError(
            f"Only one class is left once rows with gaps are dropped from {table.name}. Try other --features."
        )
    if not present.all():
        classes = {name: given for (name, given), kept in zip(classes.items(), present) if kept}
        train = replace(train, y=(np.cumsum(present) - 1)[train.y])
    if len(train.y) >= 20 * len(classes):
        for name, count in zip(classes, np.bincount(train.y)):
            if count == 1:
                note(f"The class {quoted(name)} has a single row. If that is a slip, mend it or use --classes.")
    return Dataset(table, label.name, classes, features, train, None, (table.path,))


def _of_numbers(table: Table, label_name: str | None, feature_names: Names, degree: int) -> Dataset:
    label = numeric_label_of(table, label_name)
    features = _features(table, label, label.numbers(), feature_names, degree)
    train = _rows(table, label, label.values, list(features))
    if train.y.min() == train.y.max():
        raise InputError(f"Column {quoted(label.name)} is {train.y[0]:g} in every row. Choose another with --label.")
    return Dataset(table, label.name, {}, features, train, None, (table.path,))


def _with_built_in_test(dataset: Dataset) -> Dataset:
    held_out = dataset.table.built_in and dataset.table.built_in.held_out
    return _tested_on(dataset, table_of(held_out(), Tabled()), drops_other_classes=True) if held_out else dataset


def dataset_of(table: Table, settings: Modelled, cache: Cache, continuous: bool = False) -> Dataset:
    if not continuous:
        dataset = cache.call(_of_classes, table, settings.label, settings.classes, settings.features)
    elif settings.classes:
        raise InputError("--classes applies to a label of classes, and this one is numbers. Leave it out.")
    else:
        degree = 1 if settings.features else getattr(settings, "degree", None) or 1
        dataset = cache.call(_of_numbers, table, settings.label, settings.features, degree)
    if settings.test is None:
        return cache.call(_with_built_in_test, dataset)
    if isinstance(settings.test, float):
        return cache.call(_split, dataset, settings.test, settings.seed)
    return cache.call(_tested_on, dataset, current_table(settings.test, settings, cache), settings.classes is not None)
