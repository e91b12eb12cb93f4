"""Knowing for sure that part of a figure has not changed, by looking at everything that it holds."""

import types
import weakref
from collections.abc import Container, Iterable
from enum import Enum
from functools import partial
from itertools import chain, compress, count
from operator import is_not
from typing import Any

import numpy as np

from gdviz.scene.internals import BOOKKEEPING

_SCALARS = (type(None), bool, int, float, complex, str, bytes, range, slice, np.generic, np.dtype, Enum)
_LIBRARIES = ("matplotlib", "mpl_toolkits", "numpy", "cycler", "contourpy", "dateutil")
# Of the standard library, these hold nothing that can change, or nothing that is drawn.
_INERT_MODULES = ("datetime", "re", "pathlib", "operator", "_operator", "math", "itertools", "_thread", "zoneinfo")
_INERT = (weakref.ref, weakref.WeakKeyDictionary, weakref.WeakSet, type, np.ufunc, types.ModuleType)


def _package(thing: Any) -> str:
    return (getattr(thing, "__module__", None) or "").partition(".")[0]


def _is_equal(one: Any, other: Any) -> bool:
    """For plain values. Anything else that has been replaced counts as changed."""
    if type(one) is not type(other):
        return False
    if type(one) in (tuple, list):
        return len(one) == len(other) and all(a is b or _is_equal(a, b) for a, b in zip(one, other))
    if type(one) is np.ndarray:
        return one.dtype == other.dtype and not one.dtype.hasobject and np.array_equal(one, other)
    return isinstance(one, _SCALARS) and bool(one == other)


class State:
    """All that can be reached from an object, short of some others, as it is now.

    It notices an array that is changed in place. It cannot see into the user's own classes and functions, whose answers
    may depend on anything, so whatever holds one is never `certain`.
    """

    def __init__(self, root: object, others: Container[int], known: Container[int] = ()) -> None:
        """Objects whose ids are in `others` are only listed in `reached`, and those in `known` are passed over."""
        self.certain, self.seen = True, {id(root): root}
        self.reached: set[int] = set()
        self._dicts: list[dict[Any, Any]] = []
        self._lists: list[Any] = []
        self._arrays: list[np.ndarray] = []
        waiting = [root]
        while waiting:
            for part in self._parts(waiting.pop()):
                if isinstance(part, _SCALARS) or (key := id(part)) in self.seen or key in known:
                    continue
                if key in others:
                    self.reached.add(key)
                else:
                    self.seen[key] = part
                    waiting.append(part)
        self._keys = [key for one in self._dicts for key in one]
        self._sizes, self._values, self._bytes = self._sizes_now(), list(self._values_now()), self._bytes_now()

    def _parts(self, thing: Any) -> Iterable[Any]:
        """What it holds. Whatever can be changed in place is kept, to be looked at again."""
        if isinstance(thing, tuple | frozenset):
            return thing
        if isinstance(thing, list | set):
            self._lists.append(thing)
            return thing
        if isinstance(thing, dict):
            self._dicts.append(thing)
            return [value for key, value in dict.items(thing) if key not in BOOKKEEPING]
        if isinstance(thing, np.ndarray):
            self._arrays.append(np.asarray(thing))
            masked = [vars(thing)] if isinstance(thing, np.ma.MaskedArray) else []
            return [*masked, *(thing.flat if thing.dtype == object else ())]
        if isinstance(thing, types.MethodType):
            return thing.__self__, thing.__func__
        if isinstance(thing, partial):
            return thing.func, thing.args, thing.keywords
        if isinstance(thing, types.BuiltinMethodType):
            return [thing.__self__]
        if type(thing) is object or isinstance(thing, _INERT) or _package(type(thing)) in _INERT_MODULES:
            return ()
        is_function = isinstance(thing, types.FunctionType)
        if _package(thing if is_function else type(thing)) not in _LIBRARIES:
            self.certain = False
            return ()
        if is_function:
            return [cell.cell_contents for cell in thing.__closure__ or ()]
        slots = [getattr(thing, name, None) for name in getattr(thing, "__slots__", ()) if name[:2] != "__"]
        return [*slots, getattr(thing, "__dict__", None)]

    def _sizes_now(self) -> list[int]:
        return list(map(len, chain(self._dicts, self._lists)))

    def _values_now(self) -> Iterable[Any]:
        return chain(chain.from_iterable(map(dict.values, self._dicts)), chain.from_iterable(self._lists))

    def _bytes_now(self) -> list[bytes]:
        return list(map(np.ndarray.tobytes, self._arrays))

    def is_unchanged(self) -> bool:
        if not self.certain or self._sizes_now() != self._sizes or self._bytes_now() != self._bytes:
            return False
        values = list(self._values_now())
        return all(
            (at < len(self._keys) and self._keys[at] in BOOKKEEPING) or _is_equal(values[at], self._values[at])
            for at in compress(count(), map(is_not, values, self._values))
        )
