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


def test_without_lightgbm_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(gdviz.InputError, match=r"gdviz\[ordinal\]"):
        gdviz.ordinal()


@needs_shared
def test_white_wine_rises_over_the_three_approaches():
    result = gdviz.ordinal(SHARED / "data" / "winequality-white.csv", search="exact")
    assert result.multiclass_qwk < result.rounding_qwk < result.optimized_qwk
    assert (result.rounding_qwk, result.optimized_qwk) == pytest.approx((0.6887, 0.7040), abs=0.01)
