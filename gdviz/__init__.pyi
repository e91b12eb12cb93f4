# Written by tools/make_stubs.py from options/settings.py.
from collections.abc import Iterable, Mapping

from gdviz.api.ordinal import OrdinalResult
from gdviz.api.watch import Watcher
from gdviz.data.table import load as load
from gdviz.draw.theme import Theme as Theme
from gdviz.errors import InputError as InputError
from gdviz.export.saving import save as save
from gdviz.grading.exact import optimal_thresholds as optimal_thresholds
from gdviz.grading.kappa import qwk as qwk
from gdviz.scene.panel import Panel as Panel
from gdviz.scene.scene import Scene as Scene
from gdviz.solver.descend import descend as descend

__all__ = [
    "InputError",
    "Panel",
    "Scene",
    "Theme",
    "boundary",
    "compare",
    "descend",
    "landscape",
    "load",
    "optimal_thresholds",
    "ordinal",
    "qwk",
    "regression",
    "replay",
    "save",
    "thresholds",
    "watch",
]

def boundary(
    data: object = "iris",
    *,
    optimizer: object = None,
    model: object = None,
    steps: int | str | None = None,
    epochs: float | str | None = None,
    degree: int | str | None = None,
    l2: float | str | None = 0.0,
    standardize: bool | None = True,
    shuffle: bool | None = True,
    start: float | str | Iterable[float] | None = None,
    features: str | Iterable[object] | None = None,
    classes: str | Iterable[object] | None = None,
    test: object = None,
    panels: object = (),
    loss: str | None = None,
    xlim: str | Iterable[float] | None = None,
    ylim: str | Iterable[float] | None = None,
    arrows: bool | None = False,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
) -> Scene:
    """One optimizer learning a decision boundary.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    optimizer
        gd, sgd, minibatch, momentum, nesterov, adagrad, rmsprop, adadelta, adam, adamw, lion, newton or lbfgs,
        with keys lr, batch, schedule (constant, step, cosine), name and its own, as in adam:lr=0.05,batch=20.
        [default: minibatch; adam for a network, sgd for the perceptron]
    model
        A linear model or a neural network, of up to 6 hidden layers with tanh, relu or sigmoid.  [default:
        linear; mlp for spirals and xor]
    steps
        The budget and the clock, in steps.
    epochs
        The budget and the clock, in passes over the rows.
    degree
        Polynomial terms.  [default: 1; circles 2, moons and wave 3]
    l2
        Add X/2 times the squared weights to the loss.
    standardize
        If False, train on the features as they are.
    shuffle
        If False, take the rows in file order.
    start
        Where to begin; numbers are w then b.  [default: random for a network, aside for standardised numbers or
        two classes, else zero]
    features
        Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]
    classes
        Classes to keep, in order; of two, the last is the positive one.
    test
        Held-out rows, to show overfitting.
    panels
        Show these panels only; the first is the largest. Of data, surface, loss, readout, rule, network, hidden.
    loss
        What to minimise: cross-entropy, hinge, perceptron, squared.  [default: the one that suits the label]
    xlim
        The view across the main plot of data or of a surface.
    ylim
        The view up that plot.
    arrows
        On the surface, show the downhill direction and the step taken.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.boundary("penguins", optimizer="adam", steps=50, panels=["data", "surface"])
    >>> scene.summary["label"]
    'species'
    """

def compare(
    data: object = "penguins",
    *,
    optimizers: object = None,
    vary: str | Iterable[str] | Mapping[str, Iterable[object]] | None = (),
    seeds: int | str | None = 1,
    tune: bool | None = False,
    model: object = None,
    steps: int | str | None = None,
    epochs: float | str | None = None,
    degree: int | str | None = None,
    l2: float | str | None = 0.0,
    standardize: bool | None = True,
    shuffle: bool | None = True,
    start: float | str | Iterable[float] | None = None,
    features: str | Iterable[object] | None = None,
    classes: str | Iterable[object] | None = None,
    test: object = None,
    panels: object = (),
    loss: str | None = None,
    xlim: str | Iterable[float] | None = None,
    ylim: str | Iterable[float] | None = None,
    arrows: bool | None = False,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
    optimizer: object = None,
) -> Scene:
    """Two to nine optimizers or settings side by side, from the same start and with the same shuffles.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    optimizers
        gd, sgd, minibatch, momentum, nesterov, adagrad, rmsprop, adadelta, adam, adamw, lion, newton or lbfgs,
        with keys lr, batch, schedule (constant, step, cosine), name and its own, as in adam:lr=0.05,batch=20.
        Repeatable.
    vary
        A run for each value of lr, batch or another key of the optimizer, degree, l2, standardize (no,yes),
        hidden, activation or start. Repeatable.
    seeds
        Repeat each run with so many seeds, and count the wins.
    tune
        Give each run that has no lr of its own its best for this budget.
    model
        A linear model or a neural network, of up to 6 hidden layers with tanh, relu or sigmoid.  [default:
        linear; mlp for spirals and xor]
    steps
        The budget and the clock, in steps.
    epochs
        The budget and the clock, in passes over the rows.
    degree
        Polynomial terms.  [default: 1; circles 2, moons and wave 3]
    l2
        Add X/2 times the squared weights to the loss.
    standardize
        If False, train on the features as they are.
    shuffle
        If False, take the rows in file order.
    start
        Where to begin; numbers are w then b.  [default: random for a network, aside for standardised numbers or
        two classes, else zero]
    features
        Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]
    classes
        Classes to keep, in order; of two, the last is the positive one.
    test
        Held-out rows, to show overfitting.
    panels
        Show these panels only; the first is the largest. Of data, surface, loss, readout, rule, network, hidden.
    loss
        What to minimise: cross-entropy, hinge, perceptron, squared.  [default: the one that suits the label]
    xlim
        The view across the main plot of data or of a surface.
    ylim
        The view up that plot.
    arrows
        On the surface, show the downhill direction and the step taken.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.compare("iris", optimizers=["gd:lr=0.1", "gd:lr=3"], steps=20)
    >>> [run["name"] for run in scene.summary["runs"]]
    ['η=0.1', 'η=3']
    """

def landscape(
    data: object = None,
    *,
    view: str | None = "2d",
    camera: str | Iterable[float] | None = None,
    spin: float | str | None = 0.0,
    optimizers: object = None,
    vary: str | Iterable[str] | Mapping[str, Iterable[object]] | None = (),
    seeds: int | str | None = 1,
    tune: bool | None = False,
    model: object = None,
    steps: int | str | None = None,
    epochs: float | str | None = None,
    degree: int | str | None = None,
    l2: float | str | None = 0.0,
    standardize: bool | None = True,
    shuffle: bool | None = True,
    start: float | str | Iterable[float] | None = None,
    features: str | Iterable[object] | None = None,
    classes: str | Iterable[object] | None = None,
    test: object = None,
    panels: object = (),
    loss: str | None = None,
    xlim: str | Iterable[float] | None = None,
    ylim: str | Iterable[float] | None = None,
    arrows: bool | None = False,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
    optimizer: object = None,
) -> Scene:
    """Optimizers' paths over a loss surface.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
        Or a test function's name, a formula such as "x^2", or a function f(x) or f(x, y).
        By default, two kinds of penguin.
    view
        Contours or a surface.
    camera
        Where the 3D surface is seen from, in degrees as in matplotlib.
    spin
        How far the 3D camera turns during the run.
    optimizers
        gd, sgd, minibatch, momentum, nesterov, adagrad, rmsprop, adadelta, adam, adamw, lion, newton or lbfgs,
        with keys lr, batch, schedule (constant, step, cosine), name and its own, as in adam:lr=0.05,batch=20.
        Repeatable.
    vary
        A run for each value of lr, batch or another key of the optimizer, degree, l2, standardize (no,yes),
        hidden, activation or start. Repeatable.
    seeds
        Repeat each run with so many seeds, and count the wins.
    tune
        Give each run that has no lr of its own its best for this budget.
    model
        A linear model or a neural network, of up to 6 hidden layers with tanh, relu or sigmoid.  [default:
        linear; mlp for spirals and xor]
    steps
        The budget and the clock, in steps.
    epochs
        The budget and the clock, in passes over the rows.
    degree
        Polynomial terms.  [default: 1; circles 2, moons and wave 3]
    l2
        Add X/2 times the squared weights to the loss.
    standardize
        If False, train on the features as they are.
    shuffle
        If False, take the rows in file order.
    start
        Where to begin; numbers are w then b.  [default: random for a network, aside for standardised numbers or
        two classes, else zero]
    features
        Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]
    classes
        Classes to keep, in order; of two, the last is the positive one.
    test
        Held-out rows, to show overfitting.
    panels
        Show these panels only; the first is the largest. Of data, surface, loss, readout, rule, network, hidden.
    loss
        What to minimise: cross-entropy, hinge, perceptron, squared.  [default: the one that suits the label]
    xlim
        The view across the main plot of data or of a surface.
    ylim
        The view up that plot.
    arrows
        On the surface, show the downhill direction and the step taken.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.landscape(lambda x, y: x**2 + 10 * y**2, optimizers=["gd:lr=0.05"], start=(-3, 1), steps=1)
    >>> round(scene.summary["runs"][0]["x"], 6)
    -2.7
    """

def ordinal(
    data: object = "diamonds",
    *,
    test: object = None,
    id: str | None = None,
    drop: str | Iterable[object] | None = None,
    params: str | Iterable[str] | Mapping[str, object] | None = (),
    model: object = None,
    folds: int | str | None = None,
    group: str | None = None,
    metric: object = "qwk",
    order: str | Iterable[object] | None = None,
    fold: str | None = None,
    panels: object = (),
    search: object = None,
    trials: int | str | None = 200,
    thresholds: float | str | Iterable[float] | None = None,
    thresholds_in: int | str | None = 1,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    out_dir: object = "output",
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
) -> OrdinalResult:
    """Cross-validate LightGBM, or a regressor of your own, and find the best thresholds on its scores.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    test
        Rows to grade; writes two submissions.
    id
        The id column: copied to the tables, never trained on.
    drop
        Columns not to train on.
    params
        A setting of LightGBM, such as num_leaves=63. Repeatable.
    model
        A scikit-learn regressor in place of LightGBM.
    folds
        Folds of the cross-validation.  [default: those of a column named fold or kfold, else 5]
    group
        Rows that share this column's value stay in one fold.
    metric
        What to judge by: qwk (quadratic weighted kappa), or for two classes f1, mcc, balanced-accuracy, accuracy
        or a cost, as in cost:fp=1,fn=10.
    order
        The grades in order, if they are text; or of two classes, no and then yes.
    fold
        The column that holds folds of your own.
    panels
        Show these panels only; the first is the largest. Of scores, matrix, trials, scorecard, metric, precision-
        recall, roc.
    search
        The search to animate; several race. sweep is for two classes. tpe:ranges=chained draws each threshold
        above the one before. Repeatable.  [default: tpe for qwk, else sweep]
    trials
        Trials for each search.
    thresholds
        Thresholds of your own, shown after the last trial.
    thresholds_in
        The panel of a race that shows thresholds=.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    out_dir
        Where the graded tables go; in Python, False writes none.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    OrdinalResult
        The scores, the thresholds, the tables, and the `scene` of the search.

    Examples
    --------
    >>> result = gdviz.ordinal("iris", order=["setosa", "versicolor", "virginica"], search="exact", out_dir=False)
    >>> result.held_out_qwk > 0.9
    True
    """

def regression(
    data: object = "penguins",
    *,
    optimizer: object = None,
    model: object = None,
    steps: int | str | None = None,
    epochs: float | str | None = None,
    degree: int | str | None = None,
    l2: float | str | None = 0.0,
    standardize: bool | None = True,
    shuffle: bool | None = True,
    start: float | str | Iterable[float] | None = None,
    features: str | Iterable[object] | None = None,
    classes: str | Iterable[object] | None = None,
    test: object = None,
    panels: object = (),
    loss: str | None = None,
    xlim: str | Iterable[float] | None = None,
    ylim: str | Iterable[float] | None = None,
    arrows: bool | None = False,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
) -> Scene:
    """One optimizer fitting a line or a curve to numbers.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    optimizer
        gd, sgd, minibatch, momentum, nesterov, adagrad, rmsprop, adadelta, adam, adamw, lion, newton or lbfgs,
        with keys lr, batch, schedule (constant, step, cosine), name and its own, as in adam:lr=0.05,batch=20.
        [default: minibatch; adam for a network, sgd for the perceptron]
    model
        A linear model or a neural network, of up to 6 hidden layers with tanh, relu or sigmoid.  [default:
        linear; mlp for spirals and xor]
    steps
        The budget and the clock, in steps.
    epochs
        The budget and the clock, in passes over the rows.
    degree
        Polynomial terms.  [default: 1; circles 2, moons and wave 3]
    l2
        Add X/2 times the squared weights to the loss.
    standardize
        If False, train on the features as they are.
    shuffle
        If False, take the rows in file order.
    start
        Where to begin; numbers are w then b.  [default: random for a network, aside for standardised numbers or
        two classes, else zero]
    features
        Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]
    classes
        Classes to keep, in order; of two, the last is the positive one.
    test
        Held-out rows, to show overfitting.
    panels
        Show these panels only; the first is the largest. Of data, surface, loss, readout, rule, network, hidden.
    loss
        What to minimise: cross-entropy, hinge, perceptron, squared.  [default: the one that suits the label]
    xlim
        The view across the main plot of data or of a surface.
    ylim
        The view up that plot.
    arrows
        On the surface, show the downhill direction and the step taken.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> [run] = gdviz.regression(([1.5, 2.5, 4.0], [4, 6, 9]), optimizer="gd", steps=500).summary["runs"]
    >>> round(run["w"][0], 6), round(run["b"], 6)
    (2.0, 1.0)
    """

def replay(
    data: object,
    steps: Iterable[object],
    *,
    readings: object = None,
    features: str | Iterable[object] | None = None,
    classes: str | Iterable[object] | None = None,
    test: object = None,
    panels: object = (),
    loss: str | None = None,
    xlim: str | Iterable[float] | None = None,
    ylim: str | Iterable[float] | None = None,
    arrows: bool | None = False,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
) -> Scene:
    """Animate training that was done elsewhere.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y).
    steps
        One loop, or a dict of loops by name. A loop is read once. It yields (w, b) in the data's units, PyTorch
        modules, models with `predict_proba`, `decision_function` or `predict`, or functions from rows to scores.
        By default the features are those that the model names, or else every column of numbers.
    readings
        For each item, its real step number or a text for the clock.
    features
        Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]
    classes
        Classes to keep, in order; of two, the last is the positive one.
    test
        Held-out rows, to show overfitting.
    panels
        Show these panels only; the first is the largest. Of data, surface, loss, readout, rule, network, hidden.
    loss
        What to minimise: cross-entropy, hinge, perceptron, squared.  [default: the one that suits the label]
    xlim
        The view across the main plot of data or of a surface.
    ylim
        The view up that plot.
    arrows
        On the surface, show the downhill direction and the step taken.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> X, y = [[0.5], [1.5], [2.5], [3.5]], ["a", "a", "b", "b"]
    >>> gdviz.replay((X, y), (([w], -2 * w) for w in range(5))).summary["runs"][0]["accuracy"]
    1.0
    """

def thresholds(
    data: object = None,
    *,
    apply: object = None,
    id: str | None = None,
    prediction: str | Iterable[str] | None = None,
    metric: object = "qwk",
    order: str | Iterable[object] | None = None,
    fold: str | None = None,
    panels: object = (),
    search: object = None,
    trials: int | str | None = 200,
    thresholds: float | str | Iterable[float] | None = None,
    thresholds_in: int | str | None = 1,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    out_dir: object = "output",
    output: object = (),
    show: bool | None = False,
    quiet: bool | None = False,
) -> Scene:
    """A search for the thresholds with the best QWK, or a sweep for the best F1, MCC, accuracy or cost.

    Parameters
    ----------
    data
        A table of predictions, or a pair of true grades and their scores or (rows, grades) probabilities.
        By default it is "diamonds", or "screening" for two classes.
    apply
        Grade this table's scores, into <stem>_graded.csv.
    id
        With apply=, the column of ids for submission.csv.
    prediction
        The column of scores, or a probability for each grade in order, as A,B,…
    metric
        What to judge by: qwk (quadratic weighted kappa), or for two classes f1, mcc, balanced-accuracy, accuracy
        or a cost, as in cost:fp=1,fn=10.
    order
        The grades in order, if they are text; or of two classes, no and then yes.
    fold
        The column that holds folds of your own.
    panels
        Show these panels only; the first is the largest. Of scores, matrix, trials, scorecard, metric, precision-
        recall, roc.
    search
        The search to animate; several race. sweep is for two classes. tpe:ranges=chained draws each threshold
        above the one before. Repeatable.  [default: tpe for qwk, else sweep]
    trials
        Trials for each search.
    thresholds
        Thresholds of your own, shown after the last trial.
    thresholds_in
        The panel of a race that shows thresholds=.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    out_dir
        Where the graded tables go; in Python, False writes none.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Open the live window; without output=, write no file.
    quiet
        Print no progress or notes.

    Returns
    -------
    Scene
        To `save`, `show` or `rebuild`.

    Examples
    --------
    >>> scene = gdviz.thresholds(([0, 0, 1, 1, 2, 2], [0.2, 0.7, 0.9, 1.1, 1.3, 1.8]), search="exact")
    >>> scene.summary["best"]["qwk"]
    1.0
    """

def watch(
    data: object,
    *,
    features: str | Iterable[object] | None = None,
    classes: str | Iterable[object] | None = None,
    test: object = None,
    panels: object = (),
    loss: str | None = None,
    xlim: str | Iterable[float] | None = None,
    ylim: str | Iterable[float] | None = None,
    arrows: bool | None = False,
    label: str | None = None,
    encoding: str | None = None,
    column_names: str | bool | None = None,
    seed: int | str | None = 0,
    size: int | str | Iterable[int] | None = (960,),
    frames: int | str | None = 200,
    title: str | None = None,
    subtitle: str | None = None,
    header: bool | None = True,
    captions: str | Iterable[str] | Mapping[float | str, str] | None = (),
    seconds: float | str | None = None,
    pace: str | None = "auto",
    at: float | str | Iterable[float | str] | None = (),
    theme: object = "light",
    lang: str | None = "en",
    fps: float | str | None = None,
    loop: int | str | None = 0,
    max_size: int | str | None = None,
    output: object = (),
    show: bool | None = True,
    quiet: bool | None = False,
) -> Watcher:
    """Show your own training loop while it runs, in a window or a notebook's cell, and record it.

    Parameters
    ----------
    data
        A built-in name, a table's path, a DataFrame or a pair (X, y): the rows that the loop trains on.
    features
        Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]
    classes
        Classes to keep, in order; of two, the last is the positive one.
    test
        Held-out rows, to show overfitting.
    panels
        Show these panels only; the first is the largest. Of data, surface, loss, readout, rule, network, hidden.
    loss
        What to minimise: cross-entropy, hinge, perceptron, squared.  [default: the one that suits the label]
    xlim
        The view across the main plot of data or of a surface.
    ylim
        The view up that plot.
    arrows
        On the surface, show the downhill direction and the step taken.
    label
        The column to predict, by name or, with no header, number.
    encoding
        The table's text encoding, if it is guessed wrong.
    column_names
        Whether the table's first row names its columns, if that is guessed wrong.
    seed
        Seeds every random choice.
    size
        Pixels.  [default: 960 wide]
    frames
        The most distinct pictures.
    title
        A title of your own; "" gives none.
    subtitle
        A line of your own under the title; "" gives none.
    header
        If False, leave out the title, the subtitle and the clock.
    captions
        Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.
    seconds
        The running time, pauses included.
    pace
        How the steps are spread over the running time.
    at
        The moments for .png, .svg and .pdf; several make one sheet.  [default: end]
    theme
        The colours.
    lang
        The language of the picture.
    fps
        Frames a second; a GIF holds 50.  [default: 25]
    loop
        How many times it plays.  [default: for ever]
    max_size
        Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.
    output
        Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step. Repeatable.
        [default: output/<command>.gif, or .png for stills]
    show
        Show the loop while it runs; False only records.
    quiet
        Print no progress or notes.

    Returns
    -------
    Watcher
        Use it in a `with` block and call its `add` at each step. Its `scene` is the animation, even after an exception.

    Examples
    --------
    >>> X, y = [[0.5], [1.5], [2.5], [3.5]], ["a", "a", "b", "b"]
    >>> with gdviz.watch((X, y), show=False) as watcher:
    ...     for w in range(5):
    ...         watcher.add(([w], -2 * w))
    >>> watcher.scene.summary["runs"][0]["accuracy"]
    1.0
    """
