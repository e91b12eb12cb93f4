"""What searches are held against: the baseline and the optimum of some predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array, Range
from gdviz.data.grades import Predictions
from gdviz.errors import InputError
from gdviz.grading.exact import Thresholds
from gdviz.grading.metrics import Metric
from gdviz.grading.scale import bulk_of, is_on_scale, range_of_grades, range_of_two_classes, sorted_by_grade
from gdviz.grading.searches import SearchSpace, Trial
from gdviz.grading.tally import Tally
from gdviz.grading.validation import HeldOut, held_out, shift, threshold_interval
from gdviz.report import note
from gdviz.wording.words import Words


class UselessScoresError(InputError):
    """The scores are constant, or fall as the grade rises."""


class Advice(NamedTuple):
    """The thresholds to grade new rows with: the optimum, unless the baseline does as well on held-out rows."""

    held_out: HeldOut  # of the optimum
    interval: Range | None  # of the optimum over resamples, if it is one threshold
    keeps_baseline: bool
    thresholds: Array


class Baselines:
    """The baseline and the optimum of some predictions."""

    def __init__(self, predictions: Predictions, metric: Metric) -> None:
        self.predictions, self.metric, self.grades = predictions, metric, len(predictions.labels)
        y, scores = predictions.y, predictions.scores
        tally = Tally(y, scores, self.grades)
        if fault := tally.fault():
            raise UselessScoresError(fault)
        self.counts = np.bincount(y, minlength=self.grades)
        self.scores_by_grade = sorted_by_grade(y, scores, self.grades)
        self._advice: dict[int, Advice] = {}  # by seed
        ends = float(tally.scores[0]), float(tally.scores[-1])
        are_probabilities = self.is_binary and ends[0] >= 0 and ends[1] <= 1
        bulk = ends if are_probabilities else bulk_of(self.scores_by_grade)
        self.wild = (scores < bulk[0]) | (scores > bulk[1])
        anchors, matching = self._anchors(bulk), tally.share_matching(self.counts)
        self.rounds = anchors is not None
        self._cuts_at_zero = metric.for_two_classes and not self.rounds and bulk[0] < 0 < bulk[1]
        if anchors is None:
            baseline, span = np.zeros(1) if self._cuts_at_zero else matching, bulk
        else:
            baseline, span = (anchors[1:] + anchors[:-1]) / 2, (float(anchors[0]), float(anchors[-1]))
        optimum = metric.best_thresholds(tally)
        if self.is_binary:
            no, yes = (part[(part >= bulk[0]) & (part <= bulk[1])] for part in self.scores_by_grade)
            shown = range_of_two_classes(no, yes, float(optimum[0].clip(*bulk)), float(baseline[0]))
        else:
            shown = range_of_grades(scores[~self.wild])
        self.space = SearchSpace(tally, metric, baseline, optimum, matching, span, bulk, shown)
        self.baseline_score = self.space.score(baseline)
        self.best = self.as_result(optimum)

    @property
    def is_binary(self) -> bool:
        return self.grades == 2

    def _anchors(self, bulk: Range) -> Array | None:
        """Where the grades lie on the scale of the scores, if rounding to the nearest means anything."""
        predictions, tame = self.predictions, ~self.wild
        if predictions.on_scale:
            return predictions.anchors
        if self.metric.for_two_classes:
            return np.array([0.0, 1.0]) if bulk[0] >= 0 and bulk[1] <= 1 else None
        anchors = predictions.anchors
        fits = anchors is not None and is_on_scale(predictions.y[tame], predictions.scores[tame], anchors)
        return anchors if fits else None

    def baseline_name(self, say: Words) -> str:
        if self._cuts_at_zero or (self.rounds and self.metric.for_two_classes):
            return say("the usual {threshold}", threshold=f"{self.space.baseline[0]:g}")
        return say("plain rounding") if self.rounds else say("matching shares")

    def as_result(self, thresholds: Array) -> Thresholds:
        return Thresholds(thresholds, self.space.score(thresholds), np.array(self.predictions.labels), self.metric)

    def by_hand(self, thresholds: Array) -> Trial:
        """Thresholds that no search tried, as a trial numbered 0."""
        score = self.space.score(thresholds)
        return Trial(0, thresholds, score, 0, thresholds, score, self.metric)

    def advice(self, seed: int) -> Advice:
        if seed not in self._advice:
            metric, held, interval = self.metric, held_out(self.predictions, self.metric, seed), None
            if self.is_binary:
                interval = threshold_interval(self.scores_by_grade[0], self.scores_by_grade[1], metric, seed)
            keep = metric.sign * held.score <= metric.sign * self.baseline_score
            self._advice[seed] = Advice(held, interval, keep, self.space.baseline if keep else self.best.thresholds)
        return self._advice[seed]

    def confusion(self, thresholds: Sequence[float]) -> Array:
        """Rows are true grades and columns given ones."""
        edges = np.array([-np.inf, *thresholds, np.inf])
        return np.diff([scores.searchsorted(edges, "right") for scores in self.scores_by_grade])

    def written(self, thresholds: Array, new_scores: Array | None = None) -> str:
        """The thresholds with just enough digits to grade every row the same, and every new score too."""
        scores = self.space.tally.scores
        if new_scores is not None:
            scores = np.union1d(scores, new_scores)
        cuts = scores.searchsorted(thresholds, "right")
        for digits in range(4, 18):
            texts = [f"{threshold:.{digits}g}" for threshold in thresholds]
            if np.array_equal(scores.searchsorted(np.array(texts, dtype=float), "right"), cuts):
                break
        return ", ".join(texts)

    def note_shift(self, scores: Array, name: str) -> None:
        if distance := shift(self.predictions.scores, scores):
            kinds = "classes" if self.is_binary else "grades"
            note(
                f"The scores of {name} are distributed unlike those that the thresholds were fitted on (median"
                f" {np.median(scores):.3g} against {np.median(self.predictions.scores):.3g},"
                f" KS distance {distance:.2f})."
                f" The gain depends on the mix of {kinds}, so it may not carry over."
            )
