import numpy as np
import pytest
from lightgbm import LGBMClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

import gdviz
from tests.inputs import blobs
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


def fitted(table, columns, labels=None):
    X = table[columns].to_numpy()
    return [LogisticRegression(C=c).fit(X, table.label if labels is None else labels) for c in (1e-3, 0.1, 10)]


def test_weights_that_are_transposed_or_in_another_order_are_refused_with_the_way_out():
    table = blobs(features=3)
    columns = ["f0", "f1", "f2"]
    with pytest.raises(gdviz.InputError, match=r"Yield w\.T"):
        gdviz.replay(table, [(m.coef_.T, m.intercept_) for m in fitted(table, columns)])
    with pytest.raises(gdviz.InputError, match=r'features=\["f1", "f2", "f0"\]'):
        gdviz.replay(table, [(m.coef_, m.intercept_) for m in fitted(table, ["f1", "f2", "f0"])])
    order = ["class 01", "class 02", "class 00"]
    models = fitted(table, columns, table.label.map(order.index))
    for steps in (models, [(m.coef_, m.intercept_) for m in models]):
        with pytest.raises(gdviz.InputError, match=r'classes=\["class 01", "class 02", "class 00"\]'):
            gdviz.replay(table, steps)
        expected = models[-1].score(table[columns].to_numpy(), table.label.map(order.index))
        assert gdviz.replay(table, steps, classes=order).frames[-1].accuracy == pytest.approx(expected)


def test_a_run_that_is_still_leaving_a_bad_start_is_not_refused():
    table = blobs(2)
    run = gdviz.descend(table[["f0", "f1"]], table.label, "gd:lr=0.1", steps=3, start=[5, 0, 0])
    assert gdviz.replay(table, ((frame.w, frame.b) for frame in run)).frames[-1].accuracy < 0.15


def test_lightgbm_names_are_matched_to_the_columns():
    table = blobs().rename(columns={"f0": "petal length", "f1": "petal width"})
    for X in (table[["petal width", "petal length"]], table[["petal length", "petal width"]].to_numpy()):
        model = LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1).fit(X, table.label)
        scene = gdviz.replay(table, [model] * 2, features=["petal length", "petal width"])
        assert scene.frames[-1].loss == pytest.approx(log_loss(table.label, model.predict_proba(X)))


def test_any_series_of_finite_models_has_not_diverged():
    table = blobs()
    models = [KNeighborsClassifier(k).fit(table[["f0", "f1"]], table.label) for k in (1, 5, 15)]
    assert not gdviz.replay(table, models).summary["runs"][0]["diverged"]
    assert gdviz.replay(blobs(2), [([-1, 0], 0), ([np.nan, 0], 0)]).summary["runs"][0]["diverged_at"] == 1


def test_no_bias_is_zero_bias():
    table = blobs()
    model = LogisticRegression(fit_intercept=False).fit(table[["f0", "f1"]], table.label)
    expected = log_loss(table.label, model.predict_proba(table[["f0", "f1"]]))
    assert gdviz.replay(table, [(model.coef_, None)] * 2).frames[-1].loss == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_model_gets_rows_in_its_own_precision(dtype):
    class Network:
        def parameters(self):
            yield np.zeros(2, dtype)

    class Model:
        def __init__(self):
            self.network = Network()

        def predict_proba(self, X):
            assert X.dtype == dtype
            return 1 / (1 + np.exp(X[:, 0]))

    assert gdviz.replay(blobs(2), [Model()] * 2).frames[-1].accuracy > 0.85


@pytest.mark.parametrize("columns", [[0], [0, 1]])
def test_logits_are_refused(columns):
    class Model:
        def predict_proba(self, X):
            return X[:, columns]

    with pytest.raises(gdviz.InputError, match="look like logits"):
        gdviz.replay(blobs(2), [Model()])


def test_a_fraction_cannot_be_held_out_of_a_loop_that_has_run():
    with pytest.raises(gdviz.InputError, match="cannot know the split"):
        gdviz.replay(blobs(2), [([-1, 0], 0)], test=0.3)


def test_a_model_with_its_features_or_its_labels_mixed_up_is_refused():
    table = blobs(features=3)
    with pytest.raises(gdviz.InputError, match=r'features=\["f2", "f0", "f1"\]'):
        gdviz.replay(table, fitted(table, ["f2", "f0", "f1"]))
    table = blobs(2, names=[0, 1])
    with pytest.raises(gdviz.InputError, match="Label the data as"):
        gdviz.replay(table, fitted(table, ["f0", "f1"], 1 - table.label))
