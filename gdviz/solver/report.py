"""The summary of an experiment as text, for the command line."""

import math
from statistics import median
from typing import Any

import numpy as np

from gdviz.solver.repeats import FEWEST_TELLING_SEEDS
from gdviz.wording.tables import shown, table

_COLUMNS = {
    "batch": ("batch", ","),
    "lr": ("lr", "g"),
    "steps": ("steps", ","),
    "evaluations": ("evaluations", ","),
    "x": ("x", ".6g"),
    "y": ("y", ".6g"),
    "loss": ("loss", ".4g"),
    "error": ("mean |y-p|", ".4g"),
    "accuracy": ("accuracy", ".1%"),
    "r2": ("R2", ".4g"),
    "test_loss": ("test loss", ".4g"),
    "test_accuracy": ("test accuracy", ".1%"),
    "test_r2": ("test R2", ".4g"),
    "best_test_step": ("best test step", ","),
}

_MOST_TERMS_LISTED = 10


def _seeds_report(summary: dict[str, Any]) -> str:
    runs, winner = summary["runs"], summary.get("winner")
    first, count = runs[0]["seeds"][0], len(runs[0]["seeds"])
    is_penalised = any(
        one["loss"] and not math.isclose(one["ranked_loss"], one["loss"]) for run in runs for one in run["seeds"]
    )
    loss = "test loss" if "test_loss" in first else "loss less the penalty" if is_penalised else "loss"
    rows = [[f"over {count} seeds", "wins", f"median {loss}", "lowest", "highest"]]
    for run in runs:
        losses = sorted(math.inf if one["ranked_loss"] is None else one["ranked_loss"] for one in run["seeds"])
        rows.append([run["name"], str(run["wins"]), *(f"{x:.4g}" for x in (median(losses), losses[0], losses[-1]))])
    lines = [f"The first table is for seed {first['seed']}.", "", table(rows), ""]
    for lead in summary.get("leads", ()):
        verdict = "the gap is within the noise" if lead["within_noise"] else "a clear gap"
        if lead["exact"]:
            verdict = "no seed changes either"
        if lead["ahead"] or lead["behind"]:
            lines.append(f"{winner} beats {lead['run']} on {lead['ahead']} of {count} seeds: {verdict}.")
        else:
            lines.append(f"{winner} and {lead['run']} tie on every seed.")
    if count < FEWEST_TELLING_SEEDS and any(lead["within_noise"] for lead in summary.get("leads", ())):
        lines.append(f"It takes {FEWEST_TELLING_SEEDS} seeds or more to tell a gap from noise.")
    return "\n".join(lines).strip()


def runs_report(summary: dict[str, Any]) -> str:
    runs, lines = summary["runs"], []
    if "label" in summary:
        classes = f" ({', '.join(map(str, summary['classes']))})" if "classes" in summary else ""
        lines.append(f"{summary['rows']:,} rows; {summary['label']}{classes} from {', '.join(summary['features'])}")
    columns = {key: column for key, column in _COLUMNS.items() if all(key in run for run in runs)}
    columns |= {key: (name, ".6g") for key, name in zip("xy", summary.get("variables", ()))}
    if all(run.get("evaluations") == run["steps"] for run in runs):
        columns.pop("evaluations", None)
    if "pushing" in runs[0]:  # its error is just the share of the rows that are wrong
        del columns["error"]
    if "r2" in columns:
        columns |= {"error": ("mean |y-fit|", ".6g"), "loss": ("loss", ".7g")}
    rows = [["run" if summary.get("vary") else "optimizer", *(heading for heading, _ in columns.values())]]
    rows += [[run["name"], *(shown(run[key], form) for key, (_, form) in columns.items())] for run in runs]
    if len(runs) > 1:
        clock = summary["clock"]
        rows[0].append(f"95% by {clock}")
        for row, run in zip(rows[1:], runs):
            settled = run[f"settled_{clock}"]
            row.append("never" if settled is None else shown(settled, ".2f" if clock == "epoch" else ","))
    rows[0].append("")
    for row, run in zip(rows[1:], runs):
        row.append(f"diverged at step {run['diverged_at']:,}" if run["diverged"] else "")
    lines.append(table(rows))
    if "seeds" in runs[0]:
        lines.append(_seeds_report(summary))
    if summary.get("minimum") is not None:
        lines.append(f"The lowest possible loss is {summary['minimum']:{columns['loss'][1]}}.")
    if "layers" in summary:
        sizes = "-".join(map(str, summary["layers"]))
        layers = f", in layers of {sizes}; --json lists them" if sizes else ""
        lines.append(f"The network has {summary['parameters']:,} parameters{layers}.")
    elif len(runs) == 1 and runs[0].get("w") is not None:
        w, b = np.atleast_2d(runs[0]["w"]), np.atleast_1d(runs[0]["b"])
        if w.shape[1] > _MOST_TERMS_LISTED:
            return "\n\n".join([*lines, f"The model has {w.size:,} weights; --json lists them."])
        weights = [["w", *summary.get("terms", summary["features"]), "b"]]
        for name, row, bias in zip(summary.get("classes", [summary["label"]])[-len(w) :], w, b):
            weights.append([str(name), *(shown(float(value), ".6g") for value in (*row, bias))])
        lines.append(table(weights))
    return "\n\n".join(lines)
