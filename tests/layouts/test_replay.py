import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

import gdviz
from benchmarks.inputs import blobs
from tests.support import decoded, psnr, redrawn


def test_weights_changed_in_place_by_sgdclassifier():
    table, seen = blobs(2), []
    X, model = (
        table[["f0", "f1"]].to_numpy(),
        SGDClassifier(loss="log_loss", learning_rate="constant", eta0=0.01, random_state=0),
    )

    def steps():
        for _ in range(12):
            model.partial_fit(X, table.label, classes=table.label.unique())
            seen.append(log_loss(table.label, model.predict_proba(X)))
            yield model.coef_, model.intercept_

    assert [frame.loss for frame in gdviz.replay(table, steps()).frames] == pytest.approx(seen)


def test_a_network_changed_in_place_with_its_classes_in_another_order():
    table, seen = blobs(), []
    X, model = table[["f1", "f0"]], MLPClassifier((8,), learning_rate_init=0.02, random_state=0)

    def steps():
        model.partial_fit(X, table.label, classes=table.label.unique())
        for _ in range(58):
            seen.append(log_loss(table.label, model.predict_proba(X)))
            yield model
            model.partial_fit(X, table.label)  # also after the last yield

    scene = gdviz.replay(table, steps(), classes=table.label.unique()[::-1], frames=10)
    assert scene.frames[-1].step == 57
    assert [frame.loss for frame in scene.frames] == pytest.approx([seen[frame.step] for frame in scene.frames])
    scene.save("a.gif", "a.csv")
    assert len(decoded("a.gif")[0]) == 10


class Tensor:
    """Behaves as a PyTorch tensor that requires a gradient: NumPy cannot take it until it is detached."""

    def __init__(self, array):
        self.array = array

    def __array__(self, *args, **kwargs):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

    def detach(self):
        return self

    cpu = detach

    def double(self):
        return self.array


def test_tensors_and_a_model_draw_what_the_solver_draws():
    table = blobs()
    frames = list(gdviz.descend(table[["f0", "f1"]], table.label, "gd", steps=5))

    class Model:
        def predict_proba(self, X):
            scores = np.exp(X @ frames[-1].w.T + frames[-1].b)
            return scores / scores.sum(axis=1, keepdims=True)

    tensors = gdviz.replay(table, ((Tensor(frame.w.T), Tensor(frame.b)) for frame in frames))
    plot = np.s_[120:560, 100:540]
    for scene in (tensors, gdviz.replay(table, [Model()] * 2)):
        assert psnr(redrawn(scene, -1)[plot], redrawn(gdviz.boundary(table, optimizer="gd", steps=5), -1)[plot]) > 30


def test_a_long_run_keeps_few_steps_and_its_last():
    w = np.zeros(2)
    scene = gdviz.replay(blobs(2), ((np.add(w, 1e-4, out=w), 0) for _ in range(30_001)))
    assert scene.frames[-1].step == 30_000 and scene.frames[-1].w == pytest.approx([3.0001] * 2)
    with pytest.raises(gdviz.InputError, match="features cannot change"):
        scene.rebuild(features="f0")
    scene.save("a.csv")
    assert scene.files[0]["rows"] < 5500


@pytest.mark.parametrize(("steps", "message"), [([], "empty"), ([1, 2], "pair"), ([(np.zeros(5), 0)], "features=")])
def test_bad_steps(steps, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.replay(blobs(2), steps)
