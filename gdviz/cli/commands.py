"""The commands."""

import gc
import re
from functools import partial
from typing import Any

import click

import gdviz
from gdviz.cli.flags import command_line, flags_of, keywords_of, single_option
from gdviz.cli.topics import OrderedGroup, TopicalCommand
from gdviz.garbage import uncollected
from gdviz.options import settings
from gdviz.options.settings import Delivery, Look, Settings
from gdviz.report import listening

_TABLES = (
    "DATA is a table's path, - for standard input, or iris, penguins, moons, circles, spirals, xor, wave or diamonds"
)
_COMMANDS: dict[str, tuple[type[Settings], str, str, str]] = {
    "boundary": (
        settings.OneRunSettings,
        "One optimizer learning a decision boundary.",
        f"{_TABLES}. By default: iris, minibatch, 300 steps.",
        "flowers.csv --label Species --optimizer adam -o post.gif",
    ),
    "regression": (
        settings.OneRunSettings,
        "One optimizer fitting a line or a curve to numbers.",
        f"{_TABLES}. By default: penguins' mass from their flippers, minibatch, 80 steps.",
        "wave --degree 10",
    ),
    "compare": (
        settings.CompareSettings,
        "Several optimizers side by side on one clock.",
        f"{_TABLES}. By default: penguins; gd, sgd, minibatch and adam; 8 epochs.",
        "iris --optimizer gd:lr=0.1 --optimizer gd:lr=3 --steps 60",
    ),
    "landscape": (
        settings.LandscapeSettings,
        "Optimizers' paths over the loss surface.",
        f"{_TABLES}; the test function parabola, double-well, ravine, rosenbrock, beale, himmelblau or saddle; or a"
        " formula in one or two variables, such as 'x^2 + 10*y^2'."
        " By default: two kinds of penguin; gd, adagrad, momentum and adam; 60 steps.",
        "himmelblau --view 3d",
    ),
    "thresholds": (
        settings.ThresholdsSettings,
        "Where to cut scores: into grades (QWK), or yes and no (F1, MCC, cost).",
        "DATA is a table of true grades or classes and their scores, or - for standard input."
        " By default: out-of-fold predictions for diamonds, or for two classes the simulated scores of screening.",
        "scores.csv --label churned --prediction p --metric f1",
    ),
    "ordinal": (
        settings.OrdinalSettings,
        "Train LightGBM on grades or on yes and no, then find the thresholds.",
        "DATA is a table with a column of grades or of two classes, or - for standard input. By default: diamonds.",
        "train.csv.zip --label Response --test test.csv.zip",
    ),
}


@click.group(cls=OrderedGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gdviz", message="gdviz %(version)s")
def group() -> None:
    """Watch learning happen, as a GIF, an MP4 or a live window. Start with: gdviz boundary"""


class _TakingFormulas(TopicalCommand):
    """A command whose DATA may begin with a minus, as in -x^2, which click would take for a flag."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        valued = {name for one in self.params if isinstance(one, click.Option) and not one.is_flag for name in one.opts}
        for i, argument in enumerate(arguments):
            is_value = i > 0 and arguments[i - 1] in valued
            if re.fullmatch(r"-(?!-|o.*\.[a-zA-Z]\w+$).{2,}", argument) and not is_value and "--" not in arguments:
                return super().parse_args(context, [*arguments[:i], *arguments[i + 1 :], "--", argument])
        return super().parse_args(context, arguments)


def _imported(name: str) -> Any:
    """A command's call. Modules never become garbage, and searching them for it costs a tenth of a short run."""
    with uncollected():
        call = getattr(gdviz, name)
        gc.freeze()
    return call


def _run(name: str, kind: type[Settings], data: str | None, as_json: bool, **flags: Any) -> None:
    from gdviz.cli import summary

    keywords = keywords_of(flags, kind, Delivery)
    kind().changed(
        {key: value for key, value in keywords.items() if not hasattr(Delivery, key)}
    )  # before heavy imports
    show, source = keywords.pop("show", False), [] if data is None else [data]
    default = f"output/{name}.{'png' if 'at' in keywords else 'gif'}"
    if not show:
        keywords.setdefault("output", default)
    elif "output" not in keywords:
        from gdviz.player.backend import toolkit

        toolkit()  # with no display, say so before the work
    with listening(knows_flags=True):
        result = _imported(name)(*source, **keywords)
        scene = getattr(result, "scene", result)
        parts = [summary.as_json(scene.summary)] if as_json else [scene.report, summary.files_report(scene.summary)]
        click.echo("\n\n".join(filter(None, parts)))
        if show:
            line = command_line(["gdviz", name, *source], kind, scene.show())
            click.echo(f"\nTo render what you last saw:\n{line} -o {default}", err=as_json)


for _name, (_kind, _purpose, _data, _example) in _COMMANDS.items():
    group.add_command(
        (_TakingFormulas if _name == "landscape" else TopicalCommand)(
            _name,
            callback=partial(_run, _name, _kind),
            params=[click.Argument(["data"], required=False), *flags_of(_kind, Delivery)],
            help=f"{_purpose}\n\n{_data}",
            short_help=_purpose,
            epilog=f"\b\nExample: gdviz {_name} {_example}",
        )
    )


_OUT_DIR = single_option(["--out-dir"], "DIR", "Where pictures go without -o.  [default: output]")


@group.command(params=[*flags_of(Delivery, Look), _OUT_DIR], short_help="Scene files, on every core.")
@click.argument("files", nargs=-1, required=True)
def render(files: tuple[str, ...], out_dir: str | None, as_json: bool, **flags: Any) -> int:
    """Render Python files that each define `scene`, or folders of them, on every core.

    Each is written as <its name>.gif. In -o, {name} stands for that name. Other flags override the files' own.
    """
    from gdviz.cli.render import render_all

    return render_all(files, "output" if out_dir is None else out_dir, as_json, keywords_of(flags, Delivery, Look))
