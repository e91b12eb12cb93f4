"""The optimum for two classes against brute force and scikit-learn, and its held-out figure against simulation."""

import pickle

import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics

import gdviz
from tests.inputs import yes_or_no


def cost(y, given, sample_weight=None):
    return np.average(np.select([given > y, given < y], [2, 7], 0), weights=sample_weight)


THEIRS = {
    "f1": lambda *rows, **weights: metrics.f1_score(*rows, **weights, zero_division=0),
    "mcc": metrics.matthews_corrcoef,
    "balanced-accuracy": metrics.balanced_accuracy_score,
    "accuracy": metrics.accuracy_score,
    "cost:fp=2,fn=7": cost,
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("metric", THEIRS)
def test_the_optimum_is_that_of_brute_force_with_ties_and_weights(metric):
    random, best_of = np.random.RandomState(0), min if metric.startswith("cost") else max
    for case in range(30):
        rows = random.randint(4, 30)
        y = np.append([0, 1], random.rand(rows - 2) < random.uniform(0.1, 0.9)).astype(int)
        scores = (random.normal(size=rows) + y * random.uniform(-1, 2)).round(case % 2)
        weights = np.append([1, 1], random.choice([0, 0.1, 1, 3.7], rows - 2)) if case % 3 else None
        tried = [THEIRS[metric](y, (scores > t).astype(int), sample_weight=weights) for t in [-9, *np.unique(scores)]]
        best = gdviz.optimal_thresholds(y, scores, sample_weight=weights, metric=metric)
        assert best.score == pytest.approx(best_of(tried), abs=1e-12)
        assert best.score == pytest.approx(THEIRS[metric](y, best.predict(scores), sample_weight=weights), abs=1e-12)


@pytest.mark.parametrize("labels", [(False, True), (-1, 1), (1, 2), ("ham", "Spam")])
def test_the_last_class_is_the_yes_and_predictions_come_in_the_same_labels(labels):
    y, scores = yes_or_no(300, 0.3)
    plain, named = gdviz.optimal_thresholds(y, scores, metric="f1"), np.array(labels)[y]
    for given in (scores, np.column_stack([1 - scores, scores])):
        best = pickle.loads(pickle.dumps(gdviz.optimal_thresholds(named, given, metric="F1")))
        assert best.f1 == plain.score and best.thresholds == pytest.approx(plain.thresholds)
        assert best.predict(given).tolist() == [labels[i] for i in plain.predict(scores)]
        assert not hasattr(best, "qwk")


@pytest.mark.parametrize(
    ("metric", "y", "words"),
    [
        ("f1", [0, 1, 2], "for two classes, but the label has 3"),
        ("mcc", [1, 1, 1], "only one class"),
        ("auc", [0, 1, 1], 'no metric "auc"'),
        ("cost:fn=-1", [0, 1, 1], "cost's fn must be a number"),
        ("f1:beta=2", [0, 1, 1], "It takes none"),
        (metrics.f1_score, [0, 1, 1], "not a function"),
    ],
)
def test_a_metric_that_does_not_fit_is_refused(metric, y, words):
    with pytest.raises(gdviz.InputError, match=words):
        gdviz.optimal_thresholds(y, [0.1, 0.2, 0.3], metric=metric)


def test_the_held_out_figure_is_unbiased_and_both_spreads_are_as_wide_as_they_say():
    share, apart = 0.12, 1.8

    def true_f1(margin):
        """Of the population that `yes_or_no` draws from."""
        reading = (margin - np.log(share / (1 - share))) / apart + apart / 2
        tp, fp = share * norm.sf(reading - apart), (1 - share) * norm.sf(reading)
        return 2 * tp / (tp + fp + share)

    grid = np.linspace(-3, 1, 4001)
    ideal, found = grid[true_f1(grid).argmax()], []
    for seed in range(100):
        data = yes_or_no(1000, share, seed, margins=True)
        best = gdviz.thresholds(data, metric="f1", search="exact").summary["best"]
        truth, (low, high) = true_f1(best["thresholds"][0]), best["interval"]
        found.append((best["f1"] - truth, best["held_out_f1"] - truth, best["standard_error"], low <= ideal <= high))
    flattery, error, standard_error, covered = np.array(found).T
    assert abs(error.mean()) < 0.008 < 0.015 < flattery.mean()
    assert standard_error.mean() == pytest.approx(error.std(), rel=0.25)
    assert 0.8 <= covered.mean() <= 0.97
