"""The settings of each command. A field here is both a flag and a keyword."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, Self

from gdviz.errors import InputError, as_keywords, listing, quoted, suggestion
from gdviz.options import catalog, checks, limits, moments
from gdviz.options.variations import Variation, variations

Limits = tuple[float, float] | None
_KEYS_OF_OTHERS = {  # what users try as a setting, with the setting that takes it and how
    **dict.fromkeys(("lr", "learning_rate"), ("optimizer", "adam:lr")),
    **dict.fromkeys(("batch", "batch_size"), ("optimizer", "adam:batch")),
    **{key: ("model", f"mlp:{key}") for key in ("hidden", "activation")},
}


def option(default: Any, check: checks.Check, metavar: str, help: str, **flag: Any) -> Any:
    """Declare a setting. `flag` may hold `name` (if not the field's), `repeat` and `python_only`."""
    return field(default=default, metadata={"check": check, "metavar": metavar, "help": help, **flag})


def _panels(*known: str) -> Any:
    among = f" Of {', '.join(known)}." if known else ""
    return option((), checks.panels(*known), "A,B,…", f"Show these panels only; the first is the largest.{among}")


def flag_of(setting: Field[Any]) -> str:
    """The long flag of a setting; one that is on by default has a flag that turns it off."""
    name = setting.metadata.get("name", setting.name).replace("_", "-")
    return f"--no-{name}" if setting.default is True else f"--{name}"


def keyword_help(setting: Field[Any]) -> str:
    """Its help for Python. That of a --no- flag says what False does."""
    text = as_keywords(setting.metadata["help"])
    is_reversed = setting.default is True and "False" not in text
    return f"If False, {text[0].lower()}{text[1:]}" if is_reversed else text


def checked(name: str, check: checks.Check, value: Any) -> Any:
    try:
        return check(value)
    except ValueError as expected:
        is_texts = isinstance(value, tuple) and value and all(isinstance(one, str) for one in value)
        raise InputError(f"{name} must be {expected}, not {listing(value) if is_texts else quoted(value)}.") from None


@dataclass(frozen=True)
class Settings:
    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These settings with `changes` checked and applied. None puts a setting back to its default."""
        known = {f.metadata.get("name", f.name): f for f in fields(self)} | {f.name: f for f in fields(self)}
        values = {}
        for name, value in changes.items():
            if name not in known:
                owner, example = _KEYS_OF_OTHERS.get(name, ("", ""))
                if owner in known:
                    raise InputError(f'{name} belongs to the {owner}. Write it as in {owner}="{example}={value}".')
                raise InputError(f"There is no setting {quoted(name)} here. {suggestion(name, known)}")
            setting = known[name]
            check = setting.metadata["check"]
            values[setting.name] = setting.default if value is None else checked(flag_of(setting), check, value)
        return replace(self, **values)

    @classmethod
    def keywords(cls) -> list[Field[Any]]:
        """The settings of this class first, and then ever more general ones."""
        order = [name for base in cls.__mro__ for name in vars(base).get("__annotations__", {})]
        return sorted(fields(cls), key=lambda setting: order.index(setting.name))

    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults, as keywords."""
        values = {f.name: (getattr(self, f.name), f.default) for f in fields(self)}
        return {
            name: value
            for name, (value, default) in values.items()
            if (value is not None if default is None else value != default)
        }


@dataclass(frozen=True)
class Delivery(Settings):
    """Where a finished scene goes."""

    output: tuple[Any, ...] = option(
        (), checks.several, "FILE",
        "Write .gif, .mp4, .webp or .html; .png, .svg or .pdf for a still; .csv for a row a step."
        " Repeatable.  [default: output/<command>.gif, or .png for stills]",
        repeat=True,
    )  # fmt: skip
    show: bool = option(False, bool, "", "Open the live window; without -o, write no file.")
    quiet: bool = option(False, bool, "", "Print no progress or notes.")


@dataclass(frozen=True)
class WatchDelivery(Delivery):
    show: bool = option(True, bool, "", "Show the loop while it runs; False only records.")


@dataclass(frozen=True)
class Playback(Settings):
    """What concerns the file and not the drawing."""

    fps: float | None = option(None, checks.between(1, 60), "N", "Frames a second; a GIF holds 50.  [default: 25]")
    loop: int = option(0, checks.whole(0, 65_535), "N", "How many times it plays.  [default: for ever]")
    max_size: int | None = option(
        None, checks.byte_count, "SIZE",
        "Fit each picture under this, such as 3MB, giving up colours, then frames, then pixels.",
    )  # fmt: skip


@dataclass(frozen=True)
class Look(Playback):
    size: tuple[int, ...] = option((960,), checks.size, "W|WxH", "Pixels.  [default: 960 wide]")
    frames: int = option(200, checks.whole(2, limits.FRAMES), "N", "The most distinct pictures.")
    title: str | None = option(None, str, "TEXT", 'A title of your own; "" gives none.')
    subtitle: str | None = option(None, str, "TEXT", 'A line of your own under the title; "" gives none.')
    header: bool = option(True, bool, "", "Leave out the title, the subtitle and the clock.")
    captions: tuple[moments.Caption, ...] = option(
        (), moments.captions, "WHEN=TEXT",
        "Pause there and show the text. WHEN is on the scene's clock, or start, best or end. Repeatable.",
        name="caption", repeat=True,
    )  # fmt: skip
    seconds: float | None = option(None, checks.between(1, limits.SECONDS), "N", "The running time, pauses included.")
    pace: str = option(
        "auto", checks.one_of("auto", "even", "log"), "auto|even|log", "How the steps are spread over the running time."
    )
    at: tuple[moments.Moment, ...] = option(
        (), moments.moments, "A,B,…", "The moments for .png, .svg and .pdf; several make one sheet.  [default: end]"
    )
    theme: Any = option("light", checks.theme, "light|dark", "The colours.")
    lang: str = option("en", checks.one_of("en", "ja"), "en|ja", "The language of the picture.")
    panels: tuple[Any, ...] = _panels()

    @property
    def named_moments(self) -> list[moments.Moment]:
        """Those that must have a picture."""
        return [*(caption.when for caption in self.captions), *self.at]


@dataclass(frozen=True)
class Seeded(Look):
    seed: int = option(0, checks.whole(0, 2**32 - 1), "N", "Seeds every random choice.")


@dataclass(frozen=True)
class Tabled(Seeded):
    label: str | None = option(None, str, "COL", "The column to predict, by name or, with no header, number.")
    encoding: str | None = option(None, str, "NAME", "The table's text encoding, if it is guessed wrong.")
    column_names: str | None = option(
        None, checks.yes_or_no, "yes|no", "Whether the table's first row names its columns, if that is guessed wrong."
    )


@dataclass(frozen=True)
class Modelled(Tabled):
    """What to take from a table of examples, and how to show a model on it."""

    features: tuple[str, ...] | None = option(
        None, checks.names, "A,B|all",
        "Columns to learn from; A=Caption renames one.  [default: the best pair, or for numbers the best one]",
    )  # fmt: skip
    classes: tuple[str, ...] | None = option(
        None, checks.names, "A,B", "Classes to keep, in order; of two, the last is the positive one."
    )
    test: Any = option(None, checks.held_out, "FILE|FRACTION", "Held-out rows, to show overfitting.")
    panels: tuple[Any, ...] = _panels(*catalog.TRAINING_PANELS)
    loss: str | None = option(
        None, checks.one_of(*catalog.LOSSES), "NAME",
        f"What to minimise: {', '.join(catalog.LOSSES)}.  [default: the one that suits the label]",
    )  # fmt: skip
    xlim: Limits = option(None, checks.limits_of_axis, "A,B", "The view across the main plot of data or of a surface.")
    ylim: Limits = option(None, checks.limits_of_axis, "A,B", "The view up that plot.")
    arrows: bool = option(False, bool, "", "On the surface, show the downhill direction and the step taken.")

    def limits_for(self, panel: str) -> tuple[Limits, Limits]:
        """`xlim` and `ylim` if `panel` is the main plot: the first of data and surface that is shown."""
        main = next((one for one in self.panels if one in ("data", "surface")), self.main_plot)
        return (self.xlim, self.ylim) if panel == main else (None, None)

    @property
    def main_plot(self) -> str:
        return "data"


@dataclass(frozen=True)
class ReplaySettings(Modelled):
    readings: tuple[Any, ...] | None = option(
        None, checks.several, "A,B,…", "For each item, its real step number or a text for the clock."
    )


@dataclass(frozen=True)
class Training(Modelled):
    model: Any = option(
        None, checks.as_given, "linear|mlp[:hidden=8x6,activation=tanh]",
        "A linear model or a neural network, of up to 6 hidden layers with tanh, relu or sigmoid."
        "  [default: linear; mlp for spirals and xor]",
    )  # fmt: skip
    steps: int | None = option(None, checks.whole(1, limits.STEPS), "N", "The budget and the clock, in steps.")
    epochs: float | None = option(None, checks.positive, "N", "The budget and the clock, in passes over the rows.")
    degree: int | None = option(
        None, checks.whole(1, limits.DEGREE), "N", "Polynomial terms.  [default: 1; circles 2, moons and wave 3]"
    )
    l2: float = option(0.0, checks.not_negative, "X", "Add X/2 times the squared weights to the loss.")
    standardize: bool = option(True, bool, "", "Train on the features as they are.")
    shuffle: bool = option(True, bool, "", "Take the rows in file order.")
    start: str | tuple[float, ...] | None = option(
        None, checks.start, "zero|aside|random|X,Y,…",
        "Where to begin; numbers are w then b."
        "  [default: random for a network, aside for standardised numbers or two classes, else zero]",
    )  # fmt: skip


_SPEC = "NAME[:key=value,…]"
_OPTIMIZERS = (
    "gd, sgd, minibatch, momentum, nesterov, adagrad, rmsprop, adadelta, adam, adamw, lion, newton or lbfgs, with keys"
    " lr, batch, schedule (constant, step, cosine), name and its own, as in adam:lr=0.05,batch=20."
)


@dataclass(frozen=True)
class OneRunSettings(Training):
    optimizer: Any = option(
        None, checks.one_optimizer, _SPEC,
        f"{_OPTIMIZERS}  [default: minibatch; adam for a network, sgd for the perceptron]",
        repeat=True,
    )  # fmt: skip


@dataclass(frozen=True)
class CompareSettings(Training):
    optimizers: tuple[Any, ...] | None = option(
        None, checks.several, _SPEC, f"{_OPTIMIZERS} Repeatable.", name="optimizer", repeat=True
    )
    vary: tuple[Variation, ...] = option(
        (), variations, "NAME=A,B,…",
        "A run for each value of lr, batch or another key of the optimizer, degree, l2, standardize (no,yes), hidden,"
        " activation or start. Repeatable.",
        repeat=True,
    )  # fmt: skip
    seeds: int = option(
        1, checks.whole(1, limits.SEEDS), "N", "Repeat each run with so many seeds, and count the wins."
    )
    tune: bool = option(False, bool, "", "Give each run that has no lr of its own its best for this budget.")


@dataclass(frozen=True)
class LandscapeSettings(CompareSettings):
    view: str = option("2d", checks.one_of("2d", "3d"), "2d|3d", "Contours or a surface.")
    camera: tuple[float, float] | None = option(
        None, checks.camera, "AZIMUTH,ELEVATION", "Where the 3D surface is seen from, in degrees as in matplotlib."
    )
    spin: float = option(0.0, checks.between(-3600, 3600), "DEGREES", "How far the 3D camera turns during the run.")

    @property
    def is_3d(self) -> bool:
        return self.view == "3d" or self.camera is not None or bool(self.spin)

    @property
    def main_plot(self) -> str:
        return "surface"


@dataclass(frozen=True)
class Searching(Seeded):
    """How thresholds are searched for, once the scores are known."""

    panels: tuple[Any, ...] = _panels(*catalog.GRADING_PANELS)
    search: tuple[str, ...] | None = option(
        None, checks.several, "sweep|tpe|nelder-mead|exact",
        "The search to animate; several race. sweep is for two classes. tpe:ranges=chained draws each threshold above"
        " the one before. Repeatable.  [default: tpe for qwk, else sweep]",
        repeat=True,
    )  # fmt: skip
    trials: int = option(200, checks.whole(1, limits.TRIALS), "N", "Trials for each search.")
    thresholds: tuple[float, ...] | None = option(
        None, checks.numbers, "A,B,…", "Thresholds of your own, shown after the last trial."
    )
    thresholds_in: int = option(1, checks.whole(1, limits.RUNS), "N", "The panel of a race that shows --thresholds.")


@dataclass(frozen=True)
class Graded(Searching, Tabled):
    metric: str = option(
        "qwk", checks.as_given, "NAME",
        "What to judge by: qwk (quadratic weighted kappa), or for two classes f1, mcc, balanced-accuracy, accuracy or"
        " a cost, as in cost:fp=1,fn=10.",
    )  # fmt: skip
    order: tuple[str, ...] | None = option(
        None, checks.names, "low,mid,high", "The grades in order, if they are text; or of two classes, no and then yes."
    )
    fold: str | None = option(None, str, "COL", "The column that holds folds of your own.")


@dataclass(frozen=True)
class Scored(Graded):
    prediction: str | tuple[str, ...] | None = option(
        None, checks.text_or_names, "COL", "The column of scores, or a probability for each grade in order, as A,B,…"
    )


@dataclass(frozen=True)
class Writing(Settings):
    out_dir: Any = option("output", checks.as_given, "DIR", "Where the graded tables go; in Python, False writes none.")


@dataclass(frozen=True)
class ThresholdsSettings(Scored, Writing):
    apply: Any = option(None, checks.as_given, "FILE", "Grade this table's scores, into <stem>_graded.csv.")
    id: str | None = option(None, str, "COL", "With --apply, the column of ids for submission.csv.")


@dataclass(frozen=True)
class OrdinalSettings(Graded, Writing):
    test: Any = option(None, checks.as_given, "FILE", "Rows to grade; writes two submissions.")
    id: str | None = option(None, str, "COL", "The id column: copied to the tables, never trained on.")
    drop: tuple[str, ...] | None = option(None, checks.names, "A,B", "Columns not to train on.")
    params: tuple[tuple[str, Any], ...] = option(
        (), checks.keys_and_values, "KEY=VALUE", "A setting of LightGBM, such as num_leaves=63. Repeatable.",
        name="param", repeat=True,
    )  # fmt: skip
    model: Any = option(None, checks.as_given, "", "A scikit-learn regressor in place of LightGBM.", python_only=True)
    folds: int | None = option(
        None, checks.whole(2, limits.FOLDS), "N",
        "Folds of the cross-validation.  [default: those of a column named fold or kfold, else 5]",
    )  # fmt: skip
    group: str | None = option(None, str, "COL", "Rows that share this column's value stay in one fold.")
