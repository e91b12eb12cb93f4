"""What searches are held against: the baseline and the optimum of some predictions."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gdviz.arrays import Array
from gdviz.data.grades import Predictions
from gdviz.errors import InputError
from gdviz.grading.exact import Tally, Thresholds, fault_in_scores
from gdviz.grading.searches import Ground
from gdviz.grading.validation import shift
from gdviz.report import note
from gdviz.scene.words import Words


class Standards:
    """The baseline and the optimum of some predictions."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        y, scores, anchors, self.grades = (
            predictions.y,
            predictions.scores,
            predictions.anchors,
            len(predictions.labels),
        )
        if fault := fault_in_scores(y, scores):
            raise InputError(fault)
        self.counts = np.bincount(y, minlength=self.grades)
        tally = Tally(y, scores, self.grades)
        matching = tally.share_matching(self.counts)
        self.rounds = anchors is not None
        baseline = matching if anchors is None else (anchors[1:] + anchors[:-1]) / 2
        ends = tally.scores if anchors is None else anchors
        self.ground = Ground(tally, baseline, matching, (float(ends[0]), float(ends[-1])))
        self.baseline_qwk = self.ground.qwk(baseline)
        thresholds = tally.best_thresholds()
        self.best = Thresholds(thresholds, self.ground.qwk(thresholds), np.array(predictions.labels))

    def baseline_name(self, say: Words) -> str:
        return say("plain rounding") if self.rounds else say("matching shares")

    @cached_property
    def _scores_by_grade(self) -> list[Array]:
        y, scores = self.predictions.y, self.predictions.scores
        return [
            np.sort(part)
            for part in np.split(scores[y.astype(np.int8).argsort(kind="stable")], self.counts.cumsum()[:-1])
        ]

    def confusion(self, thresholds: Sequence[float]) -> Array:
        """Rows are true grades and columns given ones."""
        edges = np.array([-np.inf, *thresholds, np.inf])
        return np.diff([scores.searchsorted(edges, "right") for scores in self._scores_by_grade])

    def written(self, thresholds: Array) -> str:
        """With just enough digits to grade every row the same."""
        tally = self.ground.tally
        for digits in range(4, 18):
            texts = [f"{threshold:.{digits}g}" for threshold in thresholds]
            if np.array_equal(tally.cuts(np.array(texts, dtype=float)), tally.cuts(thresholds)):
                break
        return ", ".join(texts)

    def note_shift(self, scores: Array, name: str) -> None:
        if distance := shift(self.predictions.scores, scores):
            note(
                f"The scores of {name} are distributed unlike those that the thresholds were fitted on (mean"
                f" {scores.mean():.3g} against {self.predictions.scores.mean():.3g}, KS distance {distance:.2f})."
                " The gain depends on the mix of grades, so it may not carry over."
            )
