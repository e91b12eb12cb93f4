"""Searches for thresholds on one set of predictions, with the figures to hold them against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gdviz.api.command import Memo
from gdviz.arrays import Array
from gdviz.errors import InputError, plural
from gdviz.export.job import Sheet
from gdviz.grading.baseline import Advice, Standards
from gdviz.grading.searches import Search, Trial
from gdviz.options import limits
from gdviz.options.settings import Graded
from gdviz.options.spec import spelled
from gdviz.scene import pacing
from gdviz.solver.report import shown, table
from gdviz.wording.numbers import fixed
from gdviz.wording.words import Words


def searches_of(settings: Graded) -> list[Search]:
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

    new_scores: Array | None = None  # those that were graded with the advised thresholds
    multiclass_qwk: float | None = None
    twinless: tuple[int, float] | None = None  # how many rows have no twin, and their held-out QWK


@dataclass(frozen=True, eq=False)
class Contest:
    standards: Standards
    searches: list[Search]
    runs: list[list[Trial]]
    advice: Advice
    own: Array | None  # thresholds that the user gave, shown after the last trial
    own_panel: int  # the search in whose panel they are shown
    most_frames: int

    @classmethod
    def of(cls, standards: Standards, settings: Graded, memo: Memo) -> "Contest":
        own = None if settings.thresholds is None else np.sort(settings.thresholds)
        if own is not None and len(own) != standards.grades - 1:
            raise InputError(
                f"--thresholds needs {standards.grades - 1} numbers for {standards.grades} grades, not {len(own)}."
            )
        searches, trials, seed = searches_of(settings), settings.trials, settings.seed

        def run(search: Search) -> list[Trial]:
            return memo(
                lambda: list(search.run(standards.ground, trials, seed)),
                "search",
                standards,
                repr(search),
                trials,
                seed,
            )

        runs = list(map(run, searches))
        return cls(standards, searches, runs, standards.advice(seed), own, settings.thresholds_in - 1, settings.frames)

    @property
    def end(self) -> int:
        return max(map(len, self.runs))

    def _at(self, trial: int) -> list[Trial]:
        return [run[min(trial, len(run)) - 1] for run in self.runs]

    def by_hand(self, thresholds: Array) -> Trial:
        """Thresholds of the user's own, as a trial numbered 0."""
        score = self.standards.ground.qwk(thresholds)
        return Trial(0, thresholds, score, 0, thresholds, score)

    @cached_property
    def shown(self) -> list[int]:
        """The trial that each picture shows. Trial 0 is the baseline, before a lone exact solver jumps from it."""
        if self.end == 1:
            return [0, 1]
        count = self.most_frames if self.own is None else max(2, self.most_frames - 1)
        chosen = pacing.choose(
            np.arange(self.end), lambda i: np.array([t.best_qwk for t in self._at(i + 1)]) ** 4, count
        )
        return (chosen + 1).tolist()

    @cached_property
    def searched(self) -> list[list[Trial]]:
        """For each picture, each search's trial."""
        start = [self.by_hand(self.standards.ground.baseline)] * len(self.runs)
        return [self._at(trial) if trial else start for trial in self.clock]

    def shows_own(self, k: int, which: int) -> bool:
        """Whether picture k has the user's thresholds in the panel of this search."""
        return k == len(self.shown) and which == self.own_panel

    @cached_property
    def frames(self) -> list[list[Trial]]:
        """For each picture, what each panel shows: its search's trial, or at the end the user's thresholds."""
        frames = [list(trials) for trials in self.searched]
        if self.own is not None:
            frames[-1][self.own_panel] = self.by_hand(self.own)
        return frames

    @property
    def clock(self) -> list[int]:
        """The trial number over each picture; the user's own thresholds stand at the last."""
        return self.shown if self.own is None else [*self.shown, self.shown[-1]]

    def heads(self, which: int) -> Array:
        """The index of a search's latest trial in each picture."""
        return np.clip(self.clock, 1, len(self.runs[which])) - 1

    def names(self, say: Words) -> list[str]:
        captions = {"tpe": "TPE", "nelder-mead": "Nelder–Mead", "exact": say("Exact solver")}
        return [say("Chained TPE") if s.keys.get("ranges") == "chained" else captions[s.name] for s in self.searches]

    def optimum_phrase(self, say: Words) -> str:
        best, held_out = self.standards.best.qwk, self.advice.held_out_qwk
        return say("optimum {qwk}, held out {held}", qwk=fixed(best, 4), held=fixed(held_out, 4))

    def summary(self, extras: Extras) -> dict[str, Any]:
        standards, best, advice = self.standards, self.standards.best, self.advice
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
            "rows": len(standards.predictions.y),
            "labels": standards.predictions.labels,
            "rounding_qwk": standards.baseline_qwk if standards.rounds else None,
            "baseline_qwk": standards.baseline_qwk,
            "runs": runs,
            "best": {"qwk": best.qwk, "thresholds": best.thresholds, "held_out_qwk": advice.held_out_qwk},
            "keep_rounding": standards.rounds and advice.keeps_baseline,
            "advised_thresholds": advice.thresholds,
        }
        if self.own is not None:
            summary["own"] = {"qwk": self.by_hand(self.own).qwk, "thresholds": self.own}
        if extras.multiclass_qwk is not None:
            summary["multiclass_qwk"] = extras.multiclass_qwk
        if extras.twinless:
            summary["no_twin"] = {"rows": extras.twinless[0], "held_out_qwk": extras.twinless[1]}
        return summary

    def _scores(self, extras: Extras) -> list[tuple[str, float]]:
        """The lines of the report's table."""
        standards, say = self.standards, Words("en")
        scores = [] if extras.multiclass_qwk is None else [("multiclass", extras.multiclass_qwk)]
        model = "regression, " if scores else ""
        scores.append((model + standards.baseline_name(say), standards.baseline_qwk))
        for name, search, run in zip(self.names(say), self.searches, self.runs):
            if search.name != "exact":
                scores.append((f"{model}{name}, {plural(len(run), 'trial')}", run[-1].best_qwk))
        if self.own is not None:
            scores.append(("your thresholds", self.by_hand(self.own).qwk))
        scores.append((f"{model}exact optimum", standards.best.qwk))
        scores.append(("  the same on held-out rows", self.advice.held_out_qwk))
        if extras.twinless:
            scores.append((f"  on the {extras.twinless[0]:,} of them with no twin", extras.twinless[1]))
        return scores

    def report(self, extras: Extras) -> str:
        standards, labels = self.standards, self.standards.predictions.labels
        lead = "Best thresholds"
        if self.advice.keeps_baseline:
            keep = "keep rounding" if standards.rounds else "keep the share-matching thresholds"
            lead = f"On held-out rows the optimum does not beat the baseline, so {keep}.\nThresholds to use"
        lines = [
            f"{len(standards.predictions.y):,} rows; {len(labels)} grades, from {labels[0]} to {labels[-1]}",
            table([["", "QWK"], *([name, shown(score, ".6f")] for name, score in self._scores(extras))]),
            f"{lead}: {standards.written(self.advice.thresholds, extras.new_scores)}",
        ]
        return "\n\n".join(lines)

    def sheet(self) -> Sheet:
        header = ["search", "trial", "qwk", "best_qwk", *(f"threshold_{i}" for i in range(1, self.standards.grades))]
        names = [spelled(*search) for search in self.searches]
        return header, (
            (name, t.trial, t.qwk, t.best_qwk, *t.thresholds.tolist())
            for name, run in zip(names, self.runs)
            for t in run
        )
