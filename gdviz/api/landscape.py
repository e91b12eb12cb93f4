"""Optimizers' paths over a loss surface."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from gdviz.api.command import Memo, command
from gdviz.data.builtin import is_built_in
from gdviz.data.table import Table, table_of
from gdviz.draw.box import Box
from gdviz.draw.legend import Legend
from gdviz.draw.page import Page
from gdviz.layouts import surfaces
from gdviz.layouts.decision import diverged_phrases
from gdviz.layouts.standings import race_alt, race_curves, run_entries
from gdviz.options.settings import LandscapeSettings
from gdviz.panels.loss import draw_loss
from gdviz.panels.readout import Readout
from gdviz.panels.surface.contours import draw_contours
from gdviz.panels.surface.relief import draw_relief
from gdviz.panels.surface.terrain import Terrain
from gdviz.player.steering import dials_of
from gdviz.report import note
from gdviz.scene.scene import Scene
from gdviz.scene.script import Script
from gdviz.solver.functions import FUNCTIONS, Function, function_of
from gdviz.solver.naming import batch_phrase, captions, rate_phrase, specs_of, tight
from gdviz.wording.numbers import NOTHING
from gdviz.wording.words import Words

_OPTIMIZERS = ("gd", "adagrad", "momentum", "adam")
_STEPS = 60
_OVERLAPPING = {"classes": ("Adelie", "Chinstrap"), "features": ("flipper_length_mm", "body_mass_g")}


@dataclass(frozen=True)
class _Picture:
    surface: surfaces.Surface
    names: list[str]
    view: str

    @cached_property
    def terrain(self) -> Terrain:
        return self.surface.terrain()

    def _readouts(self, page: Page) -> list[Readout]:
        """With every column, and with the loss alone."""
        race, loss = self.surface.race, page.say("loss")
        tables = []
        for run, at in zip(race.runs, race.at):
            columns, lost = self.surface.columns(run, at), race.lost(run)
            tables.append(
                {
                    name: [NOTHING if gone else text for text, gone in zip(texts, lost)]
                    for name, texts in columns.items()
                }
            )
        entries = run_entries(page, self.names)
        return [
            Readout(
                page, {}, headings, [(entry, [table[h] for h in headings]) for entry, table in zip(entries, tables)]
            )
            for headings in (list(tables[0]), [loss])
        ]

    def _legend(self, page: Page, box: Box) -> Legend:
        """Each run with its learning rate, its batch where those differ, and its fate if it diverged."""
        race, say = self.surface.race, page.say
        batches = [batch_phrase(spec, race.rows, say) for spec in race.specs]
        names = []
        for name, run, spec, batch in zip(self.names, race.runs, race.specs, batches):
            parts = [tight(rate_phrase(spec, say)), batch * (len(set(batches)) > 1)]
            parts += diverged_phrases(run, say)[:1] * (run.diverged_at is not None)
            names.append(f"{name} {', '.join(part for part in parts if part not in name)}".strip())
        legend = Legend(page, run_entries(page, names), box.width, 4 if box.height > 400 else 2)
        return legend if legend.whole else Legend(page, run_entries(page, self.names), box.width, 3)

    def _draw_loss(self, page: Page, box: Box) -> None:
        surface, race = self.surface, self.surface.race
        curves = race_curves(page, race, self.names, 0.45 * box.width - 24)
        clock = page.say("Epochs") if race.by_epoch else page.say("Steps")
        draw_loss(page, box, curves, race.shown_end, surface.details, clock, surface.floor(), log=True)

    def arrange(self, page: Page, box: Box) -> None:
        legend = self._legend(page, box)
        box, foot = box.split_bottom(legend.height, 4 if page.compact else 10)
        legend.draw(foot)
        column, readouts = None, self._readouts(page)
        if box.width >= 640 and box.width > 1.15 * box.height:
            box, column = box.split_right(min(max(340, readouts[0].width()), 0.42 * box.width), 24)
        elif box.height >= 560:
            box, column = box.split_bottom(max(190, 0.3 * box.height), 14)
        if column:
            beside = column.width > 660
            width = 380 if beside else column.width
            spare = column.height - (0 if beside else 210)
            if readout := next((one for one in readouts if one.width() <= width and one.height <= spare), None):
                card, column = (
                    column.split_right(column.width - width - 24, 24)
                    if beside
                    else column.split_top(readout.height, 18)
                )
                readout.draw(card.split_top(readout.height)[0])
            self._draw_loss(page, column)
        locate = (draw_relief if self.view == "3d" else draw_contours)(page, box, self.terrain, self.surface.race.at)

        def click(event: str, x: float, y: float, k: int) -> bool | dict[str, Any]:
            if event != "press" or (point := locate(x, y)) is None:
                return False
            return {"start": [float(f"{number:.4g}") for number in self.surface.start_at(np.array(point))]}

        page.pointers.append(click)


def _script(source: Table | Function, preset: dict[str, Any], memo: Memo, settings: LandscapeSettings) -> Script:
    say = Words(settings.lang)
    specs = specs_of(settings.optimizers or _OPTIMIZERS, settings.l2)
    settings = replace(settings, **{name: value for name, value in preset.items() if name not in settings.given()})
    if not (settings.steps or settings.epochs):
        settings = replace(settings, steps=_STEPS)
    if isinstance(source, Function):
        surface = surfaces.of_function(source, specs, settings, memo)
    else:
        surface = surfaces.of_table(source, specs, settings, memo)
    race = surface.race
    names = captions(race.specs, race.rows, say)
    only = {spec.caption for spec in specs}

    def summary() -> dict[str, Any]:
        return surface.summary() | {"clock": "epoch" if race.by_epoch else "step", "runs": race.summaries()}

    return race.script(
        say,
        summary,
        title=surface.title,
        subtitle=[say(only.pop()) if len(only) == 1 else "", *surface.phrases],
        arrange=_Picture(surface, names, settings.view).arrange,
        alt=partial(race_alt, race, names, settings.title or surface.title, say),
        inputs=surface.inputs,
        hint="Click the surface to start from there.",
        dials=dials_of(race, lambda specs: {"optimizers": specs}),
    )


@command(LandscapeSettings)
def landscape(settings: LandscapeSettings, data: Any = None) -> Scene:
    """Optimizers' paths over a loss surface. `data` is a table, a test function's name, or a function f(x, y)."""
    specs_of(settings.optimizers or _OPTIMIZERS, settings.l2)  # refused before a large table is read
    preset: dict[str, Any] = {}
    source: Table | Function
    if is_built_in(data, FUNCTIONS):
        source = FUNCTIONS[data.lower()]
    elif callable(data):
        source = function_of(data)
    else:
        source = table_of("penguins" if data is None else data, settings)
        if data is None and not settings.label:
            preset = _OVERLAPPING
            note("With no DATA this is penguins: Adelie and Chinstrap, which overlap, by flipper length and mass.")
    return Scene.scripted(partial(_script, source, preset, Memo()), settings)
