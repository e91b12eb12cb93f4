"""The solver against published values, torch.optim and scikit-learn."""

import dataclasses
import json
from itertools import islice

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss
from sklearn.preprocessing import PolynomialFeatures

import gdviz
from gdviz.solver.batches import BatchObjective
from gdviz.solver.built_in import FUNCTIONS
from gdviz.solver.optimizers.presets import PRESETS
from tests.inputs import blobs
from tests.support import SHARED, needs_shared

RAW = {"standardize": False, "shuffle": False}


@pytest.fixture
def petals(iris):
    return iris[["Petal.Width", "Petal.Length"]].to_numpy(), iris["Species"].to_numpy()


def last(frames):
    *_, frame = frames
    return frame


# From the blog post on logistic regression that the boundary scenes follow: w, b and error after each step.
PUBLISHED = {
    "gd": [
        ((-0.027, -0.06995), 0, 0.47227246182037463),
        ((-0.04810306, -0.12007078), 0.0054926687253766763, 0.45337584157628485),
        ((-0.06522081, -0.15679859), 0.014689105435764377, 0.44035208019270661),
        ((-0.07963026, -0.18443466), 0.026392079742058178, 0.43101983106700503),
    ],
    "sgd": [
        ((-0.055, -0.19), -0.05, 0.43367318357380596),
        ((-0.09571092, -0.31213277), -0.07714061571720722, 0.4071586323043157),
        ((-0.08310602, -0.22389845), -0.014116100082250033, 0.42197958122210588),
    ],
    "minibatch": [
        ((0.011, 0.0725), 0.05, 0.52633544830099133),
        ((0.02251519, 0.13792904), 0.096115503575706834, 0.54788728897754557),
    ],
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_two_irises_give_the_published_steps(petals, name):
    X, y = petals[0][:100], petals[1][:100] == "setosa"
    frames = list(gdviz.descend(X, y, f"{name}:lr=0.1", steps=4, standardize=False, shuffle=name == "sgd", seed=1))
    for frame, (w, b, error) in zip(frames[1:], PUBLISHED[name]):
        assert frame.w == pytest.approx(w, abs=1e-8)
        assert (frame.b, frame.error) == pytest.approx((b, error), abs=1e-14)


def test_softmax_over_12000_steps(petals):
    frames = list(gdviz.descend(*petals, "minibatch:lr=0.1", epochs=800, **RAW))
    w = [
        [-4.364766917261398, -1.9668164792682945],
        [-1.1786335338865137, 0.1568766686732213],
        [5.5434004511479635, 1.809939810595072],
    ]
    assert (frames[-1].step, frames[-1].epoch) == (12_000, 800)
    assert frames[-1].w == pytest.approx(np.array(w), abs=1e-10)
    assert frames[-1].b == pytest.approx([11.175865271727915, 3.137914212755424, -14.31377948448333], abs=1e-10)
    assert (frames[1].error, frames[-1].error) == pytest.approx((1.4209123751515211, 0.23888312663387154), abs=1e-12)


TORCH_LOSSES = {
    "gd": 0.8748932288083573,
    "momentum": 0.5173311933801376,
    "nesterov": 0.47063777434291554,
    "adagrad": 0.9443756056502894,
    "rmsprop": 0.6047583789697613,
    "adam": 0.7577231132474447,
    "adamw": 0.7585412389866985,
    "lion": 0.5319055406124278,  # from lion-pytorch 0.2.5
}


@pytest.mark.parametrize("name", TORCH_LOSSES)
def test_losses_match_torch(petals, name):
    frame = last(gdviz.descend(*petals, f"{name}:lr=0.05,batch=40", steps=50, **RAW))
    assert frame.loss == pytest.approx(TORCH_LOSSES[name], abs=1e-12)


@needs_shared
def test_weights_match_torch(petals):
    for run in json.loads((SHARED / "reference" / "optimizers.json").read_text())["runs"]:
        frame = last(gdviz.descend(*petals, run["optimizer"], steps=run["step"], **RAW))
        assert np.column_stack([frame.w, frame.b]) == pytest.approx(np.column_stack([run["w"], run["b"]]), abs=1e-9)


@pytest.mark.parametrize("name", PRESETS)
def test_every_optimizer_is_pure_and_descends(petals, name):
    optimizer, bowl, start = PRESETS[name].kind(), BatchObjective(FUNCTIONS["ravine"]), np.array([1.0, -2.0])
    state = optimizer.init(start)
    first, again = (optimizer.step(bowl, start, state, 0.1)[0] for _ in range(2))
    assert np.array_equal(first, again) and (np.abs(first) < np.abs(start)).all()
    assert last(gdviz.descend(*petals, name)).loss < 0.35


def test_adadelta_matches_torch(petals):
    frame = last(gdviz.descend(*petals, "adadelta:lr=1,batch=40", steps=50, **RAW))
    assert frame.loss == pytest.approx(1.0039910584438876, abs=1e-12)
    assert frame.b == pytest.approx([0.00785107843, -0.01353472413, -0.01522504977], abs=1e-10)


@pytest.mark.parametrize("seed", range(12))
def test_weights_in_the_datas_units_give_the_reported_metrics(seed):
    random = np.random.RandomState(seed)
    classes, width, degree = random.randint(2, 6), random.randint(1, 4), random.randint(1, 4)
    table = blobs(classes, 90, width, seed)
    X, y = (
        (table.filter(like="f").to_numpy() + random.normal(size=width)) * 10.0 ** random.randint(-3, 7, width),
        table.label,
    )
    frame = last(gdviz.descend(X, y, "adam:batch=7", steps=30, degree=degree, seed=seed, start="random"))
    scores = PolynomialFeatures(degree, include_bias=False).fit_transform(X) @ frame.w.T + frame.b
    chances = softmax(np.column_stack([0 * scores, scores]) if classes == 2 else scores, axis=1)
    codes = np.unique(y, return_inverse=True)[1]
    misses = np.abs(np.eye(classes)[codes] - chances)
    assert frame.loss == pytest.approx(log_loss(codes, chances), rel=1e-7)
    assert frame.accuracy == pytest.approx(accuracy_score(codes, chances.argmax(axis=1)))
    assert frame.error == pytest.approx(misses[:, 1].mean() if classes == 2 else misses.sum(axis=1).mean(), rel=1e-7)


def test_l2_converges_to_scikit_learns_answer(petals):
    X, y = petals
    frame = last(gdviz.descend(X, y, "nesterov:lr=0.05", steps=5000, l2=0.05, standardize=False))
    theirs = LogisticRegression(C=1 / (0.05 * 150), tol=1e-12, max_iter=10_000).fit(X, y)
    assert frame.w == pytest.approx(theirs.coef_, abs=1e-4)
    assert frame.loss == pytest.approx(log_loss(y, theirs.predict_proba(X)) + 0.025 * (theirs.coef_**2).sum())


def test_a_strong_penalty_caps_the_default_rate(petals):
    assert last(gdviz.descend(*petals, "gd", l2=100)).loss < np.log(3) + 0.01


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [("step", [1, 1, 0.5, 0.5, 0.25, 0.25, 0.125, 0.125]), ("cosine", np.cos(np.arange(8) * np.pi / 16) ** 2)],
)
def test_schedules_and_an_optimizer_of_ones_own(petals, schedule, rates):
    seen = []

    class Spy:
        lr = 1

        def init(self, params):
            return None

        def update(self, gradient, state, lr):
            seen.append(lr)
            return 0 * gradient, None

    Spy.schedule = schedule
    assert last(gdviz.descend(*petals, Spy(), steps=8)).step == 8
    assert seen == pytest.approx(rates)


def test_batches_follow_the_seeded_permutations_and_the_last_is_short(petals):
    frames = list(gdviz.descend(*petals, "minibatch:batch=40", epochs=2, seed=7))
    random = np.random.RandomState(7)
    assert [len(frame.batch) for frame in frames] == [0, 40, 40, 40, 30, 40, 40, 40, 30]
    assert np.concatenate([f.batch for f in frames]).tolist() == [*random.permutation(150), *random.permutation(150)]
    assert frames[5].epoch == pytest.approx(190 / 150)


def test_frames_are_lazy_and_immutable(petals):
    start, first, second = islice(gdviz.descend(*petals, "gd", steps=10_000_000), 3)
    assert not start.w.any() and first.w.any() and first.batch is second.batch
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.step = 3
    for array in (first.w, first.batch):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [100, 150])
def test_huge_scores_do_not_overflow(petals, rows):
    frame = last(gdviz.descend(petals[0][:rows] * 1e8, petals[1][:rows], "gd", steps=5, **RAW))
    assert np.isfinite([frame.loss, frame.error, frame.accuracy]).all()


def test_a_numeric_start_is_in_the_datas_units(petals):
    frame = next(gdviz.descend(petals[0][:100], petals[1][:100], start="1,-2,3"))
    assert [*frame.w, frame.b] == pytest.approx([1, -2, 3])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"optimizer": "adan"}, 'no optimizer "adan".*"adam"'),
        ({"optimizer": "adam:momentum=0.5"}, 'no setting "momentum".*"beta1"'),
        ({"optimizer": "adam:beta1=1"}, "beta1 must be"),
        ({"optimizer": "gd:lr=nan"}, "lr must be"),
        ({"optimizer": object()}, "no optimizer"),
        ({"steps": 5, "epochs": 1}, "not both"),
        ({"steps": 10_000_001}, "limit of 10,000,000"),
        ({"epochs": 1e7}, "limit of 10,000,000"),
        ({"degree": 11}, "limit of 10"),
        ({"start": [1, 2]}, "needs 9 numbers"),
    ],
)
def test_bad_settings_are_refused_at_the_call(petals, keywords, message):
    with pytest.raises(gdviz.InputError, match=message):
        gdviz.descend(*petals, **keywords)
