"""One drawing of a figure that finds what lies under, between and above its moving artists."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from gdviz.draw.layer import Layer, Pixels, pixels_of
from gdviz.scene.internals import draw_as_if_saving, overridden

WHITE = 255  # in every channel; it lies under a figure whose own background is transparent


class Surveyor(RendererAgg):
    """Notices when anything is drawn: every artist asks for a graphics context first."""

    touched = False

    def new_gc(self) -> Any:
        self.touched = True
        return super().new_gc()


MakeSurveyor = Callable[[int, int, float], Surveyor]  # from a width, a height and a dpi


def pixel_size(figure: Figure) -> tuple[int, int]:
    return int(figure.bbox.width + 1e-8), int(figure.bbox.height + 1e-8)


class Survey(NamedTuple):
    backdrop: Pixels  # all that lies under the first moving artist
    order: list[Any]  # what stands for each moving artist, and a Layer for each run of fixed ones above it

    @classmethod
    def of(cls, figure: Figure, sheet: Surveyor, stand_ins: Mapping[Artist, Any]) -> "Survey":
        """The moving artists are the keys of `stand_ins`, and are not drawn."""
        backdrops: list[Pixels] = []
        order: dict[Any, None] = {}
        pixels_of(sheet).fill(WHITE)

        def reach(item: Any, _renderer: Any = None) -> None:
            if not backdrops:
                backdrops.append(pixels_of(sheet).copy())
                sheet.clear()
            elif sheet.touched:
                order[Layer.lift(sheet)] = None
            sheet.touched = False
            order.setdefault(item)

        with ExitStack() as stack:
            for artist, stand_in in stand_ins.items():
                stack.enter_context(overridden(artist, "draw", partial(reach, stand_in)))
            draw_as_if_saving(figure, sheet)
        reach(None)
        return cls(backdrops[0], list(order)[:-1])
