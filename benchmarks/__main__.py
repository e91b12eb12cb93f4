"""`python -m benchmarks` prints every figure, and rewrites the headline ones in docs/performance.md.

With the names of some sections, it runs only those.
"""

import os
import platform
import re
import sys
import tempfile
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

from benchmarks import exports, growth, networks, numerics, release, sizes, spin, window
from benchmarks.chart import chart
from gdviz.report import listening

ROOT = Path(__file__).parents[1]
SECTIONS = [
    *(exports.defaults, exports.varied, release.first_release, spin.spin, exports.other_formats, exports.any_animation),
    *(sizes.gif_sizes, sizes.notebook_size, window.window, networks.watch),
    *(numerics.solver, networks.network, numerics.optimum, numerics.best_f1),
    *(growth.cold_start, growth.comparisons, growth.million_rows, growth.million_scores),
    *(growth.tenfold, growth.libraries),
]
TABLE = "| job | gdviz | peer | ratio | target |\n|---|--:|--:|--:|---|\n"


def hardware():
    processor = platform.processor()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    libraries = ", ".join(f"{name} {version(name)}" for name in ("matplotlib", "numpy", "pillow", "pandas"))
    return (
        f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}, {libraries}."
    )


def write_headlines(page, results):
    """Rows that were not measured in this run stay as they are."""
    before, _, rest = page.read_text(encoding="utf-8").partition(TABLE)
    old, _, after = rest.partition("\nMeasured on ")
    rows = {line.split(" | ")[0][2:]: line for line in old.splitlines()}
    rows |= {one.headline: f"| {' | '.join([one.headline, *one.cells()])} |" for one in results if one.headline}
    table = "".join(f"{line}\n" for line in rows.values())
    after = after.partition("\n")[2]
    page.write_text(f"{before}{TABLE}{table}\nMeasured on {hardware()}\n{after}", encoding="utf-8")


def main(names):
    page = ROOT / "docs" / "performance.md"
    if unknown := set(names) - {section.__name__ for section in SECTIONS}:
        sys.exit(f"There is no section {unknown.pop()}. Choose from {', '.join(one.__name__ for one in SECTIONS)}.")
    os.environ["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), listening(quiet=True):
        for section in (section for section in SECTIONS if not names or section.__name__ in names):
            print(f"\n{section.__doc__} ({section.__name__})")
            results = []
            for result in section():
                results.append(result)
                print(" | ".join([result.name, *result.cells()]), flush=True)
            write_headlines(page, results)
            if section is exports.defaults:
                chart(results, page.with_suffix(".png"))


if __name__ == "__main__":
    main(sys.argv[1:])
