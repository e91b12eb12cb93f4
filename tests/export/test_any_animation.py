"""`gdviz.save` against matplotlib's own writer."""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.animation import AbstractMovieWriter, FuncAnimation
from matplotlib.figure import Figure

import gdviz
from benchmarks.animations import ANIMATIONS, lines
from gdviz.export.film import Film
from tests.support import decoded, psnr


class Recorder(AbstractMovieWriter):
    """What matplotlib hands to any writer."""

    def setup(self, fig, outfile, dpi=None):
        super().setup(fig, outfile, dpi)
        self.frames = []

    def grab_frame(self, **options):
        self.fig.savefig("frame.png", dpi=self.dpi, **options)
        self.frames += decoded("frame.png")[0]

    def finish(self):
        pass


@pytest.mark.parametrize("name", ANIMATIONS)
def test_the_same_frames_as_matplotlib_in_a_smaller_gif(name):
    theirs = Recorder()
    ANIMATIONS[name](8).save("unused", writer=theirs)
    ANIMATIONS[name](8).save("theirs.gif", writer="pillow")
    animation = ANIMATIONS[name](8)
    with Film(animation) as film:
        assert min(psnr(film.pixels(k)[..., :3], frame) for k, frame in enumerate(theirs.frames)) > 55
    gdviz.save(animation, "ours.gif")
    frames, delays = decoded("ours.gif")
    assert delays == [50] * 8
    assert min(map(psnr, frames, theirs.frames)) > 40
    assert Path("ours.gif").stat().st_size < Path("theirs.gif").stat().st_size


def test_colours_that_no_sample_frame_foresaw():
    animation = lines(60)
    [axes], frames = animation._fig.axes, list(animation.new_saved_frame_seq())
    frames[31].append(axes.axvspan(0, 6, color="#C81E78"))
    gdviz.save(animation, "a.gif")
    with Film(animation) as film:
        assert min(psnr(frame, film.pixels(k)[..., :3]) for k, frame in enumerate(decoded("a.gif")[0])) > 40


def test_the_figure_is_left_as_it_was():
    animation = ANIMATIONS["two axes, constrained"](3)
    figure = animation._fig

    def state():
        return (
            figure.dpi,
            figure.get_layout_engine(),
            [(a.get_visible(), "draw" in vars(a)) for a in figure.axes[0].lines],
        )

    before = state()
    [file] = gdviz.save(animation, "a.gif", dpi=50, fps=10)
    assert state() == before
    assert (file["width"], decoded("a.gif")[1]) == (np.round(50 * figure.get_figwidth()), [100] * 3)


def test_other_animations_are_refused_with_the_way_out():
    animation = FuncAnimation(Figure(), id, frames=2)
    animation._draw_was_started = True  # or matplotlib warns when it is collected
    with pytest.raises(gdviz.InputError, match="takes an ArtistAnimation"):
        gdviz.save(animation, "a.gif")
