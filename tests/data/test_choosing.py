"""Which label, features and rows a table gives."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gdviz
from tests.inputs import blobs
from tests.support import words


def chosen(table, **settings):
    table.to_csv("t.csv", index=False)
    return gdviz.boundary("t.csv", steps=2, **settings)


def test_the_label_is_a_usual_name_then_the_last_column_then_the_only_candidate():
    table = blobs().assign(other=np.arange(150) // 75)
    assert chosen(table).summary["label"] == "label"
    table = table.rename(columns={"label": "kind"})
    assert chosen(table).summary["label"] == "other"
    assert chosen(table[["kind", "f0", "f1"]]).summary["label"] == "kind"
    with pytest.raises(gdviz.InputError, match='label=: it could be "kind", "other"'):
        chosen(table[["kind", "other", "f0", "f1"]])


@pytest.mark.parametrize("name", ["Id", "PassengerId", "row", "anything"])
def test_ids_and_constants_are_never_features(iris, name):
    iris.insert(0, name, np.arange(1, 151))
    assert chosen(iris.assign(same=3.5)).summary["features"] == ["Petal.Length", "Petal.Width"]
    assert len(chosen(iris.assign(same=3.5), features="all").summary["features"]) == 4


def test_the_best_pair_is_judged_together():
    random, y = np.random.RandomState(0), np.arange(400) % 2
    shared = random.normal(0, 9, 400)
    table = pd.DataFrame(
        {"alone": y + random.normal(size=400), "a": shared + y + random.normal(0, 0.1, 400), "b": shared}
    )
    assert chosen(table.assign(label=y)).summary["features"] == ["a", "b"]


def test_gappy_and_few_valued_columns_come_last():
    table = blobs()
    code = table.label.str[-1].astype(int)
    table = table.assign(few=code, gappy=(code + table.f0 / 99).where(table.index % 4 > 0))
    assert chosen(table).summary["features"] == ["f0", "f1"]
    assert chosen(table.drop(columns="f1")).summary["features"] == ["f0", "gappy"]


def test_rows_go_only_for_gaps_in_used_columns_and_the_count_is_said():
    table = blobs(names=["None", "a", "x"]).assign(unused=np.nan)
    table.loc[0, "f0"], table.loc[1, "f1"], table.loc[2, "label"] = np.nan, np.inf, None
    scene = chosen(table)
    assert (scene.summary["rows"], scene.summary["classes"]) == (147, ["None", "a", "x"])
    assert any("Dropped 3 of 150" in note for note in scene.notes)


def test_a_rare_na_is_a_gap_and_other_spellings_of_a_class_are_the_class():
    table = blobs(2, names=["male", "female"])
    table.loc[:3, "label"] = ["NA", "NA", " Male", "FEMALE."]
    summary = chosen(table).summary
    assert (summary["rows"], summary["classes"]) == (148, ["female", "male"])


@pytest.mark.parametrize("row", [16, 4000])
def test_a_stray_word_is_named_with_its_row(row):
    table = blobs(rows=5000).astype({"f1": object})
    table.loc[row, "f1"] = "oops"
    with pytest.raises(gdviz.InputError, match=f'row {row + 1:,} .line {row + 2:,}.: "oops" in column "f1"'):
        chosen(table)


def test_names_in_another_case_and_captions(iris):
    scene = chosen(iris, label="SPECIES", features="petal width=Width,petal.length", classes="Virginica=V,setosa")
    assert (scene.summary["features"], scene.summary["classes"]) == (
        ["Petal.Width", "Petal.Length"],
        ["virginica", "setosa"],
    )
    assert {"Width", "V"} <= set(words(scene))


def test_class_names_may_hold_an_equals_sign():
    assert chosen(blobs(2, names=["<=50K", ">50K"]), classes=">50K,<=50K=low").summary["classes"] == [">50K", "<=50K"]


def test_features_in_the_millions_train_as_well_as_small_ones():
    small, large = (
        gdviz.boundary(blobs().assign(f0=lambda t, k=k: k * (t.f0 + 9))).summary["runs"][0] for k in (1, 1e7)
    )
    assert large["loss"] == pytest.approx(small["loss"])


def test_a_large_table_trains_and_is_judged_on_every_row():
    table = blobs(rows=30_000)
    scene = gdviz.boundary(table, optimizer="gd", steps=3)
    *_, frame = gdviz.descend(table[["f0", "f1"]], table.label, "gd", steps=3)
    assert scene.summary["rows"] == 30_000
    assert scene.summary["runs"][0]["loss"] == pytest.approx(frame.loss, abs=1e-12)
    assert any("sample of 20,000" in text for text in words(scene))


def test_a_held_out_file_is_judged_by_the_trained_weights():
    new = blobs(seed=1)
    new.to_csv("new.csv", index=False)
    [run] = gdviz.boundary(blobs(), test="new.csv").summary["runs"]
    predicted = (new[["f0", "f1"]].to_numpy() @ np.array(run["w"]).T + run["b"]).argmax(axis=1)
    assert run["test_accuracy"] == pytest.approx((predicted == np.arange(150) % 3).mean())
    held = gdviz.boundary(blobs(), test=0.2).summary
    assert (held["rows"], held["test_rows"]) == (120, 30)


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda t: t.head(50), {}, "only one class"),
        (lambda t: t, {"label": "Sepal.Length"}, "continuous"),
        (lambda t: t.assign(Species=[f"c{i % 21}" for i in range(150)]), {}, "limit is 20"),
        (lambda t: t, {"label": "speces"}, 'no column "speces". Did you mean "Species"'),
        (lambda t: t, {"classes": "setosa,virginca"}, 'Did you mean "virginica"'),
        (lambda t: t, {"features": "Species"}, "is the label"),
        (lambda t: t, {"features": "all", "degree": 10, "stepz": 1}, 'Did you mean "steps"'),
        (lambda t: t.assign(more=t["Petal.Width"] ** 2), {"features": "all", "degree": 10}, "terms is past the limit"),
    ],
)
def test_bad_tables_name_their_cause(iris, change, settings, message):
    with pytest.raises(gdviz.InputError, match=message):
        chosen(change(iris), **settings)
    assert list(Path().iterdir()) == [Path("t.csv")]


def test_measurements_are_never_ids_whatever_their_names_and_small_counts_are_features(iris):
    iris.columns = ["SL", "fluid", "ACID", "patient_ID", "Species"]
    assert len(chosen(iris, features="all").summary["features"]) == 4
    assert chosen(pd.DataFrame({"hours": range(1, 7), "pass": [0, 0, 0, 1, 1, 1]})).summary["features"] == ["hours"]


@pytest.mark.parametrize(
    ("words", "classes"),
    [
        (["Adelie", "Gentoo", "NA"], ["Adelie", "Gentoo"]),
        (["A", "AB", "NA"], ["A", "AB"]),
        (["low", "high", "-"], ["high", "low"]),
        (["EU", "AS", "NA"], ["AS", "EU", "NA"]),
        (["yes", "NA"], ["NA", "yes"]),
        (["+", "++", "-"], ["+", "++", "-"]),
    ],
)
def test_na_is_a_class_only_among_codes_or_where_one_class_would_be_left(words, classes):
    scene = chosen(blobs(len(words), names=words))
    assert scene.summary["classes"] == classes
    assert any("counts as a class" in note for note in scene.notes) == (words[-1] in classes)


def features_with(name, values, header=True):
    """The features of a table whose first column is the given one."""
    table = blobs(2, rows=len(values))
    table.insert(0, name, values)
    table.to_csv("t.csv", index=False, header=header)
    return gdviz.boundary("t.csv", steps=1, features="all").summary["features"]


@pytest.mark.parametrize(
    "values",
    [range(1, 7), range(101, 117), [1, 2, 4, 5, 6, 8, 9, 10], np.random.RandomState(0).permutation(300)[:200]],
    ids=["short", "from 101", "rows removed", "shuffled"],
)
def test_row_numbers_are_found_in_any_language_and_at_any_length(values):
    assert features_with("ลำดับ", values) == ["f0", "f1"]


def test_sample_codes_are_ids_but_sizes_prices_and_payments_are_not():
    random = np.random.RandomState(0)
    codes, sizes = random.randint(60_000, 1_400_000, 80), 700 + random.permutation(2_000)[:200]
    codes[5] = codes[4]
    assert features_with("", codes, header=False) == ["2", "3"]
    assert features_with("userid", sizes) == features_with("Sample code", codes) == ["f0", "f1"]
    assert features_with("", codes.round(-2), header=False) == ["1", "2", "3"]
    for name, values in {"sqft": sizes, "面積": np.sort(sizes), "amount_paid": codes, "price index": sizes}.items():
        assert name in features_with(name, values)


def test_sparse_ids_are_told_from_measurements_by_their_names():
    values = 1_000 + np.arange(40) ** 2
    for name in ("SUBJID", "CUSTID", "subjid", "SEQN", "MRN"):
        assert features_with(name, values) == ["f0", "f1"]
    for name in ("SQFT", "amount_paid", "fluid", "ACID", "max_bid"):
        assert name in features_with(name, values)


def test_the_only_column_of_numbers_is_a_feature_unless_named_as_an_id():
    table = pd.DataFrame({"age": range(20, 60), "bought": ["no", "yes"] * 20})
    assert chosen(table).summary["features"] == ["age"]
    for name in ("id", "No", "SUBJID"):
        with pytest.raises(gdviz.InputError, match="no column of numbers to learn from"):
            chosen(table.rename(columns={"age": name}))


def test_the_note_on_the_label_names_its_rivals():
    table = blobs(2).rename(columns={"label": "passed"}).assign(tier=np.arange(150) % 4)
    assert 'The label is column "tier"; label= chooses another, such as "passed".' in chosen(table).notes


@pytest.mark.parametrize("name", ["fold", "KFold"])
def test_folds_are_neither_the_label_nor_a_feature(name):
    table = blobs().rename(columns={"label": "kind"}).assign(**{name: np.arange(150) % 5})
    summary = chosen(table, features="all").summary
    assert (summary["label"], summary["features"]) == ("kind", ["f0", "f1"])


def test_codes_that_are_mostly_digits_are_text():
    table = blobs()
    code = table.label.str[-1].astype(int)
    ticket = [f"PC {i}" if i % 4 == 0 else str(1000 * c + i) for i, c in enumerate(code)]
    table = table.assign(ticket=ticket, children=np.array(["0", "1", "3+"])[code].tolist())
    assert chosen(table, features="all").summary["features"] == ["f0", "f1"]


def test_pairs_as_data_and_as_test_and_digit_strings_sort_as_scikit_learn_sorts_them():
    table = blobs(names=["1", "2", "10"])
    X, y = table[["f0", "f1"]].to_numpy(), table.label.to_numpy()
    summary = gdviz.boundary((X, y), test=(X, y), steps=5).rebuild(test=(X.copy(), y)).summary
    assert summary["classes"] == [1, 10, 2]
    assert summary["runs"][0]["test_loss"] == pytest.approx(summary["runs"][0]["loss"])
    assert gdviz.boundary(table, test="20%", steps=1).summary["test_rows"] == 30
