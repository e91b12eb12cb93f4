"""The frames of any ArtistAnimation, with its fixed parts drawn only once."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib import collections, rc_context
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gdviz.draw.layer import Layer, Pixels, pixels_of
from gdviz.draw.page import ThemedFigure
from gdviz.draw.style import styled
from gdviz.scene.internals import draw_as_if_saving, overridden, plotted_on
from gdviz.scene.parts import overhangs, parts_among
from gdviz.scene.survey import WHITE, MakeSurveyor, Survey, Surveyor, pixel_size


def save_vectors(figure: Figure, path: Path) -> None:
    """As SVG or PDF. A fixed salt and no date give the same bytes every time, and TrueType keeps a PDF's text text."""
    style = styled(figure.theme) if isinstance(figure, ThemedFigure) else nullcontext()
    date = "Date" if path.suffix == ".svg" else "CreationDate"
    with style, rc_context({"svg.hashsalt": "gdviz", "pdf.fonttype": 42}):
        figure.savefig(path, metadata={date: None, "Creator": None})


class Film(ExitStack):
    """The Frames of a figure. Closing it puts the figure back as it was.

    One survey of the figure finds the order in which things are drawn. All that lies under the first moving
    artist becomes the backdrop, and each run of fixed artists above it becomes a layer. Where the frames change the
    figure's layout, each is drawn whole instead.
    """

    pauses: Collection[int] = ()
    is_timed = False

    def __init__(
        self,
        figure: Figure,
        ticks: Iterable[Iterable[Artist]],
        fps: float,
        dpi: float | None = None,
        surveyor: MakeSurveyor = Surveyor,
    ) -> None:
        """`ticks` are the frames of an ArtistAnimation: the artists to show at each tick of the frame rate."""
        super().__init__()
        self.figure, self.fps = figure, fps
        runs = [(frame, len(list(same))) for frame, same in groupby(map(tuple, ticks))]
        self.frames, self.holds = [frame for frame, _ in runs], [hold for _, hold in runs]
        artists = list(dict.fromkeys(artist for frame in self.frames for artist in frame))
        self.callback(self._restore, [(a, a.get_visible(), a.get_animated()) for a in artists])
        # A title or label that is in every frame, as the result of `set_title` often is, is simply fixed.
        parts = parts_among(artists)
        constant = parts.intersection(*self.frames)
        self._parts_move = parts != constant
        self.frames = [tuple(artist for artist in frame if artist not in constant) for frame in self.frames]
        self._moving = [artist for artist in artists if artist not in constant]
        for artist in artists:
            artist.set_animated(False)
            artist.set_visible(artist in constant)
        if dpi and dpi != self.figure.dpi:
            self.callback(self.figure.set_dpi, self.figure.dpi)
            self.figure.set_dpi(dpi)
        self.size = pixel_size(figure)
        self._order: dict[Any, int] = {}
        self._fixed: list[Any] = []  # what every frame draws above the backdrop
        self._depth_sorted: dict[Any, list[Any]] = {}
        self._backdrop: Any = None
        self._surveyor = surveyor

    def keep_only(self, index: int) -> None:
        self.frames, self.holds, self.pauses = [self.frames[index]], [1], ()

    @cached_property
    def _renderer(self) -> Surveyor:
        return self._surveyor(*self.size, self.figure.dpi)

    @cached_property
    def _is_redrawn(self) -> bool:
        """Whether the frames move the rest of the figure about, so that nothing can be drawn only once."""
        return self._parts_move or (bool(self.figure.get_layout_engine()) and self._margins_vary())

    def _margins_vary(self) -> bool:
        margins = []
        for frame in self.frames:
            with self.showing(frame):
                margins.append(overhangs(frame, self._renderer))
        return any(margin != margins[0] for margin in margins)

    @staticmethod
    def _restore(states: list[tuple[Artist, bool, bool]]) -> None:
        for artist, visible, animated in states:
            artist.set_visible(visible)
            artist.set_animated(animated)

    @contextmanager
    def showing(self, artists: tuple[Artist, ...]) -> Iterator[None]:
        for artist in artists:
            artist.set_visible(True)
        try:
            yield
        finally:
            for artist in artists:
                artist.set_visible(False)

    def _settle_layout(self) -> None:
        if engine := self.figure.get_layout_engine():
            with self.showing(self.frames[0]):
                engine.execute(self.figure)
                engine.execute(self.figure)  # a constrained layout moves once more before it rests
            self.figure.set_layout_engine("none")
            self.callback(self.figure.set_layout_engine, engine)

    def save_last_as_vectors(self, path: Path) -> None:
        with self.showing(self.frames[-1]):
            save_vectors(self.figure, path)

    def _redrawn(self, index: int) -> Pixels:
        pixels = pixels_of(self._renderer)
        pixels.fill(WHITE)
        with self.showing(self.frames[index]):
            if engine := self.figure.get_layout_engine():
                engine.execute(self.figure)  # drawing runs it a second time, after which it rests
            draw_as_if_saving(self.figure, self._renderer)
        return pixels

    def _survey(self) -> None:
        self._settle_layout()
        stand_ins: dict[Any, Any] = {artist: artist for artist in self._moving}
        with ExitStack() as stack:
            # In 3D, surfaces change places with every frame; they are drawn together, far ones first.
            for axes in {a.axes for a in self._moving if hasattr(a, "do_3d_projection")}:
                if axes is not None and getattr(axes, "computed_zorder", False):
                    solids = [a for a in plotted_on(axes) if isinstance(a, collections.Collection | Patch)]
                    self._depth_sorted[axes] = solids
                    stack.enter_context(overridden(axes, "computed_zorder", False))
                    for solid in solids:
                        stand_ins[solid] = axes
                        stack.enter_context(overridden(solid, "zorder", axes.xaxis.get_zorder() + 1))
            self._backdrop, order = Survey.of(self.figure, self._renderer, stand_ins)
        self._order = {item: place for place, item in enumerate(order)}
        self._fixed = [item for item in order if isinstance(item, Layer) or item in self._depth_sorted]

    def pixels(self, index: int) -> Pixels:
        """Frame `index`. The array is reused by the next call."""
        if self._is_redrawn:
            return self._redrawn(index)
        if self._backdrop is None:
            self._survey()
        frame, renderer = self.frames[index], self._renderer
        pixels = pixels_of(renderer)
        pixels[:] = self._backdrop
        with self.showing(frame):
            for item in sorted({*self._fixed, *frame} & self._order.keys(), key=self._order.__getitem__):
                if item in self._depth_sorted:
                    solids = [solid for solid in self._depth_sorted[item] if solid.get_visible()]
                    for solid in sorted(solids, key=lambda solid: solid.do_3d_projection(), reverse=True):
                        solid.draw(renderer)
                else:
                    if hasattr(item, "do_3d_projection"):
                        item.do_3d_projection()
                    item.draw(renderer)
        return pixels
