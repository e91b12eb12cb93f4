"""A user's `torch.nn.Module` as a Model. This file is imported only once such an object has been given."""

import copy
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import accumulate, pairwise
from threading import RLock
from typing import Any

import numpy as np
import torch

from gdviz.arrays import Array
from gdviz.errors import InputError, plural, quoted
from gdviz.modules import in_eval_mode
from gdviz.options import limits
from gdviz.solver.models import ByScores, Layer, Model, Scaling, curvatures

_IN_USE = RLock()  # a copy holds one set of parameters at a time, and PyTorch's generator belongs to the process
_PLAIN = {bool, int, float, str}
_RESHAPING = ("Squeeze", "Unsqueeze", "View", "Reshape", "Alias", "Select", "Slice", "Clone", "ToCopy")


def _uncompiled(module: Any) -> Any:
    return getattr(module, "_orig_mod", module)


def tensors_of(module: Any) -> list[Any]:
    """Its parameters and then its buffers, such as batch norm's running statistics."""
    return [*module.parameters(), *module.buffers()]


@torch.no_grad()
def state_of(tensors: Sequence[Any]) -> Array:
    """A copy of their values, as one vector."""
    return torch.cat([tensor.flatten() for tensor in tensors]).cpu().double().numpy()


def architecture_of(module: Any, tensors: list[Any]) -> object:
    """All that decides its output besides its state: the kinds and plain settings of its parts, and their shapes."""
    parts = [
        (type(part), [item for item in vars(part).items() if type(item[1]) in _PLAIN and item[0] != "training"])
        for part in _uncompiled(module).modules()
    ]
    return parts, [(tensor.shape, tensor.dtype, tensor.device) for tensor in tensors]


def inputs_of(module: Any) -> int | None:
    """How many features its first dense layer takes, if that is known before it is run."""
    return next((part.in_features or None for part in module.modules() if isinstance(part, torch.nn.Linear)), None)


def _copy_of(module: Any) -> Any:
    # deepcopy refuses a tensor that is part of a graph, such as an activation that the module keeps.
    kept = [value for part in module.modules() for value in vars(part).values() if torch.is_tensor(value)]
    try:
        return copy.deepcopy(module, {id(tensor): tensor.detach().clone() for tensor in kept})
    except (TypeError, RuntimeError) as fault:
        raise InputError(f"The module cannot be copied ({quoted(fault)}). Take that attribute out of it.") from None


def _last_operation(output: Any) -> str:
    """The name of what made a tensor, apart from changes of shape."""
    node = output.grad_fn
    while node is not None and node.name().startswith(_RESHAPING):
        node = node.next_functions[0][0]
    return node.name() if node else ""


def _skips_a_layer(inputs: list[Any], outputs: list[Any]) -> bool:
    """Whether a layer's input reaches the next one's by any way but through it, as in a residual network."""
    for given, made, onward in zip(inputs, outputs, inputs[1:]):
        if not (given.requires_grad and onward.requires_grad):
            continue
        with made.register_hook(torch.zeros_like):
            [around] = torch.autograd.grad(onward, given, torch.rand_like(onward), True, materialize_grads=True)
        if around.any():
            return True
    return False


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Random layers draw from this seed, and the user's own sequence of random numbers goes on undisturbed."""
    with _IN_USE, torch.inference_mode(False):
        theirs = torch.default_generator.get_state()
        torch.default_generator.manual_seed(seed)
        try:
            yield
        finally:
            torch.default_generator.set_state(theirs)


class TorchModule(Model):
    """A copy of the module. It learns in train mode and is judged in eval mode, in its own dtype.

    The vector holds its buffers and frozen parameters too, so that each step is a whole state of the module.
    """

    is_users = True

    def __init__(self, scaling: Scaling, classes: int, module: Any, seed: int, on_cpu: bool) -> None:
        super().__init__(scaling, classes if classes > 2 else 1)
        self._classes, self._seed, self._gives_probabilities = classes, seed, False
        with _seeded(seed):
            self._module = _copy_of(_uncompiled(module))
            self._module = (self._module.cpu() if on_cpu else self._module).eval()
            if (first := next(self._module.parameters(), None)) is None:
                raise InputError(f"The {type(module).__name__} has no parameters. Give the whole network.")
            self._kind = {"dtype": first.dtype, "device": first.device}
            self._survey()
        self._start = state_of(self._tensors)

    def _survey(self) -> None:
        """Run it once, to learn which of its entries are trained and whether it is a chain of dense layers."""
        self._probe = np.random.RandomState(0).standard_normal((3, len(self.terms.monomials) + 1))
        self._dense = [part for part in self._module.modules() if isinstance(part, torch.nn.Linear)]
        with torch.enable_grad(), self._dense_calls() as calls:
            rows = self._rows(self._probe).requires_grad_()
            output = self._output(rows)
        if self._classes and _last_operation(output).startswith(("Sigmoid", "Softmax")):
            self._gives_probabilities = True
        self._tensors = tensors_of(self._module)
        self._ends = list(accumulate((tensor.numel() for tensor in self._tensors), initial=0))
        limits.within(self._ends[-1], limits.PARAMETERS, "parameters", "Give a smaller network.")
        counts = np.diff(self._ends)
        self._is_trained = np.repeat([tensor.requires_grad for tensor in self._tensors], counts)
        self.is_weight = self._is_trained & np.repeat([tensor.dim() > 1 for tensor in self._tensors], counts)
        dense = [layer for layer, _, _ in calls]
        is_chain = (
            calls
            and len(set(dense)) == len(dense)
            and all(one.out_features == other.in_features for one, other in pairwise(dense))
            and all(given.dim() == 2 and isinstance(layer.weight, torch.nn.Parameter) for layer, given, _ in calls)
            and torch.equal(calls[0][1], rows)
            and (self._classes or torch.equal(calls[-1][2], output))
            and calls[-1][2].shape == output.shape
            and not _skips_a_layer([given for _, given, _ in calls] + [output], [made for _, _, made in calls])
        )
        self._dense = dense if is_chain else []
        kinds = {
            type(part).__name__ for part in self._module.modules() if type(part).__module__.endswith(".activation")
        }
        kinds -= {"Softmax", "LogSoftmax", "Sigmoid" if self._gives_probabilities and len(kinds) > 1 else ""}
        self.activation = kinds.pop().replace("Tanh", "tanh").replace("Sigmoid", "sigmoid") if len(kinds) == 1 else ""
        self.sizes = (dense[0].in_features, *(layer.out_features for layer in dense)) if is_chain else ()

    @contextmanager
    def _dense_calls(self) -> Iterator[list[tuple[Any, Any, Any]]]:
        """Each dense layer that runs meanwhile, with its input and its output."""
        calls: list[tuple[Any, Any, Any]] = []
        with ExitStack() as hooks:
            for layer in self._dense:
                hooks.enter_context(layer.register_forward_hook(lambda one, x, out: calls.append((one, x[0], out))))
            yield calls

    def _rows(self, X: Array) -> Any:
        return torch.from_numpy(np.array(X[:, :-1], order="C")).to(**self._kind)

    def _output(self, rows: Any) -> Any:
        """The module's own (rows, outputs) answer."""
        try:
            output = self._module(rows)
        except (RuntimeError, ValueError, TypeError, IndexError) as fault:
            advice = "Name its inputs with --features."
            if self._module.training:
                advice = 'Choose optimizers with another batch size, such as "adam:batch=16"; that of sgd is 1.'
            given = f"{plural(len(rows), 'row')} of {plural(rows.shape[1], 'feature')}"
            raise InputError(f"The module fails on {given}: {quoted(fault)}. {advice}") from fault
        if not torch.is_tensor(output):
            raise InputError(f"The module gives a {type(output).__name__}. It must give one tensor of scores.")
        if output.numel() / len(rows) not in (self.outputs, self._classes or 1):
            wanted = f"{self._classes} classes, so it needs an output for each" if self._classes else "one number"
            as_numbers = " --loss squared fits numbers." if self._classes and output.numel() == len(rows) else ""
            raise InputError(
                f"The module gives shape {tuple(output.shape)} for {len(rows)} rows, and the label is {wanted}."
                f" Change its last layer, or name the label with --label.{as_numbers}"
            )
        return output.reshape(len(rows), -1)

    def _scores(self, X: Array) -> Any:
        scores = self._output(self._rows(X)).cpu().double().T
        if self._gives_probabilities:
            scores = torch.logit(scores, 1e-12) if len(scores) == 1 else scores.clamp(min=1e-30).log()
        return scores[1:] - scores[:1] if len(scores) == 2 else scores

    @contextmanager
    def _holding(self, params: Array, training: bool = False) -> Iterator[None]:
        # The random numbers of a step follow from its parameters, so a run is the same whenever it is made.
        with _seeded(zlib.crc32(params.tobytes(), self._seed) if training else self._seed):
            values = torch.from_numpy(np.array(params))
            with torch.no_grad():
                for tensor, (start, end) in zip(self._tensors, pairwise(self._ends)):
                    tensor.copy_(values[start:end].view(tensor.shape))
            if training != self._module.training:
                self._module.train(training)
            with torch.set_grad_enabled(training):
                yield

    def forward(self, params: Array, X: Array) -> Array:
        if params.ndim > 1:
            return np.array([self.forward(one, X) for one in params])
        with self._holding(params):
            return self._scores(X).detach().numpy()

    def agrees_with(self, module: Any) -> bool:
        """Whether the copy, in another module's state, computes what that module does."""
        with self._holding(state_of(tensors_of(module))), in_eval_mode(module):
            rows = self._rows(self._probe)
            return torch.allclose(self._module(rows), _uncompiled(module)(rows), equal_nan=True)

    def outputs_by_layer(self, params: Array, X: Array) -> list[Array]:
        with self._holding(params), self._dense_calls() as calls:
            scores = self._scores(X).numpy()
        return [*(given.cpu().double().numpy().T for _, given, _ in calls[1:]), scores]

    def gradient(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        if not self._is_trained.any():
            raise InputError("Every parameter of the module is frozen. Call requires_grad_(True) on it.")
        with self._holding(params, training=True):
            scores, trained = self._scores(X), [tensor for tensor in self._tensors if tensor.requires_grad]
            upstream = torch.from_numpy(by_scores(scores.detach().numpy()))
            parts = torch.autograd.grad(scores, trained, upstream, materialize_grads=True)
        gradient = np.zeros(len(params))
        gradient[self._is_trained] = torch.cat([part.reshape(-1) for part in parts]).cpu().double().numpy()
        return gradient

    def training_scores(self, params: Array, X: Array) -> Array:
        with self._holding(params, training=True), torch.no_grad():
            return self._scores(X).numpy()

    def hessian(self, params: Array, X: Array, by_scores: ByScores) -> Array:
        """That of the loss's second-order expansion in the scores, which is the same and which PyTorch can follow."""
        with self._holding(params, training=True):
            scores, trained = self._scores(X), [tensor for tensor in self._tensors if tensor.requires_grad]
            here, shift = scores.detach().numpy(), scores - scores.detach()
            first, second = torch.from_numpy(by_scores(here)), torch.from_numpy(curvatures(by_scores, here))
            expansion = (first * shift).sum() + (second * shift * shift[:, None]).sum() / 2
            slopes = torch.autograd.grad(expansion, trained, create_graph=True, materialize_grads=True)
            rows = [
                state_of(torch.autograd.grad(slope, trained, retain_graph=True, materialize_grads=True))
                for slope in torch.cat([part.reshape(-1) for part in slopes])
            ]
        hessian = np.zeros((len(params), len(params)))
        hessian[np.ix_(self._is_trained, self._is_trained)] = rows
        return hessian

    @property
    def parts(self) -> list[Array]:
        places = zip(self._tensors, pairwise(self._ends))
        return [np.arange(*ends).reshape(tensor.shape) for tensor, ends in places if tensor.requires_grad]

    def after_step(self, before: Array, after: Array, X: Callable[[], Array]) -> Array:
        """With the running statistics that the step's rows lead to."""
        if self._is_trained.all():
            return after
        with self._holding(before, training=True), torch.no_grad():
            self._scores(X())
            return np.where(self._is_trained, after, state_of(self._tensors))

    @property
    def is_trained(self) -> Array:
        return self._is_trained if self._is_trained.any() else super().is_trained

    def layers(self, params: Array) -> list[Layer]:
        starts = {id(tensor): start for tensor, start in zip(self._tensors, self._ends)}

        def part(tensor: Any) -> Array:
            start = starts[id(tensor)]
            return params[..., start : start + tensor.numel()].reshape(*params.shape[:-1], *tensor.shape)

        weights = [part(layer.weight) for layer in self._dense]
        return [
            (w, np.zeros(w.shape[:-1]) if one.bias is None else part(one.bias)) for w, one in zip(weights, self._dense)
        ]

    def usual_start(self, seed: int) -> Array:
        """The module as it was given."""
        return self._start

    def random_start(self, seed: int) -> Array:
        with self._holding(self._start), _seeded(seed):
            for part in self._module.modules():
                if hasattr(part, "reset_parameters") and all(p.requires_grad for p in part.parameters(recurse=False)):
                    part.reset_parameters()
            return state_of(self._tensors)
