"""The two scripts that people write, drawing the same picture as a gdviz scene with stock matplotlib artists.

Both lay the figure out and find each frame's shapes with gdviz's own code, inside their timing, as gdviz does.
"""

import subprocess
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from unittest.mock import Mock, patch

import matplotlib
import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from matplotlib.animation import ArtistAnimation
from matplotlib.lines import Line2D
from matplotlib.text import Text

from gdviz.arrays import evenly
from gdviz.draw.page import Page
from gdviz.draw.pen import as_path, joined
from gdviz.draw.style import styled
from gdviz.draw.text import BASELINE
from gdviz.export.mp4 import x264_settings
from gdviz.panels.data import zones

PALETTE_FILTERS = ["-filter_complex", "split[a][b];[a]palettegen[p];[b][p]paletteuse"]


def _regions_by_contourf(pen, field, box, theme, width):
    scores = zones.clipped(zones.for_plot(field.scores, box))
    if scores is None:
        return
    odds, sides, grid = zones.log_odds(scores), [], zones.mesh(scores.shape, box)
    if not field.flat:
        assert len(odds) == 2, "the peers draw a curved boundary for two classes only"
        first, second = ([theme.tint(theme.class_look(i)[0], tint) for tint in theme.tints] for i in (0, 1))
        levels = np.array([0, *zones.LEVELS, 1e9])
        pen.contourf(*grid, odds[1], [*-levels[:0:-1], *levels], first[::-1] + second)
        if (line := zones.contours_of(grid, odds[1]).lines(0)[0][0]) is not None:
            pen.line(line, theme.ink, width, clip=box)
        return
    for owner, polygon, cuts in zones.cells(scores, box):
        colours = [theme.tint(theme.class_look(owner)[0], tint) for tint in theme.tints]
        pen.fill(polygon, colours[0], box)
        if odds[owner].max() > zones.LEVELS[0]:
            pen.contourf(*grid, odds[owner], [*zones.LEVELS, 1e9], colours[1:])
        sides += cuts
    pen.line(joined(sides), theme.ink, width, clip=box)


_by_contourf = partial(patch, "gdviz.panels.data.regions.paint_regions", _regions_by_contourf)


class FreshPen(Page):
    """Makes new artists for every frame, except for what never changes."""

    def __init__(self, page):
        vars(self).update(vars(page))
        self.top = page.axes(page.box)
        self.top.set(xlim=(0, page.box.right), ylim=(page.box.bottom, 0), zorder=3)
        self.top.set_axis_off()
        self.made, self.fixed = [], {}

    def keep(self, artist, clip=None):
        super().keep(artist, clip)
        self.made.append(artist)

    def contourf(self, x, y, z, levels, colours):
        bands = self.top.contourf(x, y, z, levels, colors=colours)
        bands.remove()
        self.figure.add_artist(bands)
        self.made.append(bands)

    def layer(self, paint, *state):
        if state:
            paint(self, *state)
        elif paint not in self.fixed:
            moving, self.made = self.made, []
            self.paint_fixed(paint)
            self.fixed[paint], self.made = self.made, moving
        if not state:
            self.made += self.fixed[paint]

    def paint_fixed(self, paint):
        paint(self)

    def frame(self, k):
        """Frame k's artists, in drawing order."""
        self.made = []
        with _by_contourf():
            for order, painter in enumerate(self.painters):
                first = len(self.made)
                painter(self, k)
                for artist in self.made[first:]:
                    artist.set_zorder(10 + order)
        return self.made


class PoolPen(FreshPen):
    """Updates one set of artists in place, and sets apart what seldom changes."""

    def __init__(self, page, steady_texts=()):
        super().__init__(page)
        self.pool, self.used, self.stale, self.pooling = {}, {}, [], True
        self.steady_texts = steady_texts
        self.seldom = []  # the calls of this frame that seldom differ from the last frame's

    def layer(self, paint, *state):
        if state:
            self.seldom.append((paint, self, *state))
        else:
            super().layer(paint)

    def seldom_artists(self):
        calls, self.made, self.steady_texts, steady = self.seldom, [], (), self.steady_texts
        with _by_contourf():
            for paint, *arguments in calls:
                paint(*arguments)
        self.steady_texts = steady
        return self.made

    def _reused(self, key, make):
        """The next free artist that was made with this look, or None after making one."""
        index = self.used[key] = self.used.get(key, -1) + 1
        pool = self.pool.setdefault(key, [])
        if self.pooling and index < len(pool):
            self.made.append(pool[index])
            return pool[index]
        make()
        pool += self.made[-1:] * self.pooling
        return None

    def paint_fixed(self, paint):
        self.pooling, used = False, dict(self.used)
        paint(self)
        self.pooling, self.used = True, used

    def fill(self, outline, colour, clip=None):
        if artist := self._reused(("fill", colour, clip), lambda: Page.fill(self, outline, colour, clip)):
            artist.set_path(as_path(outline))

    def line(self, points, *look, **more):
        self._set_data(
            self._reused(("line", look, *more.items()), lambda: Page.line(self, points, *look, **more)), points
        )

    def marks(self, points, *look):
        self._set_data(self._reused(("marks", look), lambda: Page.marks(self, points, *look)), points)

    def image(self, box, pixels):
        if artist := self._reused(("image", box), lambda: Page.image(self, box, pixels)):
            artist.set_data(pixels)

    @staticmethod
    def _set_data(artist: Line2D | None, points):
        if artist:
            artist.set_data(*np.reshape(points, (-1, 2)).T)

    def text(self, x, y, text, style, align="left"):
        if (x, y) in self.steady_texts:
            self.seldom.append((PoolPen.text, self, x, y, text, style, align))
            return
        artist: Text = text and self._reused(("text", style, align), lambda: Page.text(self, x, y, text, style, align))
        if artist:
            artist.set_text(text)
            artist.set_position((round(x), round(y + BASELINE * style.size)))

    def contourf(self, *arguments):
        super().contourf(*arguments)
        self.stale.append(self.made[-1])

    def frame(self, k):
        while self.stale:
            self.stale.pop().remove()
        self.used, self.seldom = {}, []
        return super().frame(k)


@contextmanager
def page_of(scene):
    """The scene's figure with its fixed parts, and nothing of gdviz's fast path."""
    stage = scene.staged(scene.size)
    page = stage.page
    page.figure.axes[-1].remove()  # the poses
    with styled(page.theme), matplotlib.rc_context({"animation.ffmpeg_path": get_ffmpeg_exe()}):
        yield page


def shown(scene, most):
    """Evenly chosen pictures, where a peer is too slow to draw them all."""
    return evenly(len(scene.timeline), most).tolist()


@contextmanager
def plain_animation(scene, pictures):
    with page_of(scene) as page:
        pen = FreshPen(page)
        frames = [pen.frame(k) for k in pictures]
        fixed = {artist for artists in pen.fixed.values() for artist in artists}
        yield ArtistAnimation(page.figure, [[a for a in frame if a not in fixed] for frame in frames], interval=40)


def plain(scene, path, pictures):
    """New artists for each frame, saved with `ArtistAnimation.save`."""
    with plain_animation(scene, pictures) as animation:
        animation.save(path, writer="ffmpeg" if path.suffix == ".mp4" else "pillow")


def encode(frames, size, path, filters=PALETTE_FILTERS):
    """RGBA frames piped to ffmpeg: through its palette filters for a GIF, and gdviz's x264 settings for an MP4."""
    source = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", "{}x{}".format(*size), "-r", "25", "-i", "-"]
    target = filters if path.suffix == ".gif" else x264_settings()
    command = [get_ffmpeg_exe(), "-y", "-loglevel", "error", *source, *target, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        for frame in frames:
            ffmpeg.stdin.write(frame)
    assert ffmpeg.returncode == 0


def steady_texts(scene):
    """The places of the texts that the expert knows to stay the same for long, such as a search's best score."""
    seen, pen = defaultdict(list), Mock()
    if hasattr(scene.result, "searches"):
        pen.text = lambda x, y, text, *_: seen[x, y].append(text)
        for k in range(len(scene.timeline)):
            for painter in scene.stage.page.painters:
                painter(pen, k)
    count = len(scene.timeline)
    return {place for place, texts in seen.items() if len(texts) == count and len(set(texts)) < count / 8}


def expert(scene, path, pictures, holds, steady=()):
    """Stock artists updated in place, blitted onto a cached backdrop, and piped to ffmpeg `holds` times each.

    Panels that seldom change become part of the backdrop until they do.
    """
    with page_of(scene) as page:
        pen, canvas = PoolPen(page, steady), page.figure.canvas
        canvas.draw()
        backdrop, renderer = canvas.copy_from_bbox(page.figure.bbox), canvas.get_renderer()

        def draw(under, artists):
            canvas.restore_region(under)
            for artist in artists:
                artist.draw(renderer)

        def frames():
            seldom, with_seldom = [], backdrop
            for k, hold in zip(pictures, holds):
                moving = pen.frame(k)
                if pen.seldom != seldom:
                    seldom = pen.seldom
                    draw(backdrop, pen.seldom_artists())
                    with_seldom = canvas.copy_from_bbox(page.figure.bbox)
                draw(with_seldom, moving)
                yield from [canvas.buffer_rgba()] * hold

        encode(frames(), scene.size, path)
