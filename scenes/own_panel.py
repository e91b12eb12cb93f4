"""A panel of your own

It is plain matplotlib, and goes under any built-in scene.
"""

import numpy as np

import gdviz


class WeightSize(gdviz.Panel):
    title = "Length of w: on separable classes it never stops growing"

    def draw(self, ax, frames, theme):
        steps = [frame.step for frame in frames]
        lengths = [np.linalg.norm(frame.w) for frame in frames]
        [line] = ax.plot(steps, lengths, color=theme.accent)  # the whole curve, which settles the limits
        ax.set(xlabel="Step", ylabel="‖w‖")

        def pose(k):
            line.set_data(steps[: k + 1], lengths[: k + 1])
            return [line]

        return pose


scene = gdviz.boundary("iris", classes=["setosa", "versicolor"], optimizer="gd", panels=[WeightSize()])
