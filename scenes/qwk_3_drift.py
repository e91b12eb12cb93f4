"""When the gain goes away

Tuned thresholds lose their gain as the mix of grades drifts, and `sample_weight` wins it back.
"""

import numpy as np

import gdviz

random = np.random.RandomState(0)
y = random.choice(8, 120_000, p=[0.10, 0.11, 0.08, 0.09, 0.11, 0.18, 0.13, 0.20])
scores = np.polyval(np.polyfit(signal := y + random.normal(0, 2.4, len(y)), y, 1), signal)  # a simulated regressor
old, new = slice(0, None, 2), slice(1, None, 2)  # fit on one half, judge on the other
tuned = gdviz.optimal_thresholds(y[old], scores[old])


def after(drift):
    """The mix of grades, and each method's gain over rounding, once the extreme grades have become rarer."""
    weight = np.exp(-drift * (y - 4.5) ** 2)
    refitted = gdviz.optimal_thresholds(y[old], scores[old], sample_weight=weight[old])
    graded = [scores[new].round().clip(0, 7), tuned.predict(scores[new]), refitted.predict(scores[new])]
    rounding, *others = (gdviz.qwk(y[new], grades, sample_weight=weight[new]) for grades in graded)
    return {"drift": drift, "mix": np.bincount(y, weight) / weight.sum(), "gains": np.array(others) - rounding}


class Mix:
    title = "Share of each grade in new data"

    def draw(self, ax, frames, theme):
        bars = ax.bar(list("12345678"), frames[0]["mix"], color=theme.right)
        ax.set(ylim=(0, 0.5), xlabel="Grade")

        def pose(k):
            for bar, share in zip(bars, frames[k]["mix"]):
                bar.set_height(share)
            return bars

        return pose


class Gain:
    title = "QWK gained over plain rounding"

    def draw(self, ax, frames, theme):
        drifts, gains = [frame["drift"] for frame in frames], np.array([frame["gains"] for frame in frames])
        ax.axhline(0, color=theme.secondary, linewidth=1.2, linestyle="--")
        ax.set_xlabel("Drift toward the middle grades")
        ax.set_prop_cycle(color=[theme.optimizers[3], theme.exact])
        lines = ax.plot(drifts, gains, label=["tuned on the old mix", "refitted with sample_weight"])
        ax.legend(loc="upper right", labelcolor="linecolor", handlelength=1)

        def pose(k):
            for line, gain in zip(lines, gains.T):
                line.set_data(drifts[: k + 1], gain[: k + 1])
            return lines

        return pose


scene = gdviz.Scene(
    [after(drift) for drift in np.linspace(0, 0.4, 48)],
    panels=[Mix(), Gain()],
    title="The gain depends on the mix of grades",
    subtitle="Simulated scores · thresholds fitted on 60,000 rows and judged on 60,000 others",
)
