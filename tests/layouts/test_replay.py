from functools import partial

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier, SGDClassifier
from sklearn.metrics import hinge_loss, log_loss
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import gdviz
from tests.inputs import blobs
from tests.support import decoded, psnr, redrawn, words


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


def test_tensors_and_a_model_draw_what_the_solver_draws():
    table, tensor = blobs(), partial(pytest.importorskip("torch").tensor, requires_grad=True)
    frames = list(gdviz.descend(table[["f0", "f1"]], table.label, "gd", steps=5))

    class Model:
        def predict_proba(self, X):
            scores = np.exp(X @ frames[-1].w.T + frames[-1].b)
            return scores / scores.sum(axis=1, keepdims=True)

    tensors = gdviz.replay(table, ((tensor(frame.w.T), tensor(frame.b)) for frame in frames))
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


def test_a_model_with_only_a_decision_function_shows_no_confidence():
    table = blobs(2)
    X, models = table[["f0", "f1"]], [SVC(C=c).fit(table[["f0", "f1"]], table.label) for c in (0.01, 1)]
    scene = gdviz.replay(table, models, loss="hinge")
    assert scene.frames[-1].loss == pytest.approx(hinge_loss(table.label, models[-1].decision_function(X)))
    assert {"margin", "rows that push"} <= set(words(scene))
    plain = gdviz.replay(table, models)
    assert plain.frames[-1].accuracy == models[-1].score(X, table.label) and 'loss="hinge"' in plain.notes[-1]
    assert not {"confidence", "margin"} & set(words(plain))


@pytest.mark.parametrize("model", [RidgeClassifier(), SVC(decision_function_shape="ovo"), OutputCodeClassifier(SVC())])
def test_three_classes_by_scores_or_by_predictions_alone(model):
    table = blobs()
    model.fit(X := table[["f0", "f1"]], table.label)
    scene = gdviz.replay(table, [model] * 2, classes=table.label.unique()[::-1])
    assert scene.frames[-1].accuracy == pytest.approx(model.score(X, table.label))
    assert "confidence" not in words(scene)
    if not isinstance(model, RidgeClassifier):
        assert scene.frames[-1].loss == pytest.approx(1 - model.score(X, table.label))


def test_a_function_gives_logits_unless_it_never_leaves_0_to_1():
    table = blobs(2)
    X = table[["f0", "f1"]].to_numpy()
    model = LogisticRegression().fit(X, table.label)
    expected = log_loss(table.label, model.predict_proba(X))
    for last in (model.decision_function, model.predict_proba, lambda rows: model.predict_proba(rows)[:, 1]):
        assert gdviz.replay(table, [last] * 2).frames[-1].loss == pytest.approx(expected)
    first = gdviz.replay(table, [lambda rows: np.full(len(rows), 0.9), model.decision_function]).frames[0]
    assert first.loss == pytest.approx(log_loss(table.label, np.full(len(X), 1 / (1 + np.exp(-0.9)))))


def test_readings_are_real_steps_or_texts():
    table, steps = blobs(2), [([-w, 0], 0) for w in (0.1, 1, 2)]
    scene = gdviz.replay(table, steps, readings=[0, 10, 250], output="a.csv")
    assert [frame.step for frame in scene.frames] == pd.read_csv("a.csv").step.tolist() == [0, 10, 250]
    assert "10/250" in words(scene, 1) and scene.summary["runs"][0]["steps"] == 250
    scene = gdviz.replay(table, steps, readings=["k = 1", "k = $5$", "k = 15"])
    assert words(scene, 1).count("k = $5$") == 1 and "$5$" in words(scene) and "step" not in words(scene)
    for readings in ([0, 1], [0, 1, 2, 3]):
        with pytest.raises(gdviz.InputError, match="Give one for each"):
            gdviz.replay(table, iter(steps), readings=readings)


def test_named_loops_stand_side_by_side_whatever_their_kinds_and_lengths():
    table = blobs(2)
    models = fitted(table, ["f0", "f1"])
    loops = {"weights": [(m.coef_, m.intercept_) for m in models], "models": models[:2]}
    scene = gdviz.replay(table, loops, output=["a.gif", "a.csv"])
    assert [(run["name"], run["steps"]) for run in scene.summary["runs"]] == [("weights", 2), ("models", 1)]
    assert scene.frames[1][0].loss == pytest.approx(scene.frames[2][1].loss) and {*loops} <= {*words(scene)}
    rows = pd.read_csv("a.csv").set_index(["run", "step"])
    assert rows.loss["models", 1] == pytest.approx(rows.loss["weights", 1]) and np.isnan(rows.b["models", 1])


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (0.3, "Item 1 of the loop is a float"),
        ({"w": 1, "b": 2}, "is a dict"),
        ((3, LogisticRegression()), r"a tuple of \(int, LogisticRegression\)"),
        (LogisticRegression, "the class LogisticRegression itself"),
        (LogisticRegression(), "not fitted"),
        (lambda X: X.sum(), "scores for each of"),
        (lambda X: np.ones((len(X), 3)), "predicts 3 classes"),
        ((np.zeros(3), 0), r"not \(3,\)"),
    ],
)
def test_an_item_that_cannot_be_used_is_named(item, message):
    with pytest.raises(gdviz.InputError, match=message) as raised:
        gdviz.replay(blobs(2), [([1, 0], 0), item])
    assert "\n" not in str(raised.value)


def test_a_model_that_was_trained_on_standardised_rows_is_refused():
    table = blobs(2).assign(f0=lambda table: 100 + table.f0)
    model = LogisticRegression().fit(scale(table[["f0", "f1"]]), table.label)
    with pytest.raises(gdviz.InputError, match="with standardised features"):
        gdviz.replay(table, [model] * 2)


def test_a_regressor_is_replayed_as_numbers_even_if_the_label_has_few():
    X = blobs()[["f0"]]
    y = (2 * X.f0).round()
    model = LinearRegression().fit(X, y)
    assert gdviz.replay((X, y), [model]).summary["runs"][0]["r2"] == pytest.approx(model.score(X, y))


@pytest.mark.parametrize("C", [0.1, 100])
def test_the_rows_that_push_are_the_support_vectors(C):
    table = gdviz.load("moons")
    model = SVC(C=C).fit(table[["x1", "x2"]], table.label)
    [run] = gdviz.replay(table, [model], loss="hinge").summary["runs"]
    assert round(100 * run["pushing"]) - model.n_support_.sum() in (0, 1)  # a row may lie within the tolerance


def test_text_readings_name_the_loss_panels_axis_and_ticks():
    scene = gdviz.replay(
        blobs(2), [([-w, 0], 0) for w in (1, 2, 3)], readings=[f"max_depth = {n}" for n in (17, 23, 59)]
    )
    assert {"max_depth", "17", "23", "59"} <= set(words(scene))
