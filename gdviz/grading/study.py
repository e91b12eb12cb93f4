"""The result of searching for thresholds on one set of predictions. It can be drawn any number of ways."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, Sheet
from gdviz.errors import InputError, plural
from gdviz.grading.baselines import Advice, Baselines
from gdviz.grading.searches import Search, Trial
from gdviz.options import limits
from gdviz.options.settings import Searching
from gdviz.options.spec import spelled
from gdviz.reuse import Cache
from gdviz.wording.numbers import fixed
from gdviz.wording.tables import shown, table
from gdviz.wording.words import Words


def searches_of(settings: Searching) -> list[Search]:
    limits.within(len(settings.search), limits.RUNS, "searches in a scene")
    if not settings.search:
        raise InputError("Name a search: tpe, nelder-mead or exact.")
    if settings.thresholds_in > len(settings.search):
        raise InputError(
            f"--thresholds-in {settings.thresholds_in} names a panel that is not there: each --search has one."
        )
    return [Search.of(spec, settings.trials) for spec in settings.search]


class Extras(NamedTuple):
    """What a command found beside the searches, for the report and the summary."""

    files: tuple[Path | None, ...] = ()  # those that it read and wrote, which no picture may replace
    new_scores: Array | None = None  # those that were graded with the advised thresholds
    multiclass_qwk: float | None = None
    twinless: tuple[int, float] | None = None  # how many rows have no twin, and their held-out QWK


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
    def of(cls, baselines: Baselines, settings: Searching, extras: Extras, cache: Cache) -> "Study":
        own = None if settings.thresholds is None else np.sort(settings.thresholds)
        if own is not None and len(own) != baselines.grades - 1:
            raise InputError(
                f"--thresholds needs {baselines.grades - 1} numbers for {baselines.grades} grades, not {len(own)}."
            )
        searches, seed = searches_of(settings), settings.seed
        runs = [cache.call(Search.run, search, baselines.space, settings.trials, seed) for search in searches]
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
    def end(self) -> int:
        return max(map(len, self.runs))

    def trial(self, search: int, number: int) -> Trial:
        """A search's trial of that number, or its last if it has stopped. Trial 0 is the baseline."""
        run = self.runs[search]
        return run[min(number, len(run)) - 1] if number else self.baselines.by_hand(self.baselines.space.baseline)

    def names(self, say: Words) -> list[str]:
        captions = {"tpe": "TPE", "nelder-mead": "Nelder–Mead", "exact": say("Exact solver")}
        return [say("Chained TPE") if s.keys.get("ranges") == "chained" else captions[s.name] for s in self.searches]

    def optimum_phrase(self, say: Words) -> str:
        best, held_out = self.baselines.best.qwk, self.advice.held_out_qwk
        return say("optimum {qwk}, held out {held}", qwk=fixed(best, 4), held=fixed(held_out, 4))

    def summary(self) -> dict[str, object]:
        baselines, best, advice = self.baselines, self.baselines.best, self.advice
        runs = [
            {
                "search": search.name,
                **search.keys,
                "trials": len(run),
                "qwk": run[-1].best_qwk,
                "thresholds": run[-1].best_thresholds,
            }
            for search, run in zip(self.searches, self.runs)
        ]
        summary = {
            "rows": len(baselines.predictions.y),
            "labels": baselines.predictions.labels,
            "rounding_qwk": baselines.baseline_qwk if baselines.rounds else None,
            "baseline_qwk": baselines.baseline_qwk,
            "runs": runs,
            "best": {"qwk": best.qwk, "thresholds": best.thresholds, "held_out_qwk": advice.held_out_qwk},
            "keep_rounding": baselines.rounds and advice.keeps_baseline,
            "advised_thresholds": advice.thresholds,
        }
        if self.own is not None:
            summary["own"] = {"qwk": self.own.qwk, "thresholds": self.own.thresholds}
        if self.extras.multiclass_qwk is not None:
            summary["multiclass_qwk"] = self.extras.multiclass_qwk
        if self.extras.twinless:
            summary["no_twin"] = {"rows": self.extras.twinless[0], "held_out_qwk": self.extras.twinless[1]}
        return summary

    def _scores(self) -> list[tuple[str, float]]:
        """The lines of the report's table."""
        baselines, say = self.baselines, Words("en")
        scores = [] if self.extras.multiclass_qwk is None else [("multiclass", self.extras.multiclass_qwk)]
        model = "regression, " if scores else ""
        scores.append((model + baselines.baseline_name(say), baselines.baseline_qwk))
        for name, search, run in zip(self.names(say), self.searches, self.runs):
            if search.name != "exact":
                scores.append((f"{model}{name}, {plural(len(run), 'trial')}", run[-1].best_qwk))
        if self.own is not None:
            scores.append(("your thresholds", self.own.qwk))
        scores.append((f"{model}exact optimum", baselines.best.qwk))
        scores.append(("  the same on held-out rows", self.advice.held_out_qwk))
        if self.extras.twinless:
            scores.append((f"  on the {self.extras.twinless[0]:,} of them with no twin", self.extras.twinless[1]))
        return scores

    def report(self) -> str:
        baselines, labels = self.baselines, self.baselines.predictions.labels
        lead = "Best thresholds"
        if self.advice.keeps_baseline:
            keep = "keep rounding" if baselines.rounds else "keep the share-matching thresholds"
            lead = f"On held-out rows the optimum does not beat the baseline, so {keep}.\nThresholds to use"
        lines = [
            f"{len(baselines.predictions.y):,} rows; {len(labels)} grades, from {labels[0]} to {labels[-1]}",
            table([["", "QWK"], *([name, shown(score, ".6f")] for name, score in self._scores())]),
            f"{lead}: {baselines.written(self.advice.thresholds, self.extras.new_scores)}",
        ]
        return "\n\n".join(lines)

    def sheet(self) -> Sheet:
        header = ["search", "trial", "qwk", "best_qwk", *(f"threshold_{i}" for i in range(1, self.baselines.grades))]
        names = [spelled(search.name, search.keys) for search in self.searches]
        return header, (
            (name, t.trial, t.qwk, t.best_qwk, *t.thresholds.tolist())
            for name, run in zip(names, self.runs)
            for t in run
        )
