from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.metrics import cohen_kappa_score, confusion_matrix

import gdviz
from benchmarks.inputs import predictions
from tests.support import words

Y, SCORES = predictions()


def kappa(thresholds, y=Y, scores=SCORES):
    return cohen_kappa_score(
        y, (scores[:, None] > np.sort(thresholds)).sum(axis=1), weights="quadratic", labels=range(5)
    )


def test_every_trial_and_every_reported_figure_is_scikit_learns():
    scene = gdviz.thresholds((Y, SCORES), search=["tpe", "tpe:ranges=chained", "nelder-mead", "exact"], trials=25)
    scene.save("trials.csv")
    table, summary = pd.read_csv("trials.csv"), scene.summary
    assert table.qwk.tolist() == pytest.approx([kappa(row) for row in table.filter(like="threshold").to_numpy()])
    assert [run["trials"] for run in summary["runs"]] == [25, 25, 25, 1]
    for result in (*summary["runs"], summary["best"]):
        assert summary["best"]["qwk"] >= result["qwk"] == pytest.approx(kappa(result["thresholds"]), abs=1e-12)
    assert summary["rounding_qwk"] == pytest.approx(kappa([0.5, 1.5, 2.5, 3.5]))
    assert summary["rounding_qwk"] < summary["best"]["held_out_qwk"] < summary["best"]["qwk"]
    printed = scene.script.report().split("Best thresholds: ")[1].split(",")
    assert kappa(np.array(printed, dtype=float)) == pytest.approx(summary["best"]["qwk"], abs=1e-12)


def test_the_searches_are_optunas_and_scipys_own():
    def objective(trial):
        drawn = [0]
        for i in range(4):
            drawn.append(trial.suggest_float(f"t{i}", drawn[-1], 4))
        return kappa(drawn[1:])

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=3))
    study.optimize(objective, 20)
    theirs = minimize(lambda t: -kappa(t), [0.5, 1.5, 2.5, 3.5], method="Nelder-Mead", options={"maxfev": 20})
    frames = gdviz.thresholds((Y, SCORES), search=["tpe:ranges=chained", "nelder-mead"], trials=20, seed=3).frames
    assert [tpe.qwk for tpe, _ in frames] == pytest.approx([trial.value for trial in study.trials])
    assert frames[-1][1].best_qwk == pytest.approx(-theirs.fun, abs=2e-3)


def test_the_picture_holds_the_confusion_matrix_and_the_held_out_figure():
    scene = gdviz.thresholds((Y, SCORES), search="exact")
    best = scene.summary["best"]
    counts = confusion_matrix(Y, np.searchsorted(best["thresholds"], SCORES))
    assert {*map(str, counts[counts > 0]), f"{best['qwk']:.4f}", f"{best['held_out_qwk']:.4f}"} <= set(words(scene))


@pytest.mark.parametrize("labels", [[3, 4, 5, 6, 7], [1, 2, 4, 8, 9], [0.5, 1, 1.5, 2, 2.5]])
def test_rounding_goes_to_the_nearest_grade(labels):
    labels = np.array(labels)
    scores = np.interp(SCORES, range(5), labels)
    summary = gdviz.thresholds((labels[Y], scores), search="exact").summary
    nearest = np.abs(scores[:, None] - labels).argmin(axis=1)
    assert summary["labels"] == labels.tolist()
    assert summary["rounding_qwk"] == pytest.approx(cohen_kappa_score(Y, nearest, weights="quadratic"))


def test_text_grades_and_scores_on_another_scale_use_matching_shares():
    order = ["poor", "fair", "None", "good", "best"]
    for data, settings in (((np.array(order)[Y], SCORES), {"order": order}), ((Y, SCORES / 9), {})):
        summary = gdviz.thresholds(data, search="nelder-mead", trials=5, **settings).summary
        matched = np.sort(Y)[SCORES.argsort().argsort()]
        assert summary["rounding_qwk"] is None
        assert summary["baseline_qwk"] == pytest.approx(cohen_kappa_score(Y, matched, weights="quadratic"))
        assert summary["best"]["qwk"] == pytest.approx(gdviz.optimal_thresholds(Y, SCORES).qwk)


def test_it_says_to_keep_rounding_when_the_gain_does_not_hold():
    scene = gdviz.thresholds((Y[:40], Y[:40] + np.random.RandomState(1).normal(0, 0.25, 40)), search="exact")
    assert scene.summary["keep_rounding"] and "keep rounding" in scene.script.report()


def test_apply_copies_cells_as_typed_guards_formulas_and_notices_a_shift():
    ids = ["007", "-xQ3_a", "++", "-5", "1.50", "=1+1", "@SUM(A1)", "+1+1"]
    Path("new.csv").write_text("key;Prediction\n" + "".join(f"{one};3,90\n" for one in ids * 9) + "x;\n")
    scene = gdviz.thresholds((Y, SCORES), search="exact", apply="new.csv", out_dir="o")
    lines = Path("o/new_graded.csv").read_text().splitlines()
    assert lines[:9] == ["key,Prediction,grade", *(f"""{"'" * (i > 4)}{one},"3,90",4""" for i, one in enumerate(ids))]
    assert lines[-1] == "x,,"
    assert [any(word in note for note in scene.notes) for word in ("formulas", "mix of grades")] == [True, True]
    same = gdviz.thresholds((Y, SCORES), search="exact", apply=pd.DataFrame({"prediction": predictions(seed=1)[1]}))
    assert not any("mix of grades" in note for note in same.notes)


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"label": 0 * Y, "prediction": SCORES}, {}, "only one grade"),
        ({"label": np.array(list("abcde"))[Y], "prediction": SCORES}, {}, "text.*--order"),
        (
            {"label": np.array(list("abcde"))[Y], "prediction": SCORES},
            {"order": "a,b,c,d"},
            '"e", which is not in --order',
        ),
        ({"label": SCORES, "prediction": Y}, {}, "continuous.*swapped"),
        ({"a": SCORES, "b": SCORES**2}, {}, "continuous"),
        (
            {"truth": Y, "rounded": SCORES.round(), "score": SCORES},
            {},
            "could be the label.*gdviz thresholds t.csv --label truth --prediction score",
        ),
        ({"truth": Y, "a": SCORES, "b": SCORES**2}, {}, 'could be the score: "a", "b"'),
        ({"label": Y, "prediction": 0 * SCORES}, {}, "constant"),
        ({"label": Y, "prediction": -SCORES}, {}, "reversed"),
        ({"label": Y, "prediction": SCORES}, {"trials": 2001}, "limit of 2,000"),
        ({"label": Y, "prediction": SCORES}, {"search": "tpe:range=chained"}, '"ranges"'),
    ],
)
def test_bad_input_names_its_cause(columns, settings, message):
    pd.DataFrame(columns).to_csv("t.csv", index=False)
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.thresholds("t.csv", **settings)


def test_ordered_categories_and_booleans_need_no_order():
    grades = pd.Series(pd.Categorical.from_codes(Y, list("edcba"), ordered=True))
    expected = gdviz.optimal_thresholds(Y, SCORES)
    assert gdviz.thresholds((grades, SCORES), search="exact").summary["best"]["qwk"] == pytest.approx(expected.qwk)
    assert gdviz.qwk(grades, gdviz.optimal_thresholds(grades, SCORES).predict(SCORES)) == pytest.approx(expected.qwk)
    assert gdviz.thresholds((Y > 2, SCORES), search="exact").summary["labels"] == ["False", "True"]


def test_a_picture_never_replaces_a_table_of_the_same_run():
    with pytest.raises(gdviz.InputError, match="never writes over"):
        gdviz.thresholds((Y, SCORES), search="exact", apply=SCORES, output="output/scores_graded.csv")
    assert len(pd.read_csv("output/scores_graded.csv")) == len(Y)
