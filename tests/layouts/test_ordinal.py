import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import gdviz
from tests.support import SHARED, needs_shared

ORDER = ["--", "-", "None", "++"]


def table(rows, seed=0):
    """Grades that only a text column and a gappy number can explain."""
    random = np.random.RandomState(seed)
    kind, size = random.randint(0, 3, rows), random.normal(size=rows)
    position = (kind + 0.6 * size + random.normal(0.5, 0.5, rows)).round().clip(0, 3).astype(int)
    columns = {"a:b[1]": np.where(random.rand(rows) < 0.1, np.nan, size), "kind": np.array(["p", "q", "r"])[kind]}
    ordered = pd.DataFrame(columns | {"target": position}).sort_values("target")  # so that the id gives the grade away
    return ordered.assign(Id=[f"{i:05}" for i in range(rows)])


def test_a_kaggle_competition_from_zip_to_submissions():
    train, test = table(700), table(200, seed=1)
    train.assign(target=np.array(ORDER)[train.target]).to_csv("train.csv.zip", index=False)
    test.drop(columns="target").to_csv("test.csv", index=False)
    result = gdviz.ordinal("train.csv.zip", order=ORDER, test="test.csv", search="exact")
    assert 0.6 < result.rounding_qwk <= result.optimized_qwk < 0.9  # far higher if the id were trained on
    for name in ("unoptimized", "optimized"):
        submission = pd.read_csv(f"output/{name}_submission.csv", dtype=str, keep_default_na=False)
        assert list(submission) == ["Id", "target"] and submission.Id.tolist() == test.Id.tolist()
        assert cohen_kappa_score(test.target, submission.target.map(ORDER.index), weights="quadratic") > 0.6
    oof = pd.read_csv("output/oof.csv", dtype={"Id": str})
    assert list(oof)[:4] == ["Id", "fold", "label", "prediction"] and oof.Id.tolist() == train.Id.tolist()
    assert oof.fold.value_counts().tolist() == [140] * 5
    again = gdviz.thresholds("output/oof.csv", search="exact").summary
    assert again["labels"] == ORDER
    assert (again["rounding_qwk"], again["best"]["qwk"]) == pytest.approx((result.rounding_qwk, result.optimized_qwk))


def test_grades_with_gaps_groups_and_repeats():
    train = (
        table(300).drop(columns="Id").assign(target=lambda t: np.array([1, 2, 5, 9])[t.target], family=np.arange(300))
    )
    train = pd.concat([train, train], ignore_index=True)
    leaky = gdviz.ordinal(train.drop(columns="family").dropna(), search="exact", out_dir=False)
    assert any("rows repeat" in note for note in leaky.scene.notes) and not Path("output").exists()
    result = gdviz.ordinal(train, group="family", folds=3, search="exact")
    assert result.oof.groupby(train.family).fold.nunique().max() == 1
    assert gdviz.thresholds("output/oof.csv", search="exact").summary["rounding_qwk"] == pytest.approx(
        result.rounding_qwk
    )


def quickly(data, **settings):
    return gdviz.ordinal(data, search="exact", out_dir=False, **settings)


def test_pure_noise_scores_nothing():
    scores = []
    for seed in range(20):
        random = np.random.RandomState(seed)
        try:
            result = quickly((random.normal(size=(200, 8)), random.randint(1, 6, 200)))
            scores.append((result.multiclass_qwk, result.held_out_qwk))
        except gdviz.InputError as refusal:
            assert "tell nothing" in str(refusal)
            scores.append((0, 0))
    assert np.mean(scores, axis=0) == pytest.approx([0, 0], abs=0.04)


@pytest.mark.parametrize(("rows", "kinds", "grades"), [(100, 4, 4), (100, 10, 5), (240, 16, 4)])
def test_a_text_column_that_fixes_the_grade_is_learned_from_few_rows(rows, kinds, grades):
    random = np.random.RandomState(0)
    kind = random.permutation(rows) % kinds
    train = pd.DataFrame({"kind": [f"k{k}" for k in kind], "noise": random.normal(size=rows), "target": kind % grades})
    result = quickly(train)
    assert (result.multiclass_qwk, result.rounding_qwk, result.held_out_qwk) == (1, 1, 1)


DAYS = pd.Series(pd.date_range("2020-11-01", periods=200)).sample(frac=1, random_state=0, ignore_index=True)
BY_DAY = (DAYS - DAYS.min()).dt.days // 50


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_dates_are_numbers_read_the_same_way_in_both_tables(suffix):
    train = pd.DataFrame({"when": DAYS.dt.strftime("%d/%m/%Y") if suffix == "csv" else DAYS, "target": BY_DAY})
    getattr(train, {"xlsx": "to_excel"}.get(suffix, f"to_{suffix}"))(f"train.{suffix}", index=False)
    days = ["01/12/2020", "12/01/2021", "01/03/2021", "02/05/2021"]  # which alone could be month-first
    test = pd.DataFrame({"when": days if suffix == "csv" else ["Dec 1, 2020", "2021-01-12", "2021/3/1", "2 May 2021"]})
    result = quickly(f"train.{suffix}", test=test)
    assert result.rounding_qwk > 0.97 and result.optimized_submission.target.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("spoil", [lambda t: t.drop(columns=["leak", "Id"]), lambda t: t.assign(leak=np.nan)])
def test_it_trains_on_the_columns_that_both_tables_have(spoil):
    train, test = table(200), table(40, seed=1).drop(columns="target")
    plain = quickly(train, test=test)
    extra = quickly(train.assign(leak=train.target + 0.5), test=spoil(test.assign(leak=0)), label="target")
    assert extra.optimized_submission.target.tolist() == plain.optimized_submission.target.tolist()
    assert any('Not training on "leak"' in note for note in extra.scene.notes)


def test_a_test_array_with_fewer_columns_is_refused():
    X = np.random.RandomState(0).normal(size=(60, 3))
    with pytest.raises(gdviz.InputError, match="no telling which"):
        quickly((X, X[:, 1] > 0), test=X[:, 1:])


def test_a_column_of_folds_is_neither_the_label_nor_a_feature():
    train = table(200).drop(columns="Id").rename(columns={"target": "level"})
    assert quickly(train.assign(kfold=train.level), folds=5).oof.equals(quickly(train).oof)


def test_rows_with_no_twin_are_scored_apart():
    random = np.random.RandomState(0)
    X = random.normal(size=(400, 4))
    y = (0.5 * X[:, 0] + random.normal(1.5, 1, 400)).round().clip(0, 3)
    rows = np.concatenate([np.arange(400), np.arange(150).repeat(4)])
    result = quickly((X[rows], y[rows]))
    given = result.best.predict(result.oof.prediction[150:400])
    assert result.no_twin_qwk == pytest.approx(cohen_kappa_score(y[150:], given, weights="quadratic"), abs=0.04)
    assert result.no_twin_qwk < result.held_out_qwk - 0.3 and result.scene.summary["no_twin"]["rows"] == 250
    assert f"{result.no_twin_qwk:.2f} ± 0.06" in result.scene.report
    assert not any("group=" in note for note in result.scene.notes)


def test_the_optimized_submission_is_rounded_when_that_is_the_advice():
    random = np.random.RandomState(0)
    y = np.arange(120) % 3
    result = quickly(((y + random.normal(0, 0.12, 120))[:, None], y), test=np.linspace(0, 2, 300)[:, None])
    assert result.scene.summary["keep_rounding"] and result.advised.thresholds.tolist() == [0.5, 1.5]
    assert result.optimized_submission.equals(result.unoptimized_submission)


def test_without_lightgbm_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(gdviz.InputError, match=r"gdviz\[ordinal\]"):
        gdviz.ordinal()


@needs_shared
def test_white_wine_rises_over_the_three_approaches():
    result = gdviz.ordinal(SHARED / "data" / "winequality-white.csv", search="exact")
    assert result.multiclass_qwk < result.rounding_qwk < result.optimized_qwk
    assert (result.rounding_qwk, result.optimized_qwk) == pytest.approx((0.68, 0.70), abs=0.015)
    assert result.no_twin_qwk == pytest.approx(0.57, abs=0.02)
