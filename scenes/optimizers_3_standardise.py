"""Why to standardise: in raw units, grams drown out millimetres at any learning rate that is stable."""

import numpy as np

import gdviz

birds = gdviz.load("penguins").dropna().query("species != 'Gentoo'")
X, chinstrap = birds[["bill_length_mm", "body_mass_g"]].to_numpy(), (birds["species"] == "Chinstrap").to_numpy()
raw = gdviz.descend(X, chinstrap, "gd:lr=2e-7", steps=40, standardize=False, start=[0, 0.001, -3.7])
standardised = gdviz.descend(X, chinstrap, "gd:lr=0.5", steps=40, start=[0, 0.001, -3.7])


class Boundary:
    def __init__(self, title, run):
        self.title, self.run = title, run

    def draw(self, ax, frames, theme):
        ax.plot(*X[~chinstrap].T, "o", color=theme.classes[0], markersize=5, label="Adélie")
        ax.plot(*X[chinstrap].T, "^", color=theme.classes[1], markersize=6, label="Chinstrap")
        ax.set(xlabel="Bill length (mm)", ylabel="Body mass (g)", xlim=(30, 60), ylim=(2100, 5500))
        ax.legend(loc="upper center", ncols=2, labelcolor="linecolor", handletextpad=0, borderaxespad=0)
        [line] = ax.plot([], [], color=theme.ink)
        score = ax.text(0.98, 0.03, "", transform=ax.transAxes, ha="right", family="monospace", weight="bold")

        def pose(k):
            frame = frames[k][self.run]
            foot = X.mean(axis=0) - frame.w * (frame.w @ X.mean(axis=0) + frame.b) / (frame.w @ frame.w)
            along = np.array([-frame.w[1], frame.w[0]]) / np.hypot(*frame.w)
            points = foot + np.linspace(-1, 1, 2000)[:, None] * along / np.abs(along / [40, 3000]).max()
            line.set_data(*points[(points[:, 1] > 2400) & (points[:, 1] < 5100)].T)
            score.set_text(f"accuracy {frame.accuracy:.1%}")
            return line, score

        return pose


scene = gdviz.Scene(
    list(zip(raw, standardised))[1:],
    panels=[Boundary("Raw units, η = 0.0000002", 0), Boundary("Standardised, η = 0.5", 1)],
    title="Why to standardise",
    subtitle="Logistic regression on two kinds of penguin · gradient descent from the same start",
)
