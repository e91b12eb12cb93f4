"""`gdviz.save` against matplotlib's own writer."""

from pathlib import Path

import imageio_ffmpeg
import matplotlib
import numpy as np
import pytest
from matplotlib.animation import ArtistAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

import gdviz
from gdviz.scene.film import Film
from tests.animations import ANIMATIONS, lines
from tests.support import Recorder, decoded, psnr


@pytest.mark.parametrize("name", ANIMATIONS)
def test_the_same_frames_as_matplotlib_in_a_smaller_gif(name):
    theirs = Recorder()
    ANIMATIONS[name](8).save("unused", writer=theirs)
    ANIMATIONS[name](8).save("theirs.gif", writer="pillow")
    animation = ANIMATIONS[name](8)
    with Film(animation._fig, animation.new_saved_frame_seq(), 20) as film:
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
    with Film(animation._fig, animation.new_saved_frame_seq(), 20) as film:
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


def animated(frame_of, layout=None, **options):
    """Four frames, each the artists that `frame_of(ax, k)` gives."""
    figure = Figure((4, 3), layout=layout)
    FigureCanvasAgg(figure)
    ax = figure.subplots()
    return ArtistAnimation(figure, [frame_of(ax, k) for k in range(4)], **{"interval": 50} | options)


def line(ax, k):
    return ax.plot([0, k], "C0")


def top_ticks_and_title(ax, k):
    ax.xaxis.tick_top()
    return [ax.set_title("above the ticks")]


HEADINGS = {
    "title": lambda ax, k: [ax.set_title(f"step {k}")],
    "left title": lambda ax, k: [ax.set_title(f"step {k}", loc="left")],
    "title above ticks": top_ticks_and_title,
    "suptitle": lambda ax, k: [ax.figure.suptitle(f"step {k}"), ax.figure.supylabel("y")],
    "axis labels": lambda ax, k: [ax.set_xlabel(f"x {k}"), ax.set_ylabel(f"y {k}")],
    "tick labels and a spine": lambda ax, k: [*ax.set_xticks([0, 1], ["a", "b"]), ax.spines["top"]],
    "a whole axis": lambda ax, k: [ax.yaxis],
    "text outside": lambda ax, k: [ax.text(0.5, 1.02, "tall\n" * k + "text", transform=ax.transAxes)],
    "replaced legend": lambda ax, k: [ax.legend(ax.lines[-1:], [f"line {k}"], loc="upper left")],
    "inset": lambda ax, k: [ax.inset_axes((0.1 * k + 0.1, 0.6, 0.3, 0.3))],
}


EXACT_TICKS = pytest.mark.xfail(
    matplotlib.__version_info__ < (3, 11), reason="under a tight layout, a tick label can fall a pixel either way"
)


@pytest.mark.parametrize("layout", [None, pytest.param("tight", marks=EXACT_TICKS)])
@pytest.mark.parametrize("frames", [(0, 1, 2, 3), (1, 2)], ids=["always", "sometimes"])
@pytest.mark.parametrize("name", HEADINGS)
def test_titles_labels_and_the_like_are_where_matplotlib_puts_them(name, frames, layout):
    def frame_of(ax, k):
        return [*line(ax, k), *(HEADINGS[name](ax, k) if k in frames else [])]

    theirs = Recorder()
    animated(frame_of, layout).save("unused", writer=theirs)
    gdviz.save(animated(frame_of, layout), "ours.gif")
    ours = decoded("ours.gif")[0]
    assert len(ours) == 4 and min(map(psnr, ours, theirs.frames)) > 40


def cleared(ax, k):
    ax.clear()
    return line(ax, k)


@pytest.mark.parametrize(
    ("frame_of", "options", "message"),
    [
        (cleared, {}, r"no clear\(\)"),
        (lambda ax, k: line(Figure().subplots(), k), {}, "not on the animation's figure"),
        (lambda ax, k: line(ax, k)[0], {}, "Line2D, not a list of artists"),
        (lambda ax, k: [line(ax, k)], {}, "holds a list"),
        (lambda ax, k: [ax.bar([0], [k])], {}, "holds a BarContainer"),
        (lambda ax, k: [None], {}, "holds a NoneType"),
        (line, {"interval": 0}, "pass fps="),
    ],
)
def test_an_animation_that_cannot_be_drawn_is_refused_in_one_line(frame_of, options, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.save(animated(frame_of, **options), "a.gif")
    assert not list(Path().iterdir())


def test_bars_as_a_frame_and_a_rate_in_place_of_an_interval_are_taken():
    gdviz.save(animated(lambda ax, k: ax.bar([0], [k + 1]), interval=0), "a.gif", fps=10)
    assert decoded("a.gif")[1] == [100] * 4


@pytest.mark.parametrize(
    ("options", "loop", "plays", "last_delay"),
    [
        ({"repeat": False, "repeat_delay": 700}, None, 1, 50),
        ({"repeat": False}, 0, 0, 50),
        ({"repeat_delay": 700}, None, 0, 750),
        ({"repeat_delay": 700}, 1, 1, 50),
        ({"repeat": False, "repeat_delay": 700}, 3, 3, 750),
    ],
)
def test_repeat_and_its_delay_are_honoured_and_loop_wins(options, loop, plays, last_delay):
    files = gdviz.save(animated(line, **options), "a.gif", "a.webp", "a.mp4", "a.html", loop=loop)
    with Image.open("a.gif") as gif, Image.open("a.webp") as webp:
        assert (gif.info.get("loop"), webp.info["loop"]) == ({0: 0, 1: None, 3: 2}[plays], plays)
    assert decoded("a.gif")[1] == decoded("a.webp")[1] == [50, 50, 50, last_delay]
    assert imageio_ffmpeg.count_frames_and_secs("a.mp4")[0] == 3 + last_delay / 50 == files[2]["frames"]
    assert (" loop " in Path("a.html").read_text()) == (plays == 0)
    assert {file["seconds"] for file in files} == {(150 + last_delay) / 1000}


def test_webp_is_slowed_for_browsers_as_gif_is(capsys):
    gdviz.save(animated(line, interval=10), "a.webp")
    assert decoded("a.webp")[1] == [20] * 4 and "at most 50" in capsys.readouterr().err


def test_a_scene_takes_dpi_and_loop():
    scene = gdviz.boundary(steps=2, size=(480, 360), loop=1, fps=1)
    gdviz.save(scene, "a.png", "a.gif", dpi=2 * scene.figure.dpi, loop=0)
    theirs = Recorder()
    scene.animation.save("unused", writer=theirs, dpi=2 * scene.figure.dpi)
    with Image.open("a.gif") as gif:
        assert (gif.size, gif.info["loop"]) == ((960, 720), 0)
    assert psnr(decoded("a.png")[0][0], theirs.frames[-1]) > 50


@pytest.mark.parametrize("dpi", [0, 1, 9_000, 1e9])
def test_an_impossible_dpi_is_refused(dpi):
    with pytest.raises(gdviz.InputError, match="dpi"):
        gdviz.save(animated(line), "a.gif", dpi=dpi)
