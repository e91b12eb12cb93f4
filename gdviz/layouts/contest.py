"""Searches for thresholds on one set of predictions, with the figures to hold them against."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError, plural
from gdviz.export.job import Sheet
from gdviz.grading.searches import Search, Trial
from gdviz.grading.validation import held_out_qwk
from gdviz.layouts.command import Memo
from gdviz.layouts.reports import shown, table
from gdviz.layouts.standards import Standards
from gdviz.options import limits
from gdviz.options.settings import Graded
from gdviz.options.spec import spelled
from gdviz.scene import pacing
from gdviz.scene.numbers import fixed
from gdviz.scene.words import Words


def searches_of(settings: Graded) -> list[Search]:
    limits.within(len(settings.search), limits.RUNS, "searches in a scene")
    if not settings.search:
        raise InputError("Name a search: tpe, nelder-mead or exact.")
    return [Search.of(spec, settings.trials) for spec in settings.search]


@dataclass(frozen=True, eq=False)
class Contest:
    standards: Standards
    searches: list[Search]
    runs: list[list[Trial]]
    held_out: float
    own: Array | None  # thresholds that the user gave, shown after the last trial
    most_frames: int

    @classmethod
    def of(cls, standards: Standards, settings: Graded, memo: Memo) -> "Contest":
        own = None if settings.thresholds is None else np.sort(settings.thresholds)
        if own is not None and len(own) != standards.grades - 1:
            raise InputError(
                f"--thresholds needs {standards.grades - 1} numbers for {standards.grades} grades, not {len(own)}."
            )
        trials, seed, predictions = settings.trials, settings.seed, standards.predictions

        def run(search: Search) -> list[Trial]:
            return memo(
                lambda: list(search.run(standards.ground, trials, seed)),
                "search",
                standards,
                repr(search),
                trials,
                seed,
            )

        searches = searches_of(settings)
        held_out = memo(
            lambda: held_out_qwk(predictions.y, predictions.scores, standards.grades, seed), "held out", standards, seed
        )
        return cls(standards, searches, list(map(run, searches)), held_out, own, settings.frames)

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
        count = max(2, self.most_frames - (self.own is not None))
        chosen = pacing.choose(
            np.arange(self.end), lambda i: np.array([t.best_qwk for t in self._at(i + 1)]) ** 4, count
        )
        return (chosen + 1).tolist()

    @cached_property
    def frames(self) -> list[list[Trial]]:
        """For each picture, each search's trial."""
        start = [self.by_hand(self.standards.ground.baseline)] * len(self.runs)
        frames = [self._at(trial) if trial else start for trial in self.shown]
        return frames + ([[self.by_hand(self.own), *frames[-1][1:]]] if self.own is not None else [])

    @property
    def clock(self) -> list[int]:
        """The trial number over each picture; the user's own thresholds stand at the last."""
        return self.shown + self.shown[-1:] * (self.own is not None)

    def heads(self, which: int) -> Array:
        """The index of a search's latest trial in each picture."""
        return np.clip(self.clock, 1, len(self.runs[which])) - 1

    def names(self, say: Words) -> list[str]:
        captions = {"tpe": "TPE", "nelder-mead": "Nelder–Mead", "exact": say("Exact solver")}
        return [say("Chained TPE") if s.keys.get("ranges") == "chained" else captions[s.name] for s in self.searches]

    def optimum_phrase(self, say: Words) -> str:
        return say(
            "optimum {qwk}, held out {held}", qwk=fixed(self.standards.best.qwk, 4), held=fixed(self.held_out, 4)
        )

    def summary(self) -> dict[str, Any]:
        standards = self.standards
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
        return {
            "rows": len(standards.predictions.y),
            "labels": standards.predictions.labels,
            "rounding_qwk": standards.baseline_qwk if standards.rounds else None,
            "baseline_qwk": standards.baseline_qwk,
            "runs": runs,
            "best": {"qwk": standards.best.qwk, "thresholds": standards.best.thresholds, "held_out_qwk": self.held_out},
            "keep_rounding": standards.rounds and self.held_out <= standards.baseline_qwk,
        } | ({"own": {"qwk": self.by_hand(self.own).qwk, "thresholds": self.own}} if self.own is not None else {})

    def report(self, multiclass: float | None = None) -> str:
        standards, say = self.standards, Words("en")
        labels, regression = standards.predictions.labels, "regression, " * (multiclass is not None)
        scores = [("multiclass", multiclass)] * (multiclass is not None)
        scores.append((regression + standards.baseline_name(say), standards.baseline_qwk))
        searched = [
            (name, run)
            for name, search, run in zip(self.names(say), self.searches, self.runs)
            if search.name != "exact"
        ]
        scores += [(f"{regression}{name}, {plural(len(run), 'trial')}", run[-1].best_qwk) for name, run in searched]
        scores += [("your thresholds", self.by_hand(self.own).qwk)] if self.own is not None else []
        scores += [(f"{regression}exact optimum", standards.best.qwk), ("  the same on held-out rows", self.held_out)]
        lines = [
            f"{len(standards.predictions.y):,} rows; {len(labels)} grades, from {labels[0]} to {labels[-1]}",
            table([["", "QWK"], *([name, shown(score, ".6f")] for name, score in scores)]),
            f"Best thresholds: {standards.written(standards.best.thresholds)}",
        ]
        if self.held_out <= standards.baseline_qwk:
            keep = "keep rounding" if standards.rounds else "keep the share-matching thresholds"
            lines.append(f"On held-out rows they do not beat the baseline, so {keep}.")
        return "\n\n".join(lines)

    def sheet(self) -> Sheet:
        header = ["search", "trial", "qwk", "best_qwk", *(f"threshold_{i}" for i in range(1, self.standards.grades))]
        names = [spelled(*search) for search in self.searches]
        return header, (
            (name, t.trial, t.qwk, t.best_qwk, *t.thresholds.tolist())
            for name, run in zip(names, self.runs)
            for t in run
        )
