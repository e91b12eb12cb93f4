"""Several moments of a scene on one sheet, under one title."""

import math
from typing import TYPE_CHECKING

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from gdviz.draw.box import Box
from gdviz.draw.page import DESIGNED, SMALLEST, Page
from gdviz.draw.style import styled
from gdviz.scene.arranging import height_of_panels
from gdviz.scene.captions import room_for_captions
from gdviz.scene.stage import Stage, draw_title

if TYPE_CHECKING:
    from gdviz.scene.scene import Scene

_CLOCK_HEIGHT = 56


class _Still(Artist):
    """One picture of a Stage, drawn at a place on another page."""

    def __init__(self, stage: Stage, picture: int, sheet: Page, box: Box) -> None:
        super().__init__()
        self._stage, self._picture, self._sheet, self._box = stage, picture, sheet, box

    def draw(self, renderer: RendererBase) -> None:
        figure, outer = self._stage.page.figure, self._sheet.figure
        left, top, right, bottom = self._box
        corners = self._sheet.transform.transform([(left, bottom), (right, top)])
        figure.set_dpi(outer.dpi)
        figure.bbox_inches.set_points(corners / outer.dpi)
        for pose in self._stage.poses:
            pose.set_visible(pose.index == self._picture)
        figure.draw(renderer)


def _columns(count: int) -> int:
    return count if count <= 3 else math.ceil(math.sqrt(count))


def sheet_of_stills(scene: "Scene") -> Figure:
    """It is as wide as the scene, or as its stills need."""
    stills, (wanted, *given) = scene.timeline.stills, scene.settings.size
    columns = _columns(len(stills))
    width = max(wanted // columns, min(wanted, scene.least_still_width))
    scale = max(min(1.0, width / SMALLEST[0]), width / DESIGNED[0])
    height = (
        width * given[0] / wanted if given else height_of_panels(scene) * width / DESIGNED[0] + _CLOCK_HEIGHT * scale
    )
    captions = [text for picture, text in scene.timeline.captions.items() if picture in stills]
    height = math.ceil(
        max(height, SMALLEST[1] * scale) + room_for_captions(captions, scene.theme, width / scale) * scale
    )
    stage = Stage(scene, (width, height), scale, on_sheet=True)
    scale, cell, rows = stage.page.scale, stage.page.box, math.ceil(len(stills) / columns)
    with styled(scene.theme):
        trial = Page((columns * width, rows * height), scale, scene.theme, scene.say)
        top = math.ceil(scale * draw_title(scene, trial, None).top) if scene.settings.header else 0
        sheet = Page((columns * width, rows * height + top), scale, scene.theme, scene.say)
        draw_title(scene, sheet, None)
    for place, picture in enumerate(stills):
        left, down = place % columns * cell.width, top / scale + place // columns * cell.height
        sheet.figure.add_artist(_Still(stage, picture, sheet, cell.inset(left, down, -left, -down)))
    return sheet.figure
