"""`python -m benchmarks.simulation`: how the held-out figure and the threshold's interval compare with the truth."""

import numpy as np
from scipy.stats import norm

import gdviz
from gdviz.grading.metrics import Metric
from gdviz.grading.tally import Counts
from tests.inputs import yes_or_no

TABLES, APART = 400, 1.8
CASES = [(0.01, 20_000, "f1"), (0.12, 6000, "f1"), (0.5, 1000, "mcc"), (0.12, 6000, "cost:fn=10"), (0.12, 300, "f1")]


def true_score(metric, share, margins):
    """On the whole population that the tables are drawn from."""
    reading = (margins - np.log(share / (1 - share))) / APART + APART / 2
    tp, fp = share * norm.sf(reading - APART), (1 - share) * norm.sf(reading)
    return Metric.of(metric).of_counts(Counts(tp, fp, share - tp, 1 - share - fp))


def main():
    print("| metric | yes | rows | bias of the optimum | bias held out | its error | stated error | interval covers |")
    for share, rows, metric in CASES:
        grid, key, found = np.linspace(-6, 3, 9001), Metric.of(metric).key, []
        ideal = grid[(Metric.of(metric).sign * true_score(metric, share, grid)).argmax()]
        for seed in range(TABLES):
            data = yes_or_no(rows, share, seed, margins=True, apart=APART)
            best = gdviz.thresholds(data, metric=metric, search="exact", quiet=True).summary["best"]
            [truth], (low, high) = true_score(metric, share, np.array(best["thresholds"])), best["interval"]
            errors = best[key] - truth, best[f"held_out_{key}"] - truth
            found.append((*errors, best["standard_error"], low <= ideal <= high))
        fitted, held_out, stated, covered = np.array(found).T
        print(
            f"| {metric} | {share:.0%} | {rows:,} | {fitted.mean():+.3f} | {held_out.mean():+.3f}"
            f" | {held_out.std():.3f} | {stated.mean():.3f} | {covered.mean():.0%} |"
        )


if __name__ == "__main__":
    main()
