"""Training on a table, with advice for when it goes badly."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gdviz.arrays import Array
from gdviz.data.choosing import rival_labels
from gdviz.errors import listing
from gdviz.layouts.course import Course
from gdviz.report import note
from gdviz.solver.problem import Problem
from gdviz.solver.runs import Linear

_NEAR_GUESSING = 0.1  # of the way from always guessing the commonest class to being always right


def course_of(problem: Problem, start: Array) -> Course[Linear]:
    advice = "Try a smaller lr" + ("." if problem.standardize else ", or standardising.")
    return Course(problem.objective, problem.on_sample, start, partial(Linear, problem=problem), advice)


def note_if_guessing(problem: Problem, runs: Sequence[Linear], guessed_label: bool) -> None:
    y = problem.on_sample.y
    guessing = np.bincount(y).max() / len(y)
    finals = [run.metrics(np.array([-1])).accuracy[0] for run in runs if run.diverged_at is None]
    if finals and max(finals) < guessing + _NEAR_GUESSING * (1 - guessing):
        dataset = problem.dataset
        rivals = [column.name for column in rival_labels(dataset.table, dataset.train.label)] if guessed_label else []
        other_label = (
            f"If the label should be {listing(rivals, 3).replace(', ', ' or ')}, name it with --label. "
            if rivals
            else ""
        )
        remedy = f"--degree {problem.degree + 1}" if problem.standardize else "standardising"
        note(
            f"Accuracy ends at {max(finals):.1%}, and always guessing the commonest class gives {guessing:.1%}."
            f" {other_label}Try {remedy}, more steps or other --features."
        )
