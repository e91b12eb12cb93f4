"""Reading whole loops, once, into an Experiment."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from numbers import Real
from typing import Any

from gdviz.data.models import feature_names, is_regressor
from gdviz.data.table import Table, table_of
from gdviz.errors import InputError, described, quoted
from gdviz.modules import is_torch_module
from gdviz.options import limits
from gdviz.options.settings import Modelled, ReplaySettings
from gdviz.report import note
from gdviz.reuse import Cache
from gdviz.solver.experiment import DataExperiment
from gdviz.solver.problem import dataset_for
from gdviz.solver.replay.items import Reader
from gdviz.solver.replay.recording import Recording
from gdviz.wording.numbers import brief

_NOTHING = object()


def table_for_loops(data: object, settings: Modelled) -> Table:
    if isinstance(settings.test, float):
        raise InputError(
            "test= cannot be a fraction here: your loop cannot know the split, so it has trained on those rows too."
            " Split the data yourself, and pass the held-out rows as test=."
        )
    return table_of(data, settings)


def reader_for(table: Table, first: object, settings: Modelled) -> Reader:
    """By default on the features that the first item names, or else on every column of numbers."""
    features = settings.features or feature_names(first, table) or ("all",)
    continuous = True if is_regressor(first) and not settings.loss else None  # even if the label has few values
    return Reader(dataset_for(table, replace(settings, features=features), Cache(), continuous), settings)


def _items(loop: object, name: str) -> Iterator[object]:
    if not isinstance(loop, Iterable) or isinstance(loop, str) or is_torch_module(loop):
        raise InputError(f"{name} must be a list or a generator with an item for each step, not {described(loop)}.")
    if isinstance(loop, Sequence) and len(loop) > 2 and all(item is loop[0] for item in loop):
        note(f"Every item of {name} is one object, so all show its last state. Yield it from the loop, or use watch.")
    items = iter(loop)
    if (first := next(items, _NOTHING)) is _NOTHING:
        raise InputError(f"{name} is empty. Yield (w, b), or the model, after each step of training.")
    return chain([first], items)


def _is_number(value: object) -> bool:
    return isinstance(value, Real)


def _step_numbers(readings: Sequence[Any]) -> list[int] | None:
    """The readings, if they are whole numbers that rise."""
    numbers = [int(one) for one in map(float, filter(_is_number, readings)) if one >= 0 and one.is_integer()]
    return numbers if len(numbers) == len(readings) and all(a < b for a, b in pairwise(numbers)) else None


def _record(recording: Recording, items: Iterator[object], steps: Sequence[int] | None) -> None:
    for item in items:
        if steps is not None and recording.count == len(steps):
            raise InputError(f"There are more steps than the {len(steps):,} readings. Give one for each.")
        recording.add(item, None if steps is None else steps[recording.count])


def replayed(data: object, steps: object, settings: ReplaySettings) -> DataExperiment:
    """`steps` is one loop, or a mapping from names to loops. The longest has an item for each of the readings."""
    table, readings = table_for_loops(data, settings), settings.readings
    loops = {str(name): loop for name, loop in steps.items()} if isinstance(steps, Mapping) else {"replay": steps}
    if not loops:
        raise InputError('steps is empty. Give each loop under its name, as in {"Adam": loop}.')
    limits.within(len(loops), limits.RUNS, "loops in a scene")
    numbers, reader, runs, longest = _step_numbers(readings or ()), None, [], 0
    for name, loop in loops.items():
        items = _items(loop, f"The loop {quoted(name)}" if isinstance(steps, Mapping) else "steps")
        first = next(items)
        reader = reader or reader_for(table, first, settings)
        recording = Recording(reader, settings.frames)
        _record(recording, chain([first], items), None if readings is None else numbers or range(len(readings)))
        runs.append(recording.finished())
        runs[-1].name, longest = name, max(longest, recording.count)
    if readings is not None and longest < len(readings):
        raise InputError(f"There are {len(readings):,} readings for {longest:,} steps. Give one for each.")
    if len({type(run.loss) for run in runs}) > 1:
        raise InputError("A model that gives only classes has no loss to compare with the others'. Replay it alone.")
    texts = [brief(one, 6) if isinstance(one, float) else str(one) for one in readings or ()]
    return DataExperiment(runs=runs, readings=() if numbers else tuple(texts))
