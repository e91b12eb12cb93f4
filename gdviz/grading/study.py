"""The result of searching for thresholds on one set of predictions. It can be drawn any number of ways."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, plural
from gdviz.grading.baselines import Advice, Baselines
from gdviz.grading.metrics import Metric
from gdviz.grading.searches import Search, Trial
from gdviz.grading.validation import HeldOut
from gdviz.options import limits
from gdviz.options.settings import Graded
from gdviz.reuse import Cache
from gdviz.wording.words import Words


def searches_of(settings: Graded) -> list[Search]:
    usual = ("sweep",) if Metric.of(settings.metric).for_two_classes else ("tpe",)
    specs = usual if settings.search is None else settings.search
    limits.within(len(specs), limits.RUNS, "searches in a scene")
    if not specs:
        raise InputError("Name a search: sweep, tpe, nelder-mead or exact.")
    if settings.thresholds_in > len(specs):
        raise InputError(
            f"--thresholds-in {settings.thresholds_in} names a panel that is not there: each --search has one."
        )
    return [Search.of(spec, settings.trials) for spec in specs]


def is_sweep(searches: list[Search]) -> bool:
    """Whether a sweep is the only search. Its clock is then the threshold itself."""
    return [search.name for search in searches] == ["sweep"]


def check_labels(labels: list[object], settings: Graded) -> None:
    """Refuse the settings that do not fit so many grades."""
    Metric.of(settings.metric).check_fits(labels)
    if len(labels) > 2 and any(search.name == "sweep" for search in searches_of(settings)):
        raise InputError(
            f"A sweep moves one threshold, but {len(labels)} grades need {len(labels) - 1}."
            " Search with tpe, nelder-mead or exact."
        )
    if settings.thresholds is not None and len(settings.thresholds) != len(labels) - 1:
        kinds = "two classes" if len(labels) == 2 else f"{len(labels)} grades"
        raise InputError(
            f"--thresholds needs {plural(len(labels) - 1, 'number')} for {kinds}, not {len(settings.thresholds)}."
        )


class Extras(NamedTuple):
    """What a command found beside the searches, for the report and the summary."""

    files: tuple[Path | None, ...] = ()  # those that it read and wrote, which no picture may replace
    new_scores: Array | None = None  # those that were graded with the advised thresholds
    multiclass_score: float | None = None
    twinless: tuple[int, HeldOut] | None = None  # how many rows have no twin, and their held-out score


@dataclass(frozen=True, eq=False)
class Study:
    baselines: Baselines
    searches: list[Search]
    runs: list[list[Trial]]
    advice: Advice
    own: Trial | None  # thresholds that the user gave, shown after the last trial
    own_panel: int  # the search in whose panel they are shown
    extras: Extras

    @classmethod
    def of(cls, baselines: Baselines, settings: Graded, extras: Extras, cache: Cache) -> "Study":
        check_labels(baselines.predictions.labels, settings)
        own = None if settings.thresholds is None else np.sort(settings.thresholds)
        searches, seed = searches_of(settings), settings.seed
        stops = tuple(at for at in settings.named_moments if not isinstance(at, str)) if is_sweep(searches) else ()
        runs = [cache.call(Search.run, search, baselines.space, settings.trials, seed, stops) for search in searches]
        return cls(
            baselines,
            searches,
            runs,
            baselines.advice(seed),
            None if own is None else baselines.by_hand(own),
            settings.thresholds_in - 1,
            extras,
        )

    @property
    def metric(self) -> Metric:
        return self.baselines.metric

    @property
    def is_sweep(self) -> bool:
        return is_sweep(self.searches)

    @property
    def end(self) -> int:
        return max(map(len, self.runs))

    @property
    def winner(self) -> Trial:
        """The last trial of the search that did best."""
        return max((run[-1] for run in self.runs), key=lambda last: self.metric.sign * last.best_score)

    def trial(self, search: int, number: int) -> Trial:
        """A search's trial of that number, or its last if it has stopped. Trial 0 is the baseline."""
        run = self.runs[search]
        return run[min(number, len(run)) - 1] if number else self.baselines.by_hand(self.baselines.space.baseline)

    def names(self, say: Words) -> list[str]:
        captions = {"tpe": "TPE", "nelder-mead": "Nelder–Mead", "exact": say("Exact solver"), "sweep": say("Sweep")}
        return [say("Chained TPE") if s.keys.get("ranges") == "chained" else captions[s.name] for s in self.searches]

    def optimum_phrase(self, say: Words) -> str:
        best, held = self.metric.written(self.baselines.best.score), self.advice.held_out.written(self.metric.decimals)
        return say("optimum {score}, held out {held}", score=best, held=held)
