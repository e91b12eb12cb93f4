import shlex
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.metrics import cohen_kappa_score, confusion_matrix

import gdviz
from tests.inputs import predictions
from tests.support import gdviz_command, strict_json, text_faults, words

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
    printed = scene.report.split("Best thresholds: ")[1].split(",")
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
    held_out = f"{best['held_out_qwk']:.3f} ± {best['standard_error']:.3f}"
    assert {*map(str, counts[counts > 0]), f"{best['qwk']:.4f}", held_out} <= set(words(scene))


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


def printed_thresholds(scene):
    return np.array(scene.report.rsplit(": ", 1)[1].split(","), dtype=float)


def test_it_applies_and_prints_rounding_when_the_gain_does_not_hold():
    new = np.arange(0.013, 4, 0.01)
    scores = Y[:40] + np.random.RandomState(1).normal(0, 0.25, 40)
    scene = gdviz.thresholds((Y[:40], scores), search="exact", apply=new)
    assert scene.summary["keep_rounding"] and "keep rounding" in scene.report
    assert printed_thresholds(scene).tolist() == scene.summary["advised_thresholds"] == [0.5, 1.5, 2.5, 3.5]
    assert pd.read_csv("output/scores_graded.csv").grade.tolist() == new.round().tolist()


def test_the_printed_thresholds_grade_new_scores_as_apply_does():
    best = gdviz.optimal_thresholds(Y, SCORES)
    new = np.concatenate([best.thresholds - 1e-9, best.thresholds + 1e-9])
    scene = gdviz.thresholds((Y, SCORES), search="exact", apply=new)
    applied = pd.read_csv("output/scores_graded.csv").grade.tolist()
    assert applied == [0, 1, 2, 3, 1, 2, 3, 4] == np.searchsorted(printed_thresholds(scene), new).tolist()


@pytest.mark.parametrize(
    ("rows", "row", "wild"), [(600, 0, 9999), (600, 4, -1e30), (60, 0, 36), (600, [0, 9, 20], 999)]
)
def test_wild_scores_change_neither_the_verdict_nor_the_picture_nor_the_search(rows, row, wild):
    y, scores = Y[:rows], SCORES[:rows].copy()
    scores[row] = wild
    scene = gdviz.thresholds((y, scores), search=["tpe", "tpe:ranges=chained"], trials=15)
    assert scene.summary["rounding_qwk"] == pytest.approx(kappa([0.5, 1.5, 2.5, 3.5], y, scores))
    assert scene.summary["best"]["qwk"] == pytest.approx(gdviz.optimal_thresholds(y, scores.clip(-9, 9)).qwk)
    assert max(np.abs(trial.thresholds).max() for frame in scene.frames for trial in frame) < 5
    assert np.ptp(scene.figure.axes[0].get_xlim()) < 6
    assert any(f"row {np.min(row) + 1}: the score" in note for note in scene.notes)


def test_a_rare_grade_that_scores_far_from_the_rest_is_not_wild():
    y = np.repeat([0, 1], [500, 6])
    assert not gdviz.thresholds((y, y + np.random.RandomState(0).normal(0, 0.01, 506)), search="exact").notes


def chances():
    """Probabilities of the five grades, to four decimals."""
    weights = np.exp(-((SCORES[:, None] - np.arange(5)) ** 2) + np.random.RandomState(0).normal(0, 0.3, (len(Y), 5)))
    return (weights / weights.sum(axis=1, keepdims=True)).round(4)


def suggested(path, **settings):
    """The arguments of the command that a refusal suggests."""
    with pytest.raises(gdviz.InputError, match="as in: gdviz ") as refusal:
        gdviz.thresholds(path, **settings)
    return shlex.split(str(refusal.value).split("as in: gdviz ")[1])


def test_it_suggests_a_label_and_a_score_that_go_together():
    noise = np.random.RandomState(0).randint(0, 50, (2, len(Y)))
    others = {"fold": np.arange(len(Y)) % 5, "Type": noise[0] % 2, "Breed": noise[1]}
    pd.DataFrame(others | {"Speed_pred": SCORES.round(), "Speed": Y}).to_csv("named.csv", index=False)
    assert suggested("named.csv")[2:] == ["--label", "Speed", "--prediction", "Speed_pred"]
    pd.DataFrame(others | {"a": SCORES.round(), "b": Y, "c": SCORES}).to_csv("t.csv", index=False)
    assert suggested("t.csv")[2:] == ["--label", "b", "--prediction", "c"]


def test_a_column_of_folds_is_neither_the_label_nor_the_score():
    table = pd.DataFrame({"kfold": np.arange(len(Y)) % 5, "truth": Y, "score": SCORES})
    summary = gdviz.thresholds(table, search="exact").summary
    assert summary["rounding_qwk"] == pytest.approx(kappa([0.5, 1.5, 2.5, 3.5]))


def test_the_suggestion_for_probabilities_runs_and_scores_their_expected_grade():
    P = chances()
    columns = {"guess": P.argmax(axis=1), "diagnosis": Y} | {f"prob, {i}": P[:, i] for i in (4, 0, 1, 2, 3)}
    pd.DataFrame(columns).to_csv("t.csv", index=False)
    command = suggested("t.csv")
    run = gdviz_command(*command, "--search", "exact", "--apply", "t.csv", "--json", "-o", "trials.csv")
    summary, expected = strict_json(run.stdout), P @ np.arange(5)
    assert summary["best"]["qwk"] == pytest.approx(kappa(summary["best"]["thresholds"], scores=expected))
    assert summary["rounding_qwk"] == pytest.approx(kappa([0.5, 1.5, 2.5, 3.5], scores=expected), abs=1e-3)
    graded = pd.read_csv("output/t_graded.csv").grade
    assert graded.tolist() == np.searchsorted(summary["advised_thresholds"], expected).tolist()


def test_probabilities_as_an_array_and_for_text_grades():
    P, order = chances(), list("edcba")
    expected = gdviz.optimal_thresholds(Y, P @ np.arange(5))
    scene = gdviz.thresholds((np.array(order)[Y], P), order=order, search="exact", apply=P[:50])
    assert scene.summary["best"]["qwk"] == pytest.approx(expected.qwk) and scene.summary["rounding_qwk"]
    given = np.searchsorted(scene.summary["advised_thresholds"], P[:50] @ np.arange(5))
    assert pd.read_csv("output/scores_graded.csv").grade.tolist() == np.array(order)[given].tolist()
    assert gdviz.qwk(Y + 3, gdviz.optimal_thresholds(Y + 3, P).predict(P)) == pytest.approx(expected.qwk)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda P: 100 * P, "row 1: the probabilities sum to"),
        (lambda P: P - 0.2, "include -"),
        (lambda P: P[:, 1:], "4 columns"),
    ],
)
def test_what_are_no_probabilities_get_one_line(spoil, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.thresholds((Y, spoil(chances())))


@pytest.mark.parametrize("name", ["a,b", "A, B"])
def test_a_column_of_scores_may_have_a_comma_in_its_name(name):
    table = pd.DataFrame({"label": Y, "a,b": SCORES, "c": -SCORES})
    assert gdviz.thresholds(table, prediction=name, search="exact").summary["rounding_qwk"] > 0.5


@pytest.mark.parametrize(
    ("labels", "flag"),
    [
        ([1, 2, 3, 4, 7], 'order="1,2,3,4,5,6,7".'),
        ([-1, -0.5, 0, 1, 1.5], 'order="-1,-0.5,0,0.5,1,1.5".'),
        ([0, 10, 20, 30, 40], None),
    ],
)
def test_uneven_grades_get_a_note_that_names_the_order(labels, flag):
    data = (np.array(labels)[Y], SCORES)
    notes = gdviz.thresholds(data, search="exact").notes
    assert [note.endswith(flag) for note in notes if "by position" in note] == ([True] if flag else [])
    assert not gdviz.thresholds(data, search="exact", order=labels).notes


@pytest.mark.parametrize("size", [960, 480])
@pytest.mark.parametrize("search", [["tpe", "exact"], "tpe"])
def test_the_users_thresholds_are_named_as_theirs(search, size):
    own = [0.2, 0.9, 1.1, 3.9]
    scene = gdviz.thresholds((Y, SCORES), search=search, trials=5, thresholds=own, size=size)
    score, last = f"{kappa(own):.4f}", words(scene)
    assert any("your" in text.lower() for text in last) and any(score in text for text in last)
    assert not any("your" in text.lower() for text in words(scene, -2)) and not text_faults(scene)
    if search != "tpe":
        assert score not in last and f"{scene.summary['runs'][0]['qwk']:.4f}" in last


def test_a_drag_in_a_race_stays_in_its_panel():
    scene = gdviz.thresholds((Y, SCORES), search=["tpe", "exact"], trials=5)
    best, last = scene.summary["best"]["thresholds"], len(scene.frames) - 1
    (x, y), (target, _) = scene.figure.axes[1].transData.transform([(best[0], 0.5), (best[0] - 0.5, 0.5)])
    y = scene.size[1] - y
    assert scene.stage.point("press", x, y, last) and scene.stage.point("move", target, y, last)
    assert any(text.startswith("Your thresholds") for text in words(scene))
    tpe, dragged = scene.rebuild(**scene.stage.point("release", target, y, last)).frames[-1]
    assert tpe.best_qwk == scene.summary["runs"][0]["qwk"]
    assert dragged.thresholds == pytest.approx([best[0] - 0.5, *best[1:]], abs=0.01)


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
        ({"label": np.array(list("abcde"))[Y], "prediction": SCORES}, {}, 'text.*order="a,b,c,d,e"'),
        (
            {"label": np.array(list("abcde"))[Y], "prediction": SCORES},
            {"order": "a,b,c,d"},
            '"e", which is not in order=',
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
        ({"label": Y, "prediction": np.append(-9999, -SCORES[1:])}, {}, "reversed"),
        ({"label": Y, "prediction": SCORES}, {"thresholds_in": 2}, "not there"),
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
