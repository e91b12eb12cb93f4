"""Searches for thresholds, each giving one frame a trial."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.grading.exact import Tally
from gdviz.options import checks, limits
from gdviz.options.spec import keys_in, name_in
from gdviz.report import progress


class Trial(NamedTuple):
    trial: int  # from 1
    thresholds: Array
    qwk: float
    best_trial: int
    best_thresholds: Array
    best_qwk: float


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """What a search is given."""

    tally: Tally
    baseline: Array
    share_matching: Array
    span: tuple[float, float]  # of the grades where scores are on their scale, and else of the scores
    bulk: tuple[float, float]  # the lowest and the highest score that is not wild

    def qwk(self, thresholds: Array) -> float:
        return self.tally.kappa(self.tally.cuts(thresholds))


Tried = Iterator[tuple[Array, float]]


def _tpe(space: SearchSpace, trials: int, seed: int, ranges: str = "shares") -> Tried:
    import optuna

    count = len(space.baseline)
    anchors = [space.bulk[0], *space.share_matching.clip(*space.bulk).tolist(), space.bulk[1]]
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
        for _ in progress(range(trials), "TPE", trials, "trials"):
            trial = study.ask()
            drawn = [space.span[0]]
            for i in range(count):
                low, high = (drawn[-1], space.span[1]) if ranges == "chained" else (anchors[i], anchors[i + 2])
                # A range a few floats wide gives the sampler kernels of no width.
                drawn.append(trial.suggest_float(f"t{i}", low, high) if high - low > 1e-9 * abs(high) else low)
            thresholds = np.sort(drawn[1:])
            study.tell(trial, score := space.qwk(thresholds))
            yield thresholds, score
    finally:
        optuna.logging.set_verbosity(verbosity)


def _nelder_mead(space: SearchSpace, trials: int, seed: int) -> Tried:
    from scipy.optimize import minimize

    tried = []

    def cost(point: Array) -> float:
        thresholds = np.sort(point)
        tried.append((thresholds, space.qwk(thresholds)))
        return -tried[-1][1]

    minimize(cost, space.baseline, method="Nelder-Mead", options={"maxfev": trials})
    return iter(tried[:trials])


def _exact(space: SearchSpace, trials: int, seed: int) -> Tried:
    thresholds = space.tally.best_thresholds()
    yield thresholds, space.qwk(thresholds)


_SEARCHES: dict[str, Callable[..., Tried]] = {"tpe": _tpe, "nelder-mead": _nelder_mead, "exact": _exact}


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

    def run(self, space: SearchSpace, trials: int, seed: int) -> list[Trial]:
        best, run = (0, space.baseline, -np.inf), []
        for number, (thresholds, score) in enumerate(_SEARCHES[self.name](space, trials, seed, **self.keys), 1):
            if score > best[2]:
                best = (number, thresholds, score)
            run.append(Trial(number, thresholds, score, *best))
        return run
