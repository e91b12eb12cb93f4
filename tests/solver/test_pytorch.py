"""Against real PyTorch: the built-in network, a module trained by gdviz, and modules from an ordinary loop."""

import copy
import pickle
from functools import partial

import numpy as np
import pytest

import gdviz
from tests.inputs import blobs
from tests.support import words

torch = pytest.importorskip("torch")
nn, F = torch.nn, torch.nn.functional
torch.set_num_threads(1)

OPTIMIZERS = {
    "gd": torch.optim.SGD,
    "momentum": lambda params, lr: torch.optim.SGD(params, lr, momentum=0.9),
    "nesterov": lambda params, lr: torch.optim.SGD(params, lr, momentum=0.9, nesterov=True),
    "adagrad": torch.optim.Adagrad,
    "rmsprop": torch.optim.RMSprop,
    "adam": torch.optim.Adam,
}


def tensors(classes, dtype=torch.float64):
    table = blobs(classes)
    codes = np.unique(table.label, return_inverse=True)[1]
    return torch.tensor(table[["f0", "f1"]].to_numpy(), dtype=dtype), torch.tensor(codes)


def loss_of(scores, y):
    if y.is_floating_point():
        return F.mse_loss(scores[:, 0], y)
    return (
        F.cross_entropy(scores, y) if scores.shape[1] > 1 else F.binary_cross_entropy_with_logits(scores[:, 0], 1.0 * y)
    )


def step(network, optimizer, X, y):
    optimizer.zero_grad()
    loss_of(network(X), y).backward()
    optimizer.step()


def judged(network, X, y):
    return loss_of(copy.deepcopy(network).eval()(X), y).item()


def noisy_network(outputs=3, dropout=0.3):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(2, 5), nn.BatchNorm1d(5), nn.ReLU(), nn.Dropout(dropout), nn.Linear(5, outputs))


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize(("activation", "outputs"), [(nn.Tanh, 1), (nn.ReLU, 3), (nn.Sigmoid, 0)])
def test_the_built_in_network_equals_pytorch_step_for_step(name, activation, outputs):
    X, y = tensors(max(2, outputs))
    y = y if outputs else X[:, 0].sin()
    model = f"mlp:hidden=5x4,activation={activation.__name__}"
    first, *frames = gdviz.descend(X, y, f"{name}:lr=0.01,batch=16", model=model, steps=30, standardize=False)
    layers = [nn.Linear(*w.shape[::-1]).double() for w in first.w]
    for layer, w, b in zip(layers, first.w, first.b):
        assert 0.2 < np.abs(w).max() * layer.in_features**0.5 <= 1  # the range that PyTorch starts from
        layer.load_state_dict({"weight": torch.tensor(w), "bias": torch.tensor(b)})
    network = nn.Sequential(layers[0], activation(), layers[1], activation(), layers[2])
    optimizer = OPTIMIZERS[name](network.parameters(), lr=0.01)
    for frame in frames:
        step(network, optimizer, X[frame.batch.copy()], y[frame.batch.copy()])
        for layer, w, b in zip(layers, frame.w, frame.b):
            assert w == pytest.approx(layer.weight.detach().numpy(), abs=1e-9)
            assert b == pytest.approx(layer.bias.detach().numpy(), abs=1e-9)


@pytest.mark.parametrize(("classes", "outputs"), [(2, 1), (2, 2), (3, 3)])
def test_a_module_with_batch_norm_and_a_frozen_layer_is_trained_as_pytorch_trains_it(classes, outputs):
    (X, y), network = tensors(classes), noisy_network(outputs, dropout=0).double()
    network[0].weight.requires_grad_(False)
    before = copy.deepcopy(network.state_dict())
    frames = list(gdviz.descend(X, y, "momentum:lr=0.05,batch=25", model=network, steps=20, standardize=False))
    assert all(torch.equal(before[key], value) for key, value in network.state_dict().items()) and network.training
    optimizer = OPTIMIZERS["momentum"](network.parameters(), 0.05)
    for frame in frames[1:]:
        step(network, optimizer, X[frame.batch.copy()], y[frame.batch.copy()])
        assert frame.loss == pytest.approx(judged(network, X, y), rel=1e-6)


def test_dropout_acts_in_training_the_same_way_each_time_and_leaves_the_generator_alone():
    def final_loss(dropout, seed=0):
        network = noisy_network(dropout=dropout)
        state = torch.get_rng_state()
        scene = gdviz.boundary(blobs(), model=network, steps=10, seed=seed, output="a.png")
        assert torch.equal(state, torch.get_rng_state())
        return pickle.loads(pickle.dumps(scene)).frames[-1].loss

    assert final_loss(0) != final_loss(0.5) == final_loss(0.5) != final_loss(0.5, seed=1)


def training(network, X, y, seen, steps=25):
    optimizer = torch.optim.Adam(network.parameters(), 0.05)
    for _ in range(steps):
        seen.append(judged(network, X, y))
        yield network
        step(network, optimizer, X, y)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_replayed_module_is_judged_in_eval_mode_and_its_training_is_undisturbed(dtype):
    (X, y), alone, seen = tensors(3, dtype), [], []
    list(training(noisy_network().to(dtype), X, y, alone))
    network = noisy_network().to(dtype)
    network[1].eval()  # a frozen batch norm, in the middle of a module that is in train mode
    gdviz.replay((X, y), [network])
    assert [part.training for part in network] == [True, False, True, True, True]
    scene = gdviz.replay((X, y), training(noisy_network().to(dtype), X, y, seen), panels="data,surface,network")
    assert seen == alone and [frame.loss for frame in scene.frames] == pytest.approx(seen, rel=1e-5)
    surface = scene.result.surface(tuple(scene.result.usual_limits))
    assert np.isfinite(surface.heights).all() and {"The neurons", "A slice of the loss"} <= set(words(scene))
    plane = scene.result.parameter_plane
    on_plane = scene.result.objective.losses(plane.lift(surface.paths[0][:, :2]))
    assert on_plane == pytest.approx(seen, abs=0.15)  # so the running statistics follow along the plane


def test_watching_does_not_change_the_training(display):
    (X, y), alone, seen = tensors(3, torch.float32), [], []
    list(training(noisy_network(), X, y, alone, 300))
    with gdviz.watch((X, y), panels="data,network,hidden") as watcher:
        for network in training(noisy_network(), X, y, seen, 300):
            watcher.add(network)
    assert seen == alone and not watcher.scene.notes
    assert watcher.scene.frames[-1].loss == pytest.approx(seen[-1], rel=1e-5)


class Functional(nn.Module):
    def __init__(self, activation):
        super().__init__()
        torch.manual_seed(1)
        self.last, self.first, self.activation = nn.Linear(4, 1), nn.Linear(2, 4), activation

    def forward(self, X):
        self.kept = self.activation(self.first(X))
        return self.last(self.kept).squeeze(-1)


def test_modules_that_differ_are_each_judged_as_they_are():
    X, y = tensors(2, torch.float32)
    modules = [Functional(torch.tanh), Functional(F.relu), noisy_network(1).eval()]
    expected = [loss_of(module(X).reshape(-1, 1), y).item() for module in modules]
    for count in (2, 3):
        scene = gdviz.replay((X, y), modules[:count])
        assert [frame.loss for frame in scene.frames] == pytest.approx(expected[:count], rel=1e-5)
    assert gdviz.replay((X, y), modules[:1]).summary["layers"] == [2, 4, 1]


@pytest.mark.parametrize(
    ("classes", "outputs", "last"), [(2, 1, nn.Sigmoid()), (3, 3, nn.Softmax(1)), (3, 3, nn.LogSoftmax(1))]
)
def test_a_module_that_ends_in_probabilities_is_not_taken_for_logits(classes, outputs, last):
    (X, y), network = tensors(classes, torch.float32), noisy_network(outputs)
    scene = gdviz.replay((X, y), [nn.Sequential(network, last)])
    assert scene.frames[0].loss == pytest.approx(judged(network, X, y), rel=1e-5)


def test_two_loops_of_one_network_share_its_surface():
    X, y = tensors(3, torch.float32)
    loops = {name: training(noisy_network(), X, y, [], steps) for name, steps in (("short", 5), ("long", 20))}
    assert {"short", "long", "Direction 1"} <= set(words(gdviz.replay((X, y), loops, panels=["surface", "loss"])))


@pytest.mark.parametrize(
    ("module", "settings", "message"),
    [
        (nn.Linear(3, 3), {}, "fails on 3 rows of 2 features"),
        (nn.Linear(2, 5), {}, "the label is 3 classes"),
        (nn.Tanh(), {}, "no parameters"),
        (nn.GRU(2, 3), {}, "gives a tuple"),
        (noisy_network(), {"optimizer": "sgd"}, "another batch size"),
        (nn.Linear(2, 3).requires_grad_(False), {}, "frozen"),
    ],
)
def test_a_module_that_does_not_suit_gets_one_line(module, settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.boundary(blobs(), model=module, **settings)


def test_a_module_gets_as_many_features_as_it_takes():
    assert len(gdviz.boundary("iris", model=nn.Linear(4, 3), steps=2).summary["features"]) == 4


def test_a_residual_network_is_not_drawn_as_a_chain():
    class Residual(nn.Sequential):
        def forward(self, X):
            hidden = self[0](X).tanh()
            return self[2](hidden + self[1](hidden).tanh())

    torch.manual_seed(1)
    with pytest.raises(gdviz.InputError, match="plain chain"):
        gdviz.replay(blobs(), [Residual(nn.Linear(2, 4), nn.Linear(4, 4), nn.Linear(4, 3))], panels="network")
    chain = nn.Sequential(nn.Linear(2, 4), nn.ReLU(inplace=True), nn.Linear(4, 4), nn.Tanh(), nn.Linear(4, 3))
    assert gdviz.replay(blobs(), [chain], panels="network").summary["layers"] == [2, 4, 4, 3]


@pytest.mark.parametrize(
    "kind",
    [torch.optim.NAdam, partial(torch.optim.SGD, lr=0.1, momentum=0.5), partial(torch.optim.LBFGS, max_iter=4), "Muon"],
)
def test_a_torch_optimizer_takes_its_own_steps(kind):
    X, y = tensors(3)
    given = partial(torch.optim.Muon, lr=0.05) if kind == "Muon" else kind
    first, *frames = gdviz.descend(X, y, given, model="mlp:hidden=4", steps=4, standardize=False)
    network = nn.Sequential(nn.Linear(2, 4), nn.Tanh(), nn.Linear(4, 3)).double()
    for layer, w, b in zip(network[::2], first.w, first.b):
        layer.load_state_dict({"weight": torch.tensor(w), "bias": torch.tensor(b)})
    weights, biases = ([getattr(layer, name) for layer in network[::2]] for name in ("weight", "bias"))
    optimizer = given(weights if kind == "Muon" else network.parameters())

    def closure():
        network.zero_grad()
        (loss := loss_of(network(X), y)).backward()
        return loss

    for_biases = torch.optim.AdamW(biases, 0.05 * (kind == "Muon"), weight_decay=0)
    for frame in frames:
        optimizer.step(closure)
        for_biases.step()
        assert frame.loss == pytest.approx(judged(network, X, y), rel=1e-7)


def test_torch_optimizers_in_a_scene():
    named = partial(torch.optim.Adam, lr=0.1, betas=(0.5, 0.9), name="Mine", batch=30)
    mine, lbfgs = gdviz.compare(blobs(), optimizers=[named, torch.optim.LBFGS]).summary["runs"]
    assert (mine["name"], mine["lr"], mine["batch"], lbfgs["batch"]) == ("Mine", 0.1, 30, 150)
    assert lbfgs["evaluations"] > lbfgs["steps"] >= 8
    assert gdviz.landscape("ravine", optimizers=[torch.optim.Muon]).summary["runs"][0]["loss"] < 1
    with pytest.raises(gdviz.InputError, match="Give its class"):
        gdviz.boundary(optimizer=torch.optim.Adam(nn.Linear(1, 1).parameters()))
    with pytest.raises(gdviz.InputError, match=r"Adam cannot start.*momentum"):
        gdviz.boundary(optimizer=partial(torch.optim.Adam, momentum=0.5))


def test_newton_on_a_module_is_newton_on_the_same_built_in_network():
    X, y = tensors(3)
    module = nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 3)).double()
    start = np.random.RandomState(0).uniform(-1, 1, 21)
    ours, theirs = (
        list(gdviz.descend(X, y, "newton:lr=0.5", model=model, steps=2, start=start, l2=0.1))[-1].loss
        for model in ("mlp:hidden=3", module)
    )
    assert theirs == pytest.approx(ours, rel=1e-8)
