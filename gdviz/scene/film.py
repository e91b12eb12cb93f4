"""The frames of any ArtistAnimation, with its fixed parts drawn only once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gdviz.draw.layer import Layer, Pixels, pixels_of
from gdviz.draw.page import ThemedFigure
from gdviz.draw.style import styled
from gdviz.scene.internals import draw_as_if_saving, overridden, plotted_on
from gdviz.scene.parts import overhangs, parts_among

_WHITE = 255  # in every channel; it lies under a figure whose own background is transparent


class Surveyor(RendererAgg):
    """Notices when anything is drawn: every artist asks for a graphics context first."""

    touched = False

    def new_gc(self) -> Any:
        self.touched = True
        return super().new_gc()


MakeSurveyor = Callable[[int, int, float], Surveyor]  # from a width, a height and a dpi


class Film(ExitStack):
    """The Frames of a figure. Closing it puts the figure back as it was.

    One survey of the figure finds the order in which things are drawn. All that lies under the first moving
    artist becomes the backdrop, and each run of fixed artists above it becomes a layer. Where the frames change the
    figure's layout, each is drawn whole instead.
    """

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
        self.size = (int(self.figure.bbox.width + 1e-8), int(self.figure.bbox.height + 1e-8))
        self._order: dict[Any, int] = {}
        self._fixed: list[Any] = []  # what every frame draws above the backdrop
        self._depth_sorted: dict[Any, list[Any]] = {}
        self._backdrop: Any = None
        self._surveyor = surveyor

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
        # A fixed salt and no date give the same bytes every time.
        style = styled(self.figure.theme) if isinstance(self.figure, ThemedFigure) else nullcontext()
        with style, rc_context({"svg.hashsalt": "gdviz"}), self.showing(self.frames[-1]):
            self.figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})

    def _redrawn(self, index: int) -> Pixels:
        pixels = pixels_of(self._renderer)
        pixels.fill(_WHITE)
        with self.showing(self.frames[index]):
            if engine := self.figure.get_layout_engine():
                engine.execute(self.figure)  # drawing runs it a second time, after which it rests
            draw_as_if_saving(self.figure, self._renderer)
        return pixels

    def _survey(self) -> None:
        self._settle_layout()
        sheet = self._renderer
        pixels_of(sheet).fill(_WHITE)

        def reach(item: Any, _renderer: Any = None) -> None:
            if not self._order:
                self._backdrop = pixels_of(sheet).copy()
                sheet.clear()
            elif sheet.touched:
                self._fixed.append(Layer.lift(sheet))
                self._order[self._fixed[-1]] = len(self._order)
            sheet.touched = False
            self._order.setdefault(item, len(self._order))

        stand_ins: dict[Any, Any] = {artist: artist for artist in self._moving}
        with ExitStack() as stack:
            # In 3D, surfaces change places with every frame; they are drawn together, far ones first.
            for axes in {a.axes for a in self._moving if hasattr(a, "do_3d_projection")}:
                if axes is not None and getattr(axes, "computed_zorder", False):
                    solids = [a for a in plotted_on(axes) if isinstance(a, Collection | Patch)]
                    self._depth_sorted[axes] = solids
                    stack.enter_context(overridden(axes, "computed_zorder", False))
                    for solid in solids:
                        stand_ins[solid] = axes
                        stack.enter_context(overridden(solid, "zorder", axes.xaxis.get_zorder() + 1))
            for artist, stand_in in stand_ins.items():
                stack.enter_context(overridden(artist, "draw", partial(reach, stand_in)))
            draw_as_if_saving(self.figure, self._renderer)
        reach(None)
        self._fixed += [axes for axes in self._depth_sorted if axes in self._order]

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
