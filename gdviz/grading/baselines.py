"""What searches are held against: the baseline and the optimum of some predictions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdviz.arrays import Array
from gdviz.data.grades import Predictions
from gdviz.errors import InputError
from gdviz.grading.exact import Tally, Thresholds
from gdviz.grading.scale import bulk_of, is_on_scale, sorted_by_grade
from gdviz.grading.searches import SearchSpace, Trial
from gdviz.grading.validation import held_out_qwk, shift
from gdviz.report import note
from gdviz.wording.words import Words


class UselessScoresError(InputError):
    """The scores are constant, or fall as the grade rises."""


class Advice(NamedTuple):
    """The thresholds to grade new rows with: the optimum, unless the baseline does as well on held-out rows."""

    held_out_qwk: float  # of the optimum
    keeps_baseline: bool
    thresholds: Array


class Baselines:
    """The baseline and the optimum of some predictions."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions, self.grades = predictions, len(predictions.labels)
        y, scores, anchors = predictions.y, predictions.scores, predictions.anchors
        tally = Tally(y, scores, self.grades)
        if fault := tally.fault():
            raise UselessScoresError(fault)
        self.counts = np.bincount(y, minlength=self.grades)
        self._scores_by_grade = sorted_by_grade(y, scores, self.grades)
        self._advice: dict[int, Advice] = {}  # by seed
        bulk = bulk_of(self._scores_by_grade)
        self.wild = (scores < bulk[0]) | (scores > bulk[1])
        if anchors is not None and not (
            predictions.on_scale or is_on_scale(y[~self.wild], scores[~self.wild], anchors)
        ):
            anchors = None
        self.rounds = anchors is not None
        matching = tally.share_matching(self.counts)
        baseline = matching if anchors is None else (anchors[1:] + anchors[:-1]) / 2
        span = bulk if anchors is None else (float(anchors[0]), float(anchors[-1]))
        self.space = SearchSpace(tally, baseline, matching, span, bulk)
        self.baseline_qwk = self.space.qwk(baseline)
        thresholds = tally.best_thresholds()
        self.best = Thresholds(thresholds, self.space.qwk(thresholds), np.array(predictions.labels))

    def baseline_name(self, say: Words) -> str:
        return say("plain rounding") if self.rounds else say("matching shares")

    def by_hand(self, thresholds: Array) -> Trial:
        """Thresholds that no search tried, as a trial numbered 0."""
        score = self.space.qwk(thresholds)
        return Trial(0, thresholds, score, 0, thresholds, score)

    def advice(self, seed: int) -> Advice:
        if seed not in self._advice:
            held_out = held_out_qwk(self.predictions.y, self.predictions.scores, self.grades, seed)
            keep = held_out <= self.baseline_qwk
            self._advice[seed] = Advice(held_out, keep, self.space.baseline if keep else self.best.thresholds)
        return self._advice[seed]

    def confusion(self, thresholds: Sequence[float]) -> Array:
        """Rows are true grades and columns given ones."""
        edges = np.array([-np.inf, *thresholds, np.inf])
        return np.diff([scores.searchsorted(edges, "right") for scores in self._scores_by_grade])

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
            note(
                f"The scores of {name} are distributed unlike those that the thresholds were fitted on (median"
                f" {np.median(scores):.3g} against {np.median(self.predictions.scores):.3g},"
                f" KS distance {distance:.2f})."
                " The gain depends on the mix of grades, so it may not carry over."
            )
