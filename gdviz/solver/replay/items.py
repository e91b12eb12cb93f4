"""What a user's loop may yield, and how each kind of item is read."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

import numpy as np

from gdviz.arrays import Array
from gdviz.data.dataset import Dataset
from gdviz.data.models import WAY_OUT, Answer, answer_of, array_of, method_of
from gdviz.errors import InputError, described, listing
from gdviz.modules import is_torch_module
from gdviz.options.settings import Modelled
from gdviz.solver.models import Model, Scaling
from gdviz.solver.models.spec import ModelSpec
from gdviz.solver.problem import Problem, loss_for, objectives_of
from gdviz.solver.projection import DataPlane
from gdviz.solver.replay.snapshots import Snapshot, SnapshotTaker
from gdviz.solver.terms import Terms


class Weights(NamedTuple):
    """A step of a model that gdviz can evaluate by itself."""

    problem: Problem
    params: Array
    given: Array | None = None  # for (w, b): a row of them for each score that the user's model has

    def ask(self, X: Array) -> Answer:
        return Answer(self.problem.scores_at(self.params, X), "logits" if self.problem.plane.classes else "numbers")


class Opaque(NamedTuple):
    """A model or a function that can only be asked for predictions. It may change once the loop goes on."""

    model: object
    method: str
    dataset: Dataset

    def ask(self, X: Array) -> Answer:
        return answer_of(self.model, self.method, X, self.dataset)


class _Module(NamedTuple):
    module: object
    architecture: object
    state: Callable[[], Array]
    problem: Problem


class Reader:
    """Reads the items of any number of loops on one data set. Models that are built alike share a Problem."""

    def __init__(self, dataset: Dataset, settings: Modelled) -> None:
        self.dataset, self.loss = dataset, loss_for(dataset, settings)
        self.plane = DataPlane(dataset, settings.limits_for("data"))
        self._scaling = Scaling(Terms(dataset.train.X, degree=1, standardize=False))
        self._latest: _Module | None = None

    def _problem(self, model: Model) -> Problem:
        return Problem(self.plane, *objectives_of(self.dataset.train, model, self.loss))

    @cached_property
    def _linear(self) -> Problem:
        return self._problem(ModelSpec().built(self._scaling, len(self.dataset.classes)))

    @cached_property
    def _take_snapshot(self) -> SnapshotTaker:
        return SnapshotTaker(self.plane, self.loss)

    def snapshot(self, step: Weights | Opaque | Snapshot) -> Snapshot:
        return step if isinstance(step, Snapshot) else self._take_snapshot(step.ask)

    def read(self, item: Any, position: int, in_passing: bool = False) -> Weights | Opaque:
        """`position` counts the loop's items from 0. `in_passing`, a module is trusted to be built as it was before."""
        if in_passing and self._latest and item is self._latest.module:
            return Weights(self._latest.problem, self._latest.state())
        method = method_of(item, self.dataset)
        if is_torch_module(item) and method == "__call__":
            return self._of_module(item)
        if method:
            return Opaque(item, method, self.dataset)
        try:
            w, b = [] if isinstance(item, str | dict) else item
            w, b = array_of(w), None if b is None else array_of(b)
        except (TypeError, ValueError):
            methods = "predict" if self.dataset.is_continuous else "predict_proba, decision_function or predict"
            raise InputError(
                f"Item {position:,} of the loop is {described(item)}. It must be a pair (w, b), a torch.nn.Module,"
                f" a model with {methods}, or a function from rows to scores."
            ) from None
        return self._of_pair(w, b)

    def _of_module(self, module: Any) -> Weights:
        from gdviz.solver.models.torch_module import TorchModule, architecture_of, state_of, tensors_of

        latest, tensors = self._latest, tensors_of(module)
        architecture, state = architecture_of(module, tensors), partial(state_of, tensors)
        is_alike = latest is not None and latest.architecture == architecture
        # Another module may be built alike and still compute something else, as with another function in it.
        if (
            latest
            and is_alike
            and (module is latest.module or cast(TorchModule, latest.problem.model).agrees_with(module))
        ):
            self._latest = _Module(module, architecture, state, latest.problem)
            return Weights(latest.problem, state())
        model = TorchModule(self._scaling, len(self.dataset.classes), module, seed=0, on_cpu=False)
        self._latest = _Module(module, architecture, state, self._problem(model))
        return Weights(self._latest.problem, model.usual_start(0))

    def _of_pair(self, w: Array, b: Array | None) -> Weights:
        dataset, outputs, width = self.dataset, self._linear.model.outputs, len(self.dataset.features)
        shapes = f"{w.shape} and {() if b is None else b.shape}"
        b = np.zeros(w.size // width) if b is None else b.ravel()
        if w.shape != (b.size, width):
            w = w.T if w.ndim == 2 else w.reshape(1, -1)
        if w.shape != (b.size, width) or b.size not in (outputs, len(dataset.classes) or outputs):
            raise InputError(
                f"With {len(dataset.classes) or 'no'} classes and the features {listing(dataset.features)},"
                f" w must have shape ({outputs}, {width}) and b ({outputs},), not {shapes}. {WAY_OUT}"
            )
        given = np.column_stack([w, b])
        return Weights(self._linear, (given if len(given) == outputs else given[1] - given[0]).ravel(), given)
