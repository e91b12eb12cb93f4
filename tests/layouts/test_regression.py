"""Fitting numbers, against scikit-learn, closed forms and plain loops."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

import gdviz


def numbers(seed, rows=60, width=1):
    random = np.random.RandomState(seed)
    X = random.normal(50, 8, (rows, width))
    return X, X @ random.normal(0, 3, width) + random.normal(100, 10, rows)


def test_the_penguins_line_is_the_least_squares_one():
    summary = gdviz.regression(optimizer="gd:lr=0.4", steps=100).summary
    [run] = summary["runs"]
    assert (summary["label"], summary["features"], summary["rows"]) == ("body_mass_g", ["flipper_length_mm"], 342)
    found = [*run["w"], run["b"], run["loss"], run["r2"]]
    assert found == pytest.approx([49.68556641, -5780.83135808, 154546.186, 0.75899252], rel=1e-8)
    assert "accuracy" not in run


@pytest.mark.parametrize("seed", range(4))
def test_it_ends_where_scikit_learn_does(seed):
    X, y = numbers(seed, width=seed + 1)
    [run] = gdviz.regression((X, y), features="all", optimizer="gd:lr=0.3", steps=300).summary["runs"]
    model = LinearRegression().fit(X, y)
    assert [*run["w"], run["b"]] == pytest.approx([*model.coef_, model.intercept_], rel=1e-8)
    metrics = [metric(y, model.predict(X)) for metric in (mean_squared_error, mean_absolute_error, r2_score)]
    assert [run["loss"], run["error"], run["r2"]] == pytest.approx(metrics, rel=1e-8)


def test_l2_is_ridge_on_the_standardised_feature():
    X, y = numbers(0)
    [run] = gdviz.regression((X, y), l2=0.5, optimizer="gd:lr=0.3", steps=200).summary["runs"]
    ridge = Ridge(alpha=0.5 * len(y) / 2).fit((X - X.mean()) / X.std(), y)
    assert run["w"] == pytest.approx(ridge.coef_ / X.std(), rel=1e-9)


def test_each_step_of_descend_and_of_the_csv_is_the_textbook_one():
    X, y = numbers(1)
    settings = {"steps": 5, "standardize": False}
    gdviz.regression((X, y), optimizer="gd:lr=1e-4", start="zero", **settings).save("steps.csv")
    w = b = 0.0
    for frame, row in zip(gdviz.descend(X, y, "gd:lr=1e-4", **settings), pd.read_csv("steps.csv").values, strict=True):
        errors = w * X[:, 0] + b - y
        assert [*frame.w, frame.b, frame.loss] == pytest.approx([w, b, (errors**2).mean()], rel=1e-12)
        assert row[-2:] == pytest.approx([w, b], rel=1e-12)
        w, b = w - 2e-4 * (errors * X[:, 0]).mean(), b - 2e-4 * errors.mean()


def test_the_wave_is_underfitted_by_a_line_and_overfitted_by_degree_ten():
    line, cubic, wild = (gdviz.regression("wave", degree=n).result.runs[0] for n in (1, 3, 10))
    assert line.losses[-1] > 2 * cubic.losses[-1] > 2 * wild.losses[-1]
    assert wild.held_out_losses[-1] > 1.8 * max(wild.held_out_losses.min(), cubic.held_out_losses[-1])


def test_the_label_and_the_feature_that_are_chosen():
    X, y = numbers(2)
    table = pd.DataFrame({"noise": numbers(3)[1], "size": X[:, 0], "rent": y, "year": 1990 + np.arange(60) % 30})
    scene = gdviz.regression(table.assign(id=range(60)))
    assert (scene.summary["label"], scene.summary["features"]) == ("rent", ["size"])
    assert gdviz.regression(table.rename(columns={"noise": "Price"})).summary["label"] == "Price"


def test_other_commands_take_numbers_and_boundary_points_to_regression():
    for command in (gdviz.compare, gdviz.landscape):
        assert all("r2" in run for run in command(numbers(0), steps=3).summary["runs"])
    X, y = numbers(0)
    assert "r2" in gdviz.compare((X, y > y.mean()), steps=3, loss="squared").summary["runs"][0]
    with pytest.raises(gdviz.InputError, match="regression"):
        gdviz.boundary("penguins", label="body_mass_g")


def test_a_replay_of_a_regressor_and_of_its_weights():
    X, y = numbers(4)
    X, model = (X - 50) / 8, SGDRegressor(random_state=0)
    scene = gdviz.replay((X, y), (model.partial_fit(X, y) for _ in range(6)))
    of_weights = gdviz.replay((X, y), [([0.0], 0.0), (model.coef_, model.intercept_)])
    for one in (scene, of_weights):
        assert one.summary["runs"][0]["r2"] == pytest.approx(model.score(X, y))
        assert one.save("fit.gif")[0]["frames"] > 1


def test_a_click_on_the_bowl_starts_from_that_line():
    X, y = numbers(5)
    scene = gdviz.regression((X, y))
    bowl = scene.figure.axes[1]
    across, up = bowl.transData.transform((0.25, -0.5))
    start = scene.stage.point("release", across, scene.size[1] - up, 0)["start"]
    w = 0.25 * y.std() / X.std()
    assert start == pytest.approx([w, y.mean() - 0.5 * y.std() - w * X.mean()], rel=2e-3)


def test_a_few_rows_of_numbers_are_not_silently_classes():
    table = pd.DataFrame({"hours": [1.5, 2, 3.5, 4, 5.5], "score": [52, 60, 71, 75, 88]})
    assert "r2" in gdviz.compare(table, steps=2).summary["runs"][0]
    assert any("squared" in note for note in gdviz.compare(table, label="score", steps=2).notes)
