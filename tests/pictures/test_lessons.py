"""What the line, the curve and the surfaces draw, and where."""

import numpy as np
import pytest

import gdviz
from gdviz.draw.theme import Theme
from tests.recording import Picture, same_points
from tests.support import text_faults

THEME = Theme()
RATES = (0.02, 0.2, 1.04)
X = np.linspace(1, 9, 30)[:, None]
Y = 3 * X[:, 0] + 5 + np.random.RandomState(0).normal(0, 2, 30)


def texts(picture):
    return [call.look for call in picture.found("text")]


def equation(picture):
    """The pieces of the card's equation from left to right, each after its place."""
    [(left, y)] = next(call.points for call in picture.found("text") if call.look.endswith(" ="))
    return sorted((x, call.look) for call in picture.found("text") for x, at in call.points if at == y and x >= left)


def three_rates(**settings):
    return gdviz.landscape("x^2", start=-2, optimizers=[f"gd:lr={rate}" for rate in RATES], **settings)


def test_the_line_its_sticks_its_batch_and_its_point_on_the_bowl():
    picture = Picture(gdviz.regression((X, Y), optimizer="minibatch:batch=4"), 7)
    (data, bowl, _), frame, [w] = picture.plots, picture.frame, picture.frame.w
    [line] = picture.lines(data, THEME.accent)
    assert frame.step == 7 and line[:, 1] == pytest.approx(w * line[:, 0] + frame.b)
    [sticks] = picture.lines(data, THEME.tint(THEME.far, 0.7))
    assert same_points(sticks[0::3], np.column_stack([X, Y]))
    assert sticks[1::3, 1] == pytest.approx(w * X[:, 0] + frame.b)
    assert same_points(picture.marks(data, face=None), np.column_stack([X, Y])[frame.batch])
    [best] = picture.lines(data, THEME.secondary)
    assert best[:, 1] == pytest.approx(np.polyval(np.polyfit(X[:, 0], Y, 1), best[:, 0]))
    standardised = w * X.std() / Y.std(), (w * X.mean() + frame.b - Y.mean()) / Y.std()
    assert same_points(picture.marks(bowl, face=THEME.accent, size=14), [standardised])
    assert same_points(picture.marks(bowl, shape="*"), [(np.corrcoef(X[:, 0], Y)[0, 1], 0)])
    assert picture.beside("R²") == f"{1 - ((w * X[:, 0] + frame.b - Y) ** 2).mean() / Y.var():.3f}".replace("-", "−")


@pytest.mark.parametrize(
    ("label", "feature", "expected"),
    [
        ("Price ($)", "Area [m²]", "Price = {w} × Area + {b}"),
        ("価格（万円）", "面積", "価格 = {w} × 面積 + {b}"),
        ("sqrt(h)", "Age (log)", "sqrt(h) = {w} × Age (log) + {b}"),
        ("y", "x", "ŷ = {w} x + {b}"),
        ("The price at which the house was sold", "Its floor area", "ŷ = {w} x + {b}"),
    ],
)
def test_the_equation_uses_short_names_and_nothing_in_it_shifts(label, feature, expected):
    scene = gdviz.regression({feature: X[:, 0], label: Y}, label=label)
    places = set()
    for picture in (Picture(scene, k) for k in (0, 7, -1)):
        line = equation(picture)
        written = expected.format(w=f"{picture.frame.w[0]:#.3g}", b=f"{picture.frame.b:#.3g}")
        assert " ".join(text for _, text in line) == written.replace("+ -", "- ").replace("-", "−")
        places.add(tuple(x for x, _ in line))
    assert len(places) == 1 and not text_faults(scene)


@pytest.mark.parametrize(("offset", "level", "degree"), [(2000, 350, 1), (300, 1e4, 1), (2000, 350, 2)])
def test_the_equation_has_the_digits_to_give_the_fit_that_is_drawn(offset, level, degree):
    picture = Picture(gdviz.regression((X + offset, Y + level), degree=degree, size=(1100, 700)))
    *w, b = (float(text.replace("−", "-").translate({32: None, 44: None})) for _, text in equation(picture)[1::2])
    terms = (X + offset) ** np.arange(1, degree + 1)
    assert terms @ w + b == pytest.approx(terms @ picture.frame.w + picture.frame.b, abs=0.015 * np.ptp(Y))


def test_several_features_are_predicted_against_true():
    wide = np.column_stack([X, np.cos(X)])
    picture = Picture(gdviz.regression((wide, Y), features=["x1=size", "x2=age"]))
    assert any("x₁: size, x₂: age" in text for text in texts(picture))
    expected = np.column_stack([Y, wide @ picture.frame.w + picture.frame.b])
    drawn = picture.on_page(picture.marks(picture.largest_plot, face=THEME.accent), picture.largest_plot)
    assert drawn == pytest.approx(picture.on_page(expected, picture.largest_plot), abs=0.51)


def test_the_tangent_the_hops_and_the_next_move():
    picture = Picture(three_rates(), 4)
    for plot, rate, colour in zip(picture.plots, RATES, THEME.optimizers):
        places = -2 * (1 - 2 * rate) ** np.arange(6)
        x = places[4]
        [tangent] = picture.lines(plot, THEME.far)
        assert tangent[:, 1] == pytest.approx(x**2 + 2 * x * (tangent[:, 0] - x))
        assert same_points(picture.marks(plot, face=colour, edge=THEME.page), [(x, x**2)])
        assert same_points(picture.marks(plot, face=THEME.tint(colour, 0.5)), np.column_stack([places, places**2])[:4])
        [move] = picture.lines(plot, colour)
        assert move[:2, 0] == pytest.approx(places[4:])
    assert {"−5.44", "+5.66", "creeps downhill", "steps downhill", "overshoots, lands higher"} <= set(texts(picture))


def test_a_runaway_on_a_curve_has_its_own_numbers_to_the_end():
    assert f"{-2 * 1.08**20:.2f}".replace("-", "−") in texts(Picture(three_rates()))


def test_a_point_glides_while_the_numbers_stay_those_of_a_step():
    scene = three_rates(frames=41)
    on_step, halfway = Picture(scene, 2), Picture(scene, 2, gliding=1)
    [(x, _)] = halfway.marks(halfway.plots[1], face=THEME.optimizers[1])
    assert x == pytest.approx((-0.72 - 0.432) / 2, abs=0.04)  # the hop is an arc
    assert texts(halfway) == texts(on_step)
    assert [frames[0].step for frames in scene.frames] == list(range(21))
    assert three_rates(frames=21).timeline.glide == 1


@pytest.mark.parametrize("size", [480, 960, (1280, 480)])
def test_a_surface_has_equal_scales_named_axes_and_its_landmarks(size):
    picture = Picture(gdviz.landscape("w^2 - b^2 + b^4/8", start=(-2, -0.1), size=size))
    plot = picture.plots[0]
    (left, bottom), (right, top) = plot.transData.transform([(0, 0), (1, 1)])
    assert right - left == pytest.approx(top - bottom, rel=0.005)
    assert same_points(picture.marks(plot, shape="*"), [(0, -2)], 1e-4)
    assert same_points(picture.marks(plot, shape="x"), [(0, 0)], 1e-4)
    assert {"w", "b", "saddle"} <= set(texts(picture))


@pytest.mark.parametrize(
    ("formula", "start", "solid", "hollow"),
    [("x^3", 2, [], []), ("x^3 - 3*x", -2, [], [1]), ("x^4", 2, [0], []), ("(x^2 - 1)^2", 2, [-1, 1], [])],
)
def test_a_star_is_a_minimum_and_is_hollow_if_the_curve_goes_lower(formula, start, solid, hollow):
    picture = Picture(gdviz.landscape(formula, start=start, optimizers="gd:lr=0.01", xlim=(-3, 3)))
    for face, expected in ((THEME.ink, solid), (THEME.page, hollow)):
        assert sorted(picture.marks(picture.plots[0], shape="*", face=face)[:, 0]) == pytest.approx(expected, abs=0.01)


def test_all_the_minima_and_saddles_of_himmelblau():
    picture = Picture(gdviz.landscape("himmelblau"))
    minima = [(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)]
    assert same_points(picture.marks(picture.plots[0], shape="*"), minima, 1e-4)
    assert len(picture.marks(picture.plots[0], shape="x")) == 4


@pytest.mark.parametrize("make", [gdviz.landscape, gdviz.regression, gdviz.boundary, three_rates])
def test_limits_set_the_main_plot(make):
    plots = make(xlim=(-3, 250), ylim=(-1, 7000), steps=2).figure.axes
    assert ((-3, 250), (-1, 7000)) in [(plot.get_xlim(), plot.get_ylim()) for plot in plots]


@pytest.mark.parametrize("steps", [10, 20_000])
def test_arrows_show_the_way_down_and_the_step_that_momentum_takes(steps):
    scene = gdviz.landscape("ravine", optimizers=["momentum:lr=0.1"], arrows=True, steps=steps)
    picture = Picture(scene, 3)
    place, velocity = np.array([-8, 2.5]), np.zeros(2)
    for _ in range(picture.frame.step + 1):
        here, slope = place, place * (0.1, 2)
        velocity = 0.9 * velocity + slope
        place = place - 0.1 * velocity
    for colour, way in ((THEME.far, -slope), (THEME.accent, place - here)):
        tail, tip = picture.lines(picture.plots[0], colour)[-1][:2]
        assert tail == pytest.approx(here)
        assert (tip - tail) / np.hypot(*(tip - tail)) == pytest.approx(way / np.hypot(*way))
    with pytest.raises(gdviz.InputError, match="surface"):
        gdviz.boundary(arrows=True)


def test_a_landscape_on_data_draws_each_boundary_beside_the_surface():
    picture = Picture(gdviz.landscape(), 9)
    for frame, colour in zip(picture.frame, (THEME.optimizers[i] for i in (0, 7, 8, 3)), strict=True):
        [boundary] = picture.lines(picture.plots[0], colour)
        assert boundary[:2] @ frame.w + frame.b == pytest.approx([0, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("function", "start", "optimizer", "words"),
    [
        ("double-well", None, "gd", "stuck in a local minimum"),
        ("relu(x)", 1, "gd:lr=0.3", "stands on level ground"),
        ("x^2", 1, "gd:lr=1", "overshoots, lands no lower"),
        ("x^2", 1, "gd:lr=0.95", "overshoots, lands lower"),
        ("x^2", 1, "gd:lr=0.4", "rests at the bottom"),
        ("x^2", 1, "gd:lr=1.2", "off the chart"),
    ],
)
def test_the_words_under_a_run_say_what_its_numbers_do(function, start, optimizer, words):
    assert words in texts(Picture(gdviz.landscape(function, start=start, optimizer=optimizer)))
