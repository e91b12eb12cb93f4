"""A Study as figures: the JSON summary, the printed report and the CSV."""

from gdviz.arrays import Sheet
from gdviz.errors import plural, quoted
from gdviz.grading.study import Study
from gdviz.grading.validation import HeldOut
from gdviz.options.spec import spelled
from gdviz.wording.numbers import MINUS, percent, significant
from gdviz.wording.tables import shown, table
from gdviz.wording.words import Words


def _held_out_figures(held_out: HeldOut, key: str) -> dict[str, object]:
    return {f"held_out_{key}": held_out.score, "standard_error": held_out.standard_error}


def summary_of(study: Study) -> dict[str, object]:
    baselines, advice, extras, key = study.baselines, study.advice, study.extras, study.metric.key
    runs = [
        {"search": search.name, **search.keys, "trials": len(run)}
        | {key: run[-1].best_score, "thresholds": run[-1].best_thresholds}
        for search, run in zip(study.searches, study.runs)
    ]
    best = {key: baselines.best.score, "thresholds": baselines.best.thresholds}
    best |= _held_out_figures(advice.held_out, key)
    if baselines.is_binary:
        counts = baselines.space.counts(baselines.best.thresholds)
        best |= {"interval": advice.interval, "precision": counts.precision[0], "recall": counts.recall[0]}
    summary: dict[str, object] = {
        "rows": len(baselines.predictions.y),
        "labels": baselines.predictions.labels,
        "metric": str(study.metric),
        f"rounding_{key}": baselines.baseline_score if baselines.rounds else None,
        f"baseline_{key}": baselines.baseline_score,
        "baseline_thresholds": baselines.space.baseline,
        "runs": runs,
        "best": best,
        "keep_baseline": advice.keeps_baseline,
        "keep_rounding": baselines.rounds and advice.keeps_baseline,
        "advised_thresholds": advice.thresholds,
    }
    if study.own is not None:
        summary["own"] = {key: study.own.score, "thresholds": study.own.thresholds}
    if extras.multiclass_score is not None:
        summary[f"multiclass_{key}"] = extras.multiclass_score
    if extras.twinless:
        summary["no_twin"] = {"rows": extras.twinless[0]} | _held_out_figures(extras.twinless[1], key)
    return summary


def _table(study: Study) -> str:
    baselines, extras, say, decimals = study.baselines, study.extras, Words("en"), study.metric.decimals + 2
    scores = [] if extras.multiclass_score is None else [("multiclass", extras.multiclass_score)]
    model = "regression, " if scores else ""
    scores.append((model + baselines.baseline_name(say), baselines.baseline_score))
    for name, search, run in zip(study.names(say), study.searches, study.runs):
        if search.name != "exact" and not study.is_sweep:
            scores.append((f"{model}{name}, {plural(len(run), 'trial')}", run[-1].best_score))
    if study.own is not None:
        scores.append(("your threshold" if baselines.is_binary else "your thresholds", study.own.score))
    scores.append((f"{model}exact optimum", baselines.best.score))
    held_out = [("  the same on held-out rows", study.advice.held_out)]
    if extras.twinless:
        held_out.append((f"  on the {extras.twinless[0]:,} of them with no twin", extras.twinless[1]))
    rows = [[name, shown(score, f".{decimals}f")] for name, score in scores]
    rows += [[name, figure.written(decimals).replace(MINUS, "-")] for name, figure in held_out]
    return table([["", study.metric.caption], *rows])


def _about_rows(study: Study) -> str:
    baselines, predictions = study.baselines, study.baselines.predictions
    labels, rows = predictions.labels, len(predictions.y)
    if baselines.is_binary:
        kinds = f"{percent(baselines.counts[1] / rows)} are yes ({quoted(labels[1])})"
    else:
        kinds = f"{len(labels)} grades, from {labels[0]} to {labels[-1]}"
    folds = "" if predictions.folds is None else f"; held out by their {predictions.folds.max() + 1} folds"
    return f"{rows:,} rows; {kinds}{folds}"


def _advice(study: Study) -> str:
    baselines, advice = study.baselines, study.advice
    noun = "threshold" if baselines.is_binary else "thresholds"
    written = baselines.written(advice.thresholds, study.extras.new_scores)
    if advice.keeps_baseline:
        name = baselines.baseline_name(Words("en"))
        keep = {"plain rounding": "rounding", "matching shares": f"the share-matching {noun}"}.get(name, name)
        lines = [f"On held-out rows the optimum does not beat the baseline, so keep {keep}."]
        lines.append(f"{noun.capitalize()} to use: {written}")
    else:
        lines = [f"Best {noun}: {written}"]
    if advice.interval:
        counts = baselines.space.counts(advice.thresholds)
        precision, recall = percent(counts.precision[0]), percent(counts.recall[0])
        low, high = (significant(end).replace(MINUS, "-") for end in advice.interval)
        lines.append(f"A score above it is a yes, with precision {precision} and recall {recall}.")
        at = f"{baselines.written(baselines.best.thresholds)}, and " if advice.keeps_baseline else ""
        lines.append(f"The optimum is {at}between {low} and {high} in 90% of resamples.")
    return "\n".join(lines)


def report_of(study: Study) -> str:
    return "\n\n".join([_about_rows(study), _table(study), _advice(study)])


def sheet_of(study: Study) -> Sheet:
    key, thresholds = study.metric.key, [f"threshold_{i}" for i in range(1, study.baselines.grades)]
    names = [spelled(search.name, search.keys) for search in study.searches]
    return ["search", "trial", key, f"best_{key}", *thresholds], (
        (name, trial.trial, trial.score, trial.best_score, *trial.thresholds.tolist())
        for name, run in zip(names, study.runs)
        for trial in run
    )
