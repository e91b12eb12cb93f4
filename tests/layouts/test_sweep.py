"""The sweep of one threshold between two classes: its figures, its clock, its words and what it draws."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_score, recall_score

import gdviz
from tests.inputs import yes_or_no
from tests.recording import Picture
from tests.support import text_faults, words

THEME = gdviz.Theme()
Y, P = yes_or_no(2000, 0.12)


def sweep(data=(Y, P), **settings):
    return gdviz.thresholds(data, **{"metric": "f1"} | settings)


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("share", [0.01, 0.12, 0.5])
def test_it_crosses_the_scores_and_comes_to_rest_on_the_optimum(share, margins):
    y, scores = yes_or_no(5000, share, margins=margins)
    scene = sweep((y, scores), frames=60)
    summary, passed = scene.summary, np.array([frame.thresholds[0] for frame in scene.frames])
    assert len(passed) <= 60 and passed[-1] == summary["best"]["thresholds"][0]
    turn = passed.argmax()
    assert (np.diff(passed[: turn + 1]) > 0).all() and (np.diff(passed[turn:]) < 0).all()
    assert (scores[y == 1] > passed[0]).mean() > 0.95 and (scores > passed[turn]).mean() < 0.02
    assert [frame.f1 for frame in scene.frames] == pytest.approx([f1_score(y, scores > t) for t in passed])
    assert summary["baseline_f1"] == pytest.approx(f1_score(y, scores > (0 if margins else 0.5)))
    assert not text_faults(scene)


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize("size", [480, 640, 960])
@pytest.mark.parametrize("search", ["sweep", "nelder-mead", ["sweep", "nelder-mead", "exact"]])
@pytest.mark.parametrize("metric", ["balanced-accuracy", "cost:fp=30,fn=2500"])
def test_text_fits(metric, search, size, lang):
    assert not text_faults(sweep(metric=metric, search=search, size=size, lang=lang, frames=5, thresholds=0.4))


@pytest.mark.parametrize("settings", [{}, {"metric": "qwk", "search": "nelder-mead"}, {"search": ["exact", "sweep"]}])
def test_two_classes_are_yes_and_no_and_never_grades(settings):
    scene = sweep(**settings)
    said = " ".join([*words(scene), scene.report, scene.alt])
    assert "yes" in said and not re.search(r"grade|off by|by 2", said)


def test_every_search_lowers_a_cost_and_none_beats_the_optimum():
    summary = sweep(metric="cost:fn=10", search=["sweep", "tpe", "nelder-mead"], trials=30).summary
    swept, *others = (run["cost"] for run in summary["runs"])
    assert summary["best"]["cost"] == swept <= min(others) and max(others) < 0.8 * summary["baseline_cost"]
    assert not summary["keep_baseline"]


def test_moments_are_thresholds_even_below_zero():
    scene = sweep(yes_or_no(2000, 0.12, margins=True), at=["start", -2.013, "best"], frames=20)
    _, named, best = (scene.frames[k].thresholds[0] for k in scene.timeline.stills)
    assert (scene.timeline.stills[0], named, best) == (0, -2.013, scene.summary["best"]["thresholds"][0])
    with pytest.raises(gdviz.InputError, match="clock starts at"):
        sweep(at=-1)


@pytest.mark.parametrize(("share", "keeps"), [(0.12, False), (0.5, True)])
def test_apply_follows_the_advice_and_writes_a_submission(share, keeps):
    y, p = yes_or_no(2000, share, seed=1)
    old = pd.DataFrame({"churned": np.array(["No", "Yes"])[y], "p0": 1 - p, "p1": p})
    new = old.drop(columns="churned").assign(key=[f"{i:05}" for i in range(2000)])
    new.to_csv("new.csv", index=False)
    metric = "accuracy" if keeps else "f1"
    summary = sweep(old, label="churned", prediction="p0,p1", metric=metric, apply="new.csv", id="key").summary
    [threshold] = [0.5] if keeps else summary["best"]["thresholds"]
    assert ("does as well" in summary["alt"]) == keeps
    assert summary["keep_baseline"] == keeps and summary["advised_thresholds"] == [threshold]
    expected = {"key": new.key.tolist(), "churned": np.where(p > threshold, "Yes", "No").tolist()}
    assert pd.read_csv("output/submission.csv", dtype=str).to_dict("list") == expected


def test_a_yes_that_sorts_first_is_refused_with_the_flag_that_mends_it():
    labels = np.array(["ok", "fraud"])[Y]
    with pytest.raises(gdviz.InputError, match='order="ok,fraud"'):
        sweep((labels, P))
    with pytest.raises(gdviz.InputError, match="probability of no first"):
        sweep((Y, np.column_stack([P, 1 - P])))
    assert sweep((labels, P), order="ok,fraud").summary["best"] == sweep().summary["best"]


def test_what_is_drawn_at_a_threshold():
    scene = sweep(at=0.2)
    picture, given, best = Picture(scene, scene.timeline.stills[0]), P > 0.2, scene.summary["best"]
    rows, curve, rates = picture.plots
    assert rows.bbox.intervalx == pytest.approx(curve.bbox.intervalx) and rows.get_xlim() == curve.get_xlim()
    assert picture.marks(curve, face=THEME.accent) == pytest.approx(np.array([(0.2, f1_score(Y, given))]))
    assert picture.marks(curve, face=THEME.exact)[-1] == pytest.approx([*best["thresholds"], best["f1"]])
    assert picture.marks(curve, face=THEME.page) == pytest.approx(np.array([(0.5, f1_score(Y, P > 0.5))]))
    [swept] = picture.lines(curve, THEME.accent)
    assert swept[-1, 0] == pytest.approx(0.2)
    assert swept[5::40, 1] == pytest.approx([f1_score(Y, t + 1e-12 < P) for t in swept[5::40, 0]], abs=1e-3)
    [band] = picture.found("fill", curve, lambda call: call.look == THEME.tint(THEME.exact, 0.16))
    assert band.points[:2, 0] == pytest.approx(best["interval"], abs=0.004)
    point = [recall_score(Y, given), precision_score(Y, given)]
    assert picture.marks(rates, face=THEME.accent)[0] == pytest.approx(point)
    for row, score, colour in [(0, 0.05, THEME.right), (0, 0.25, THEME.far), (1, 0.15, THEME.far)]:
        assert picture.colour_at((score, row / 2 + 1.6 / rows.bbox.height), rows) == colour
    (tn, fp), (fn, tp) = confusion_matrix(Y, given).astype(str)
    cells = picture.found("text", where=lambda call: call.moving and call.look in (tn, fp, fn, tp))
    assert [call.look for call in sorted(cells, key=lambda call: tuple(call.points[0, ::-1]))] == [fn, tp, tn, fp]


def test_the_roc_panel_and_its_refusal_for_grades():
    picture = Picture(sweep(panels="roc", thresholds=0.3))
    point = [(P[Y == 0] > 0.3).mean(), (P[Y == 1] > 0.3).mean()]
    assert picture.marks(picture.plots[0], face=THEME.accent)[0] == pytest.approx(point)
    with pytest.raises(gdviz.InputError, match="for two classes, not 8"):
        gdviz.thresholds(panels="roc", search="exact")


def test_a_tiny_optimum_gets_a_logarithmic_axis():
    scene = sweep(yes_or_no(20_000, 0.005), metric="cost:fn=200")
    assert scene.summary["best"]["thresholds"][0] < 0.02 and scene.figure.axes[0].get_xscale() == "log"


def test_the_default_gif_is_small():
    assert gdviz.thresholds(metric="f1").save("sweep.gif")[0]["bytes"] < 3e6
