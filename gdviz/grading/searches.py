"""Searches for thresholds, each giving one frame a trial."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.errors import InputError
from gdviz.grading.metrics import Metric, NamedAfterMetric
from gdviz.grading.scale import ScoreRange
from gdviz.grading.tally import Counts, Tally
from gdviz.options import checks, limits
from gdviz.options.spec import keys_in, name_in
from gdviz.report import progress


@dataclass(frozen=True, eq=False)
class Trial(NamedAfterMetric):
    trial: int  # from 1
    thresholds: Array
    score: float
    best_trial: int
    best_thresholds: Array
    best_score: float
    metric: Metric = field(repr=False)


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """What a search is given."""

    tally: Tally
    metric: Metric
    baseline: Array
    optimum: Array
    share_matching: Array
    span: Range  # of the grades where scores are on their scale, and else of the scores
    bulk: Range  # the lowest and the highest score that is not wild
    shown: ScoreRange

    def score(self, thresholds: Array) -> float:
        return self.metric.at(self.tally, self.tally.cuts(thresholds))

    def counts(self, thresholds: Array) -> Counts:
        """For two classes, at each of several thresholds."""
        return self.tally.counts(self.tally.cuts(thresholds))


Tried = Iterator[tuple[Array, float]]


def _tpe(space: SearchSpace, trials: int, seed: int, ranges: str = "shares") -> Tried:
    import optuna

    count = len(space.baseline)
    anchors = [space.bulk[0], *space.share_matching.clip(*space.bulk).tolist(), space.bulk[1]]
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        study = optuna.create_study(
            direction="maximize" if space.metric.sign > 0 else "minimize", sampler=optuna.samplers.TPESampler(seed=seed)
        )
        for _ in progress(range(trials), "TPE", trials, "trials"):
            trial = study.ask()
            drawn = [space.span[0]]
            for i in range(count):
                low, high = (drawn[-1], space.span[1]) if ranges == "chained" else (anchors[i], anchors[i + 2])
                # A range a few floats wide gives the sampler kernels of no width.
                drawn.append(trial.suggest_float(f"t{i}", low, high) if high - low > 1e-9 * abs(high) else low)
            thresholds = np.sort(drawn[1:])
            study.tell(trial, score := space.score(thresholds))
            yield thresholds, score
    finally:
        optuna.logging.set_verbosity(verbosity)


def _nelder_mead(space: SearchSpace, trials: int, seed: int) -> Tried:
    from scipy.optimize import minimize

    tried = []

    def cost(point: Array) -> float:
        thresholds = np.sort(point)
        tried.append((thresholds, space.score(thresholds)))
        return -space.metric.sign * tried[-1][1]

    minimize(cost, space.baseline, method="Nelder-Mead", options={"maxfev": trials})
    return iter(tried[:trials])


def _exact(space: SearchSpace, trials: int, seed: int) -> Tried:
    yield space.optimum, space.score(space.optimum)


def _sweep(space: SearchSpace, trials: int, seed: int, stops: Sequence[float] = ()) -> Tried:
    """One threshold passes over all the scores. Its trials are round values, the best of all, and `stops`."""
    steps = space.shown.steps(trials)
    steps = steps[1:trials] if len(steps) >= trials else steps  # one trial is left for the optimum
    stops = [stop for stop in stops if space.shown.low <= stop <= space.shown.high]
    for threshold in np.union1d(steps, [*space.optimum, *stops])[:, None]:
        yield threshold, space.score(threshold)


_SEARCHES: dict[str, Callable[..., Tried]] = {
    "tpe": _tpe,
    "nelder-mead": _nelder_mead,
    "exact": _exact,
    "sweep": _sweep,
}


@dataclass(frozen=True)
class Search:
    name: str
    keys: dict[str, str] = field(hash=False)

    @classmethod
    def of(cls, spec: object, trials: int) -> "Search":
        if not isinstance(spec, str):
            raise InputError(f"A search is one of {', '.join(_SEARCHES)}, not a {type(spec).__name__}.")
        name = name_in(spec.replace("_", "-").replace("–", "-"), _SEARCHES, "search")
        if name == "tpe":
            limits.within(trials, limits.TPE_TRIALS, "TPE trials", "Their cost grows faster than their number.")
        return cls(name, keys_in(spec, {"ranges": checks.one_of("shares", "chained")} if name == "tpe" else {}))

    def run(self, space: SearchSpace, trials: int, seed: int, stops: tuple[float, ...] = ()) -> list[Trial]:
        """`stops` are thresholds that a sweep must show."""
        keys = {"stops": stops} if stops else self.keys
        sign, run = space.metric.sign, []
        best = (0, space.baseline, -sign * np.inf)
        for number, (thresholds, score) in enumerate(_SEARCHES[self.name](space, trials, seed, **keys), 1):
            # A sweep knows the optimum when it gets there, even if an earlier threshold tied with it.
            if sign * score > sign * best[2] or (self.name == "sweep" and thresholds[0] == space.optimum[0]):
                best = (number, thresholds, score)
            run.append(Trial(number, thresholds, score, *best, space.metric))
        return run
