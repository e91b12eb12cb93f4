"""A search for the thresholds with the best QWK, on saved predictions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gdviz.data.builtin import DIAMOND_SCORES, is_built_in
from gdviz.data.grades import predictions_of, score_candidates
from gdviz.data.table import Table, table_of
from gdviz.errors import InputError, listing, plural, quoted
from gdviz.export.files import check_destination
from gdviz.export.sheets import write_tables
from gdviz.grading.exact import graded
from gdviz.layouts.command import Memo, command
from gdviz.layouts.contest import Contest, searches_of
from gdviz.layouts.naming import counted
from gdviz.layouts.searching import arrange_race, arrange_search
from gdviz.layouts.standards import Standards
from gdviz.options.settings import Graded, ThresholdsSettings
from gdviz.report import note
from gdviz.scene.numbers import fixed
from gdviz.scene.scene import Scene
from gdviz.scene.script import Clock, Script
from gdviz.scene.words import Words

_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".data", ".xlsx", ".parquet", ".zip", ".gz", ".bz2", ".xz"}


def search_script(
    standards: Standards, memo: Memo, settings: Graded, inputs: Sequence[Path | None], multiclass: float | None = None
) -> Script:
    say, contest = Words(settings.lang), Contest.of(standards, settings, memo)
    predictions, names = standards.predictions, contest.names(say)
    racing, count = len(names) > 1, standards.grades - 1
    title = (
        say("{n} ways to find the thresholds", n=len(names)) if racing else say("Where should a score become a grade?")
    )
    if racing:
        doing = contest.optimum_phrase(say)
    elif count == 1:
        doing = say("{search} seeks the threshold with the best QWK", search=names[0])
    else:
        doing = say("{search} seeks the {n} thresholds with the best QWK", search=names[0], n=count)
    own_table = not (predictions.table.built_in or predictions.table.label) and predictions.score_column
    shown = contest.clock

    def alt() -> str:
        return say(
            "{title}: QWK goes from {baseline} with {name} to {found}; the exact optimum is {best}.",
            title=(settings.title or title).rstrip("?？.。"),
            baseline=fixed(standards.baseline_qwk, 4),
            name=standards.baseline_name(say),
            found=fixed(max(run[-1].best_qwk for run in contest.runs), 4),
            best=fixed(standards.best.qwk, 4),
        )

    return Script(
        title=title,
        subtitle=[
            counted(predictions.table, len(predictions.y), say),
            say("quadratic weighted kappa (QWK)") * racing,
            doing,
            say("out-of-fold predictions") if predictions.table.built_in or multiclass is not None else "",
            say("scores: {name}", name=predictions.score_column)
            if own_table and predictions.score_column != "prediction"
            else "",
        ],
        clock=Clock(
            say("trial"), [f"{trial}/{contest.end}" for trial in shown], [trial / contest.end for trial in shown]
        ),
        frames=lambda: [tuple(trials) if racing else trials[0] for trials in contest.frames],
        arrange=partial(arrange_race if racing else arrange_search, contest),
        alt=alt,
        height=800 if racing else 850,
        summary=lambda: contest.summary() | ({} if multiclass is None else {"multiclass_qwk": multiclass}),
        report=partial(contest.report, multiclass),
        sheet=contest.sheet,
        inputs=inputs,
        hint="Drag a threshold to try your own.",
    )


def _scores_table(data: Any, settings: ThresholdsSettings) -> Table:
    if isinstance(data, tuple | list) and len(data) == 2:
        truth, scores = (
            part.array if isinstance(part, pd.Series) else part if isinstance(part, pd.Categorical) else np.ravel(part)
            for part in data
        )
        if len(truth) != len(scores):
            raise InputError(
                f"y_true has {len(truth):,} grades and y_pred {len(scores):,} scores. Give one of each a row."
            )
        data = {"label": truth, "prediction": scores}
    elif is_built_in(data, ["diamonds"]):
        data = DIAMOND_SCORES
    return table_of(data, settings)


def _standards(table: Table, memo: Memo, settings: ThresholdsSettings) -> Standards:
    chosen = (settings.label, settings.prediction, settings.order)
    return memo(lambda: Standards(predictions_of(table, *chosen)), "standards", *chosen)


def _graded(new: Table, standards: Standards) -> pd.DataFrame:
    """The new table as it was typed, with a `grade` column."""
    predictions = standards.predictions
    column = new.find(predictions.score_column) if new.reading.has_header else None
    candidates = (
        [column] if column else score_candidates(new, new.find(predictions.label) if new.reading.has_header else None)
    )
    if len(candidates) != 1:
        could_be = f"; it could be {listing(c.name for c in candidates)}" if candidates else ""
        raise InputError(
            f"{new.name} has no column {quoted(predictions.score_column)} of scores{could_be}. Rename one."
        )
    scores = candidates[0].numbers()
    known = np.isfinite(scores)
    if not known.all():
        note(f"The grade is left empty in {plural((~known).sum(), 'row')} of {new.name} with no finite score.")
    if known.any():
        standards.note_shift(scores[known], new.name)
    grades = np.array(predictions.spelled(), dtype=object)[graded(scores, standards.best.thresholds)]
    name = "grade"
    while name in new.columns:
        name = f"predicted_{name}"
    if name != "grade":
        note(f'{new.name} already has a "grade" column, so the new one is {quoted(name)}.')
    table = pd.DataFrame(
        {one.name: new.as_typed(one) for one in new.columns.values()} | {name: np.where(known, grades, "")}
    )
    return table.rename(columns={one.name: "" for one in new.columns.values() if one.unnamed})


@command(ThresholdsSettings)
def thresholds(settings: ThresholdsSettings, data: Any = "diamonds") -> Scene:
    """A search for the thresholds with the best QWK. `data` is a table of predictions or a pair (y_true, y_pred)."""
    searches_of(settings)  # refused before a large table is read
    table, memo = _scores_table(data, settings), Memo()
    new = None if settings.apply is None else table_of(settings.apply, settings)
    inputs, tables = [table.path, new.path if new else None], {}
    if new and settings.out_dir:
        stem = Path(new.path or "scores")
        while stem.suffix.lower() in _TABLE_SUFFIXES:
            stem = stem.with_suffix("")
        path = Path(settings.out_dir) / f"{stem.name}_graded.csv"
        check_destination(path, inputs)
        tables[path] = _graded(new, _standards(table, memo, settings))
    scene = Scene.scripted(
        lambda now: search_script(_standards(table, memo, now), memo, now, [*inputs, *tables]), settings
    )
    scene.files += write_tables(tables, inputs)
    return scene
