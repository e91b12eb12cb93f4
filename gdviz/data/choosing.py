"""The label and the features, when the user names none."""

from itertools import combinations

import numpy as np

from gdviz.arrays import Array
from gdviz.data.columns import Column
from gdviz.data.table import Table
from gdviz.errors import InputError, listing, quoted
from gdviz.options import limits
from gdviz.report import note

_USUAL_LABELS = {"label", "target", "class", "y", "species", "survived", "outcome", "クラス", "品種", "種類"}
_JUDGED_ROWS = 2_000
_SHORTLIST = 24  # of more columns than this, only the best single ones are tried in pairs


def is_continuous(column: Column) -> bool:
    """Measurements, where classes or grades would be a few values that repeat."""
    if not column.is_numeric:
        return False
    values = column.values[:_JUDGED_ROWS]
    values = values[np.isfinite(values)]
    distinct = len(np.unique(values))
    return bool((values % 0.5).any()) and (distinct > limits.CLASSES or distinct > max(2, len(values) / 2))


def fault_as_label(column: Column, most: int, plural: str) -> str | None:
    """Why a column cannot hold the classes or grades, if it cannot."""
    subject = f"Column {quoted(column.name)} of {column.table}"
    to_fit = " `regression` fits numbers." if plural == "classes" and column.is_numeric else ""
    if is_continuous(column):
        return f"{subject} is continuous, but a label needs 2 to {most} {plural} that repeat.{to_fit}"
    if column.has_more_values_than(most):
        count = column.cells.nunique()
        return f"{subject} has {count:,} values, too many {plural} (the limit is {most}); is it continuous?{to_fit}"
    if len(names := column.labels.names) < 2:
        one = "one class" if plural == "classes" else "one grade"
        return f"{subject} has only {one}, {quoted(names[0])}; it takes two." if names else f"{subject} is empty."
    return None


def label_candidates(table: Table, most: int) -> list[Column]:
    return [
        column
        for column in table.columns.values()
        if not column.is_fold
        and not column.has_more_values_than(most)
        and not fault_as_label(column, most, "classes")
        and len(column.labels.names) < max(3, table.rows)
        and (column.labels.codes >= 0).mean() > 0.5
    ]


def rival_labels(table: Table, label: Column, most: int = limits.CLASSES) -> list[Column]:
    """The other columns that could plausibly be the label, those with the fewest values first.

    A label that the data brings with it, or that has a usual name such as `target`, has no rivals.
    """
    if table.label or table.built_in or label.name.casefold() in _USUAL_LABELS:
        return []
    rivals = [column for column in label_candidates(table, most) if column is not label and not column.is_id]
    repeating = [column for column in rivals if len(column.labels.names) <= table.rows / 2]
    return sorted(repeating, key=lambda column: len(column.labels.names))


def label_of(table: Table, name: str | None, most: int, plural: str = "classes") -> Column:
    """The label column: the one named, or else the one that the table suggests."""
    if name := name or table.label or (table.built_in.label if table.built_in else None):
        return table.column(name)
    candidates = label_candidates(table, most)
    columns = list(table.columns.values())
    last = next((column for column in reversed(columns) if not column.is_fold), columns[-1])
    usual = [column for column in table.columns.values() if column.name.casefold() in _USUAL_LABELS]
    named = [column for column in usual if column in candidates]
    constant = [c for c in usual if not named and not c.has_more_values_than(1) and c.labels.names]
    for choice in (named, [last] if last in candidates else [], constant, candidates):
        if len(choice) == 1:
            if choice is not constant:
                rivals = listing((column.name for column in rival_labels(table, choice[0], most)), most=4)
                such_as = f", such as {rivals}" if rivals else ""
                note(f"The label is column {quoted(choice[0].name)}; --label chooses another{such_as}.")
            return choice[0]
    fault = fault_as_label((usual or [last])[-1], most, plural)
    names = listing(column.name for column in candidates)
    way_out = f"Choose the label with --label: it could be {names}." if names else "No other column can be the label."
    if fault and (usual or not candidates):
        raise InputError(f"{fault} {way_out}")
    if not candidates:
        raise InputError(f"No column of {table.name} repeats its values as {plural} do. Name the label with --label.")
    aside = f" Not the last one: {fault}" if fault else ""
    raise InputError(f"Several columns of {table.name} could be the label. {way_out}{aside}")


def stratified(y: Array, count: int, seed: int = 0, spare: int = 0) -> Array:
    """About `count` rows, in order, that keep each class's share: at least one of each, if it can `spare` some."""
    random = np.random.RandomState(seed)
    chosen = []
    sizes = np.bincount(y)
    quotas = np.diff(np.round(np.cumsum(sizes) * count / len(y)), prepend=0).astype(int)
    for code, (size, quota) in enumerate(zip(sizes, quotas)):
        chosen.append(random.permutation(np.flatnonzero(y == code))[: max(0, min(max(1, quota), size - spare))])
    return np.sort(np.concatenate(chosen))


def _discriminant_loss(X: Array, y: Array) -> float:
    """The log-loss of a linear discriminant fitted to these rows."""
    whole = np.isfinite(X).all(axis=1)
    present, y = np.unique(y[whole], return_inverse=True)
    if len(present) < 2:
        return np.inf
    X = X[whole] / (np.abs(X[whole]).max(axis=0) + 1e-300)
    X = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-300)
    counts = np.bincount(y)
    means = np.array([np.bincount(y, column) for column in X.T]).T / counts[:, None]
    within = X - means[y]
    weights = np.linalg.solve(within.T @ within / len(y) + 1e-6 * np.eye(X.shape[1]), means.T).T
    scores = weights @ X.T + (np.log(counts) - (weights * means).sum(axis=1) / 2)[:, None]
    scores -= scores.max(axis=0)
    return float((np.log(np.exp(scores).sum(axis=0)) - scores[y, np.arange(len(y))]).mean())


def _varies(column: Column, rows: Array) -> bool:
    for part in (rows[:_JUDGED_ROWS], rows):  # the first rows nearly always settle it
        values = column.values[part]
        values = values[np.isfinite(values)]
        if len(values) and values.min() < values.max():
            return True
    return False


def usable_features(table: Table, label: Column, rows: Array) -> list[Column]:
    """The columns of numbers that vary over `rows` and are no id."""
    numeric = [c for c in table.columns.values() if c is not label and c.is_numeric and not c.is_fold]
    # Alone and under a name of their own, 1, 2, 3, … are ages, hours of study or the like.
    ids = [c for c in numeric if not table.label and c.is_id and (len(numeric) > 1 or c.may_be_named_as_id)]
    if named := [column.name for column in ids if not column.unnamed]:
        note(f"Not learning from {listing(named)}: an id or a row number, it seems. --features can name it.")
    usable = [column for column in numeric if column not in ids and _varies(column, rows)]
    if not usable:
        raise InputError(
            f"{table.name} has no column of numbers to learn from, other than ids, row numbers and constants."
            " Name one with --features."
        )
    return usable


def best_pair(columns: list[Column], rows: Array, y: Array) -> list[Column]:
    """The two columns that together separate the classes best, in file order."""
    sample = stratified(y, _JUDGED_ROWS)
    values, y = {column: column.values[rows[sample]] for column in columns}, y[sample]

    def handicap(column: Column) -> tuple[bool, bool]:
        finite = values[column][np.isfinite(values[column])]
        return len(np.unique(finite)) <= min(10, len(y) / 4), len(finite) < 0.9 * len(y)  # few values; many gaps

    def loss(chosen: tuple[Column, ...]) -> float:
        return round(_discriminant_loss(np.column_stack([values[column] for column in chosen]), y), 10)

    if len(columns) <= 2:
        return columns
    handicaps = {column: handicap(column) for column in columns}
    if len(columns) > _SHORTLIST:
        columns = sorted(columns, key=lambda column: (handicaps[column], loss((column,))))[:_SHORTLIST]
    least = sorted(handicaps[column] for column in columns)[:2]
    pairs = [pair for pair in combinations(columns, 2) if sorted(map(handicaps.__getitem__, pair)) == least]
    return sorted(min(pairs, key=loss), key=lambda column: column.position)
