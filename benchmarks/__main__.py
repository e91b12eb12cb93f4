"""`python -m benchmarks` rewrites the figures in docs/performance.md; with section names, only their tables."""

import os
import platform
import re
import sys
import tempfile
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from benchmarks import exports, growth, networks, numerics, spin, window
from gdviz.draw.style import styled
from gdviz.draw.theme import Theme
from gdviz.report import listening

ROOT = Path(__file__).parents[1]
SECTIONS = [
    *(exports.against_expert, exports.against_plain, exports.sizes, exports.other_formats, exports.any_animation),
    *(spin.spin, window.window, numerics.solver, networks.network, networks.watch, numerics.optimum, numerics.best_f1),
    *(
        growth.cold_start,
        growth.comparisons,
        growth.million_rows,
        growth.million_scores,
        growth.tenfold,
        growth.libraries,
    ),
]
MARK = "<!-- make bench writes what follows -->"


def hardware():
    processor = platform.processor()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("matplotlib", "numpy", "pillow", "pandas"))
    return (
        f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}, {libraries}."
    )


def chart(results, path):
    theme = Theme()
    with styled(theme):
        figure = Figure((960 / 72, 560 / 72), 72, layout=ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.12))
        peers = {"plain matplotlib": exports.against_plain, "an expert’s script": exports.against_expert}
        for axes, (peer, section) in zip(figure.subplots(1, 2, sharey=True), peers.items()):
            for offset, kind, colour in ((-0.2, "GIF", theme.classes[0]), (0.2, "MP4", theme.classes[1])):
                rows = [result for result in results[section] if result.name.endswith(kind)]
                bars = axes.barh(
                    [i + offset for i in range(len(rows))], [r.ratio for r in rows], 0.38, color=colour, label=kind
                )
                axes.bar_label(bars, fmt="{:.1f}×", padding=3, size=13)
            axes.set_yticks(range(len(rows)), [row.name.removesuffix(", MP4") for row in rows])
            axes.set(ylim=(len(rows) - 0.4, -0.6), xticks=[])
            axes.set_title(f"Times faster than {peer}", loc="left", weight="bold", size=16)
            axes.margins(x=0.18)
            axes.spines["bottom"].set_visible(False)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
        figure.savefig(path)


def main(names):
    results, page = {}, ROOT / "docs" / "performance.md"
    method, _, measured = page.read_text(encoding="utf-8").partition(MARK)
    tables = {table.partition("\n")[0]: table.strip() for table in measured.split("\n### ")[1:]}
    os.environ["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), listening(quiet=True):
        for section in (section for section in SECTIONS if not names or section.__name__ in names):
            print(f"\n{section.__doc__} ({section.__name__})")
            lines = [section.__doc__, "", "| | gdviz | against | ratio | target |", "|---|--:|--:|--:|---|"]
            for result in section():
                results.setdefault(section, []).append(result)
                lines.append(f"| {' | '.join(result.cells())} |")
                print(lines[-1], flush=True)
            tables[section.__doc__] = "\n".join(lines)
    shown = [f"### {tables[section.__doc__]}" for section in SECTIONS if section.__doc__ in tables]
    page.write_text("\n\n".join([method + MARK, f"Measured on {hardware()}", *shown]) + "\n", encoding="utf-8")
    if not names:
        chart(results, page.with_suffix(".png"))


if __name__ == "__main__":
    main(sys.argv[1:])
