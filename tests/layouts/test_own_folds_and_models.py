"""A Kaggle player's own folds, columns, LightGBM settings and model."""

import sys
from unittest.mock import patch

import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import cohen_kappa_score, f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import gdviz
from tests.support import gdviz_command

RANDOM = np.random.RandomState(0)
TRAIN = pd.DataFrame({"z": RANDOM.normal(size=300), "kind": RANDOM.choice(list("pqr"), 300), "a": RANDOM.rand(300)})
TRAIN["target"] = (TRAIN.z + (TRAIN.kind == "q") + RANDOM.normal(1, 0.5, 300)).round().clip(0, 3).astype(int)
TRAIN["cv"] = RANDOM.choice([10, 20, 30], 300)


def quickly(table=TRAIN, **settings):
    return gdviz.ordinal(table, **{"label": "target", "search": "exact", "out_dir": False} | settings)


def test_a_model_of_your_own_on_your_own_folds_gives_what_scikit_learn_does_without_lightgbm(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    model, X = Ridge(), pd.get_dummies(TRAIN[["z", "kind"]])
    result = quickly(model=model, fold="cv", drop="a", test=TRAIN.iloc[:5])
    expected = cross_val_predict(Ridge(), X, TRAIN.target, cv=PredefinedSplit(TRAIN.cv))
    assert result.oof.prediction.to_numpy() == pytest.approx(expected) and result.oof.fold.equals(TRAIN.cv)
    assert result.multiclass_qwk is None and not hasattr(model, "coef_")
    given = np.empty(300, dtype=int)
    for held in (TRAIN.cv.to_numpy() == fold for fold in (10, 20, 30)):
        given[held] = gdviz.optimal_thresholds(TRAIN.target[~held], expected[~held]).predict(expected[held])
    assert result.held_out_qwk == pytest.approx(cohen_kappa_score(TRAIN.target, given, weights="quadratic"))
    folds = [Ridge().fit(X[TRAIN.cv != fold], TRAIN.target[TRAIN.cv != fold]) for fold in (10, 20, 30)]
    new = np.mean([one.predict(X.iloc[:5]) for one in folds], axis=0)
    assert result.optimized_submission.target.tolist() == result.advised.predict(new).tolist()

    asked = gdviz.thresholds(result.oof, fold="fold", search="exact").summary["best"]["held_out_qwk"]
    unasked = gdviz.thresholds(result.oof, search="exact").summary["best"]
    assert asked == pytest.approx(result.held_out_qwk) != unasked["held_out_qwk"]
    assert unasked == gdviz.thresholds(result.oof.drop(columns="fold"), search="exact").summary["best"]


def test_a_pipeline_gets_the_tables_own_names_and_text():
    columns = make_column_transformer((OrdinalEncoder(categories=[list("prq")]), ["kind"]), ("passthrough", [0]))
    model = make_pipeline(columns, Ridge())
    expected = cross_val_predict(model, TRAIN, TRAIN.target, cv=PredefinedSplit(TRAIN.cv))
    assert quickly(model=model, fold="cv").oof.prediction.to_numpy() == pytest.approx(expected)


def test_gaps_only_in_the_test_table_are_filled_and_the_seed_reaches_the_model():
    result = quickly(TRAIN.drop(columns="kind"), model=Ridge(), test=TRAIN.iloc[:2].assign(a=[np.nan, 0.5]))
    assert len(result.optimized_submission) == 2
    one, same, other = (quickly(model=ExtraTreesRegressor(3), fold="cv", seed=seed).oof for seed in (1, 1, 2))
    assert one.equals(same) and not one.equals(other)


def test_a_column_named_kfold_gives_the_folds_if_it_has_several_values():
    assert quickly(TRAIN.rename(columns={"cv": "kfold"}), model=Ridge()).oof.fold.equals(TRAIN.cv)
    assert set(quickly(TRAIN.assign(kfold=-1), model=Ridge()).oof.fold) == {1, 2, 3, 4, 5}


def test_lightgbm_gets_the_settings_under_any_alias():
    params = ["n_estimators=7", "min_child_samples=33,eta=0.3", "objective=huber"]
    with patch.object(lightgbm, "train", side_effect=lightgbm.train) as train:
        quickly(params=params, fold="cv")
    calls = [call.args for call in train.call_args_list[1:]]
    assert {(p["min_data_in_leaf"], p["learning_rate"], rounds) for p, _, rounds in calls} == {("33", "0.3", 7)}
    assert [p["objective"] for p, _, _ in calls] == ["huber", "multiclass"] * 3


@pytest.mark.parametrize("model", [None, Ridge()])
def test_two_classes_get_probabilities_that_thresholds_reads_back_alike(model):
    table = TRAIN.assign(target=np.where(TRAIN.target > 1, "spam", "ham"))
    result = quickly(table, metric="f1", model=model, search=None)
    is_spam, scores = table.target == "spam", result.oof.prediction
    assert scores.between(0, 1).all() and result.rounding_f1 == pytest.approx(f1_score(is_spam, scores > 0.5))
    again = gdviz.thresholds(result.oof, metric="f1").summary
    assert (again["baseline_f1"], again["best"]["f1"]) == (result.rounding_f1, result.optimized_f1)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"metric": "f1"}, "for two classes, but the label has 4"),
        ({"search": "sweep"}, "A sweep moves one threshold"),
        ({"fold": "one"}, 'has one value, "1"'),
        ({"fold": "z"}, "too many values to be folds"),
        ({"fold": "gappy"}, "row 1 has no fold"),
        ({"fold": "cv", "folds": 3}, "Leave one out"),
        ({"drop": "zz"}, 'no column "zz"'),
        ({"drop": "target"}, "is the label"),
        ({"params": {"num_leafs": 3}}, 'no setting "num_leafs". Did you mean "num_leaf"'),
        ({"params": "num_leaves"}, "KEY=VALUE"),
        ({"params": "objective=multiclass"}, "one score for each row"),
        ({"params": {"monotone_constraints": [1, 0]}}, "positions"),
        ({"params": "eta=0.1", "model": Ridge()}, "give it its settings"),
        ({"model": LogisticRegression()}, "is a classifier"),
        ({"model": Ridge}, "the class Ridge itself"),
    ],
)
def test_what_cannot_work_is_refused_before_any_training(settings, words):
    table = TRAIN.assign(one=1, gappy=TRAIN.cv.where(TRAIN.index > 0))
    with patch.object(lightgbm, "train") as train, pytest.raises(gdviz.InputError, match=words):
        quickly(table, **settings)
    train.assert_not_called()


def test_a_value_that_lightgbm_refuses_gets_one_line():
    result = gdviz_command("ordinal", "--param", "num_leaves=many")
    assert result.returncode == 2 and len(result.stderr.splitlines()) == 1 and "num_leaves" in result.stderr


def test_groups_stay_whole_for_the_held_out_figure():
    result = quickly(TRAIN.assign(patient=np.arange(300) // 10), group="patient", model=Ridge())
    assert (
        result.held_out_qwk == gdviz.thresholds(result.oof, fold="fold", search="exact").summary["best"]["held_out_qwk"]
    )


def test_a_metric_that_lightgbm_lacks_is_named():
    with pytest.raises(gdviz.InputError, match='no metric "f1"'):
        quickly(params="metric=f1")
