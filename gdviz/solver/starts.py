"""Where training on data begins."""

import numpy as np

from gdviz.arrays import Array
from gdviz.errors import InputError
from gdviz.report import note
from gdviz.solver.objective import DataObjective
from gdviz.solver.terms import center_and_spread

Start = str | tuple[float, ...]
_ASIDE_LENGTH = 2.0  # sure enough of its wrong answer that every confidence band shows
_ASIDE_SLOPE, _ASIDE_DROP = 0.6, 1.0  # in standard deviations


def starting_params(objective: DataObjective, start: Start | None, seed: int) -> Array:
    """With no `start`, the model's own."""
    model = objective.model
    if isinstance(start, tuple):
        return model.from_numbers(start)
    if start == "aside":
        if not model.is_linear:
            raise InputError("--start cannot be aside for a network, which has no one answer. Leave it out.")
        return _aside_line(objective) if objective.loss.for_numbers else _aside(objective)
    if start == "zero":
        if len(model.sizes) > 2:
            note("From zero the neurons of a layer stay alike, so a network learns little; --start random avoids that.")
        return np.zeros(model.is_weight.size) if model.is_linear else model.usual_start(seed) * ~model.is_trained
    return model.random_start(seed) if start else model.usual_start(seed)


def _aside_line(objective: DataObjective) -> Array:
    """A line that slopes against the rows and lies below them."""
    width, y = objective.model.terms.width, objective.y
    center, spread = center_and_spread(objective.X[:, :width])
    pull = ((objective.X[:, :width] - center) / spread).T @ (y - y.mean())
    direction = -pull / np.linalg.norm(pull) if pull.any() else np.eye(width)[0]
    params = np.zeros(objective.is_weight.size)
    params[:width] = _ASIDE_SLOPE * y.std() * direction / spread
    params[-1] = y.mean() - _ASIDE_DROP * y.std() - params[:width] @ center
    return params


def _aside(objective: DataObjective) -> Array:
    """At right angles to the least-squares answer; with one feature, against it."""
    model = objective.model
    width = model.terms.width
    center = objective.X[:, :width].mean(axis=0)
    centred = objective.X[:, :width] - center
    scatter = centred.T @ centred
    pulls = centred.T @ np.eye(max(2, model.outputs))[objective.y.astype(int), -model.outputs :]
    params = np.zeros((model.outputs, objective.X.shape[1]))
    for row, answer, pull in zip(params, np.linalg.lstsq(scatter, pulls, rcond=None)[0].T, pulls.T):
        if width == 1:
            direction = np.where(answer > 0, -1.0, 1.0)
        else:
            others = np.linalg.svd(answer[None])[2][1:]
            direction = np.linalg.eigh(others @ scatter @ others.T)[1][:, -1] @ others
            direction *= -1 if direction @ pull > 0 else 1  # of the two, the one that fits worse
        row[:width] = direction * _ASIDE_LENGTH / max(np.sqrt(np.trace(scatter) / (objective.rows * width)), 1.0)
        row[-1] = -row[:width] @ center
    return params.ravel()
