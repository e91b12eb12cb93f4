"""`gdviz.save` of a FuncAnimation, frame for frame against matplotlib's own `save`."""

from itertools import count
from pathlib import Path
from unittest.mock import patch

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.animation import FuncAnimation
from matplotlib.axis import Axis
from matplotlib.figure import Figure

import gdviz
from gdviz.export.foreign.functions import recorded
from tests.func_animations import DEVIOUS, REDRAWN, UPDATING, changes_that_come_late, descent, line
from tests.support import Recorder, decoded, psnr


@pytest.fixture(autouse=True)
def own_settings():
    with mpl.rc_context():
        yield


def assert_same_frames(make, frames, dpi=None):
    theirs = Recorder()
    with mpl.rc_context():
        make(frames).save("unused", writer=theirs, dpi=dpi)
    with recorded(make(frames), 20, dpi) as ours:
        assert len(ours.holds) == len(theirs.frames) == frames
        for k in np.random.RandomState(0).permutation(frames):  # pasting a layer rounds each channel
            assert np.abs(ours.pixels(k)[..., :3].astype(int) - theirs.frames[k]).max() <= 3, f"frame {k}"
    return theirs.frames


@pytest.mark.parametrize("make", [*UPDATING.values(), *REDRAWN.values(), *DEVIOUS], ids=lambda make: make.__name__)
def test_the_same_frames_as_matplotlib(make):
    assert_same_frames(make, 67 if make is changes_that_come_late else 14)


@pytest.mark.parametrize("settings", [{"savefig.dpi": 60}, {"savefig.facecolor": "pink"}])
def test_the_users_settings_for_saving_hold(settings):
    mpl.rcParams.update(settings)
    assert_same_frames(descent, 5)


@pytest.mark.parametrize("name", UPDATING | REDRAWN)
def test_the_gif_is_faithful_and_smaller(name):
    make, theirs = (UPDATING | REDRAWN)[name], Recorder()
    make(8).save("unused", writer=theirs)
    make(8).save("theirs.gif", writer="pillow")
    [file] = gdviz.save(make(8), "ours.gif")
    frames, delays = decoded("ours.gif")
    assert delays == [50] * 8 and min(map(psnr, frames, theirs.frames)) > 40
    assert file["bytes"] < Path("theirs.gif").stat().st_size


@pytest.mark.parametrize("name", UPDATING)
def test_what_stays_still_is_not_drawn_again(name):
    def draws(frames):
        animation = UPDATING[name](frames)
        with patch.object(Axis, "draw", autospec=True, side_effect=Axis.draw) as draw:
            gdviz.save(animation, "a.gif")
        return draw.call_count

    assert draws(40) == draws(20) > 0


def test_the_function_is_called_as_matplotlib_calls_it_and_never_again_for_a_budget():
    def calls(save):
        ax, seen = Figure().subplots(), []
        image = ax.imshow(np.zeros((30, 30)), vmin=0, vmax=1)
        noise = np.random.RandomState(0).rand(30, 30, 30)
        save(FuncAnimation(ax.figure, lambda k: (seen.append(k), image.set_data(noise[k])), 30))
        return seen, ax.figure.dpi, "draw_idle" in vars(ax.figure.canvas)

    files = []
    ours = calls(
        lambda one: files.extend(gdviz.save(one, "a.gif", "a.mp4", "a.pdf", "a.png", max_size="150KB", dpi=120))
    )
    assert ours == calls(lambda one: one.save("b.gif", writer="pillow"))
    assert files[0]["width"] < 768 and all(file["bytes"] <= 150_000 for file in files)


@pytest.mark.filterwarnings("ignore:Can not start")
@pytest.mark.parametrize(
    ("frames", "message"), [(None, "never ends"), (10_001, "limit of 10,000"), (iter(()), "gives no frames")]
)
def test_refusals(frames, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.save(FuncAnimation(Figure(), id, frames, cache_frame_data=False), "a.gif")
    with pytest.raises(gdviz.InputError, match="not a Figure"):
        gdviz.save(Figure(), "a.gif")


def test_a_fault_in_the_users_function_is_their_own_and_leaves_no_file():
    animation = line(5)
    animation._func = lambda k, left=count(3, -1): 1 / next(left)  # noqa: B008
    with pytest.raises(ZeroDivisionError):
        gdviz.save(animation, "a.gif")
    assert not list(Path().iterdir())
