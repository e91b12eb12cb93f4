"""What thresholds are judged by: QWK for grades, and F1, MCC, accuracy or a cost for two classes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, described, listing
from gdviz.grading.kappa import kappa
from gdviz.grading.tally import Counts, Tally, share
from gdviz.options import checks
from gdviz.options.spec import keys_in, name_in, spelled
from gdviz.wording.numbers import fixed


def _f1(tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
    return share(2 * tp, 2 * tp + fp + fn)


def _mcc(tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
    return share(tp * tn - fp * fn, np.sqrt(np.abs((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))))


def _balanced_accuracy(tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
    return (share(tp, tp + fn) + share(tn, tn + fp)) / 2


def _accuracy(tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
    return (tp + tn) / (tp + fp + fn + tn)


def _cohens_kappa(tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
    return share(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))


def _cost(tp: Array, fp: Array, fn: Array, tn: Array, fp_cost: float, fn_cost: float) -> Array:
    return (fp_cost * fp + fn_cost * fn) / (tp + fp + fn + tn)


class _Kind(NamedTuple):
    caption: str
    formula: Callable[..., Array]  # for two classes: of the four counts, and then of its keys
    keys: tuple[str, ...] = ()  # each is 1 unless it is given
    sign: int = 1  # −1 if lower is better


_KINDS = {
    "qwk": _Kind("QWK", _cohens_kappa),
    "f1": _Kind("F1", _f1),
    "mcc": _Kind("MCC", _mcc),
    "balanced-accuracy": _Kind("balanced accuracy", _balanced_accuracy),
    "accuracy": _Kind("accuracy", _accuracy),
    "cost": _Kind("cost", _cost, ("fp", "fn"), sign=-1),
}


@dataclass(frozen=True)
class Metric:
    """One for two classes, of which the last is the positive one."""

    name: str
    costs: tuple[float, ...] = ()
    for_two_classes = True

    @staticmethod
    def of(spec: object) -> "Metric":
        if not isinstance(spec, str):
            raise InputError(f"A metric is one of {', '.join(_KINDS)}, not {described(spec)}.")
        name = name_in("-".join(spec.partition(":")[0].replace("_", " ").split()), _KINDS, "metric")
        given = keys_in(spec, dict.fromkeys(_KINDS[name].keys, checks.between(1e-9, 1e12)))
        return Qwk() if name == "qwk" else Metric(name, tuple(given.get(key, 1.0) for key in _KINDS[name].keys))

    def __str__(self) -> str:
        return spelled(self.name, dict(zip(_KINDS[self.name].keys, self.costs)))

    @property
    def key(self) -> str:
        """Its name in JSON and in attributes."""
        return self.name.replace("-", "_")

    @property
    def caption(self) -> str:
        return _KINDS[self.name].caption

    @property
    def sign(self) -> int:
        """Times this, higher is better."""
        return _KINDS[self.name].sign

    @property
    def decimals(self) -> int:
        """Four, but fewer for large costs and more for small ones."""
        return max(0, 4 - math.trunc(math.log10(max(self.costs, default=1)) - 1e-9))

    def written(self, score: float) -> str:
        return fixed(score, self.decimals)

    def check_fits(self, labels: list[Any]) -> None:
        if self.for_two_classes and len(labels) != 2:
            raise InputError(
                f"The metric {self.name} is for two classes, but the label has {len(labels)}: {listing(labels, 8)}."
                " Use qwk for ordered grades, or make the label yes or no."
            )

    def of_counts(self, counts: Counts) -> Array:
        return _KINDS[self.name].formula(*counts, *self.costs)

    def of_rows(self, true: Array, given: Array, weights: Array | None = None) -> float:
        tn, fp, fn, tp = np.bincount(2 * true + given, weights, 4).astype(float)
        return float(self.of_counts(Counts(tp, fp, fn, tn)))

    def at(self, tally: Tally, cuts: Array) -> float:
        return float(self.of_counts(tally.counts(cuts))[0])

    def best_cuts(self, tally: Tally) -> Array:
        """Every cut is tried. Of several that are equally good, it is the middle one."""
        merits = self.sign * self.of_counts(tally.counts())
        best = np.flatnonzero(merits == merits.max())
        return best[[len(best) // 2]]

    def best_thresholds(self, tally: Tally) -> Array:
        return tally.thresholds(self.best_cuts(tally))


@dataclass(frozen=True)
class Qwk(Metric):
    name: str = "qwk"
    for_two_classes = False

    def of_rows(self, true: Array, given: Array, weights: Array | None = None) -> float:
        return kappa(true, given, weights)

    def at(self, tally: Tally, cuts: Array) -> float:
        return tally.kappa(cuts)

    def best_cuts(self, tally: Tally) -> Array:
        return tally.best_kappa_cuts()


class NamedAfterMetric:
    """A result whose scores also go by the metric's name, as in JSON: `best_f1` is `best_score`."""

    metric: Metric

    def __getattr__(self, name: str) -> Any:
        if (metric := vars(self).get("metric")) and f"_{name}".endswith(f"_{metric.key}"):
            return getattr(self, name.removesuffix(metric.key) + "score")
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
