"""Render scenes/ into output/gallery/, and write docs/gallery.md and the quickstart's stills."""

import ast
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from gdviz.cli.summary import markdown

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "output" / "gallery"
SCENES = ROOT / "scenes"
COURSE = {
    "A point on a curve": ["lesson_1_curve", "optimizers_5_newton"],
    "A line through data": ["lesson_2_line", "optimizers_3_standardise"],
    "A boundary between classes": [
        *("logistic_1_gd", "logistic_2_sgd", "logistic_3_minibatch", "boundary", "logistic_4_softmax", "margin")
    ],
    "Choosing an optimizer": [
        *("optimizers_2_learning_rates", "optimizers_4_noise", "optimizers_1_four"),
        *("landscape_1_race", "landscape_2_race_3d", "optimizers_6_fair_race"),
    ],
    "Overfitting": ["overfitting_side_by_side", "overfitting"],
    "A neural network": ["network_2_hidden", "network_1_spirals"],
    "From scores to decisions": ["threshold_sweep", "qwk_1_tpe", "qwk_2_race", "qwk_3_drift"],
    "Parts of your own": ["own_optimizer", "own_panel"],
}
IN_README = ("lesson_1_curve", "network_1_spirals", "threshold_sweep")  # they keep every frame
FRAMES, WIDTH = 36, 800  # so that the tracked pictures stay under 10 MB
INTRODUCTION = f"""# A short course in pictures

It runs from a point on a curve to a neural network. Each picture is made by the code under it, which is also a file in
`scenes/`: try `gdviz render scenes/boundary.py --show`.

The pictures here are {WIDTH} pixels wide, and most are cut to {FRAMES} frames. Yours will be larger and smoother.
A one-line call is also a command: `gdviz.compare("wave", seeds=3)` is `gdviz compare wave --seeds 3`.
`make gallery` writes this page.
"""


def looks_the_same(one: Path, other: Path) -> bool:
    """Whether fewer than one pixel in 10,000 differs plainly, in every frame."""
    with Image.open(one) as a, Image.open(other) as b:
        return (a.size, a.n_frames) == (b.size, b.n_frames) and all(
            (np.abs(np.array(x.convert("RGB"), int) - np.array(y.convert("RGB"))).max(axis=2) > 48).mean() < 1e-4
            for x, y in zip(ImageSequence.Iterator(a), ImageSequence.Iterator(b))
        )


def render(files: list[Path], folder: str, *flags: str) -> list[dict]:
    command = [sys.executable, "-m", "gdviz", "render", *map(str, files), "--out-dir", folder, "--json", "--quiet"]
    return json.loads(subprocess.check_output([*command, *flags]))["scenes"]


def write_stills() -> None:
    """The slide and the handout that the quickstart shows."""
    scene = runpy.run_path(str(SCENES / "overfitting.py"))["scene"]
    scene.save(ROOT / "docs" / "slide.png", panels="data", header=False, size=(1280, 720), at="best", captions=None)
    scene.save(ROOT / "docs" / "handout.png", at=["start", 20, "best", "end"])


def lesson(file: Path, alt: str) -> str:
    """A scene file's docstring is its title and its description."""
    source = file.read_text(encoding="utf-8")
    title, about = ast.get_docstring(ast.parse(source)).split("\n\n")
    picture, code = markdown(alt, f"../output/gallery/{file.stem}.gif"), source.split('"""\n\n', 1)[1]
    return f"### {title}\n\n{about}\n\n{picture}\n\n[`{file.name}`](../scenes/{file.name})\n\n```python\n{code}```\n"


def rendered_alts() -> dict[str, str]:
    """Bring the pictures up to date, and return each scene's alt text."""
    whole, alts = [SCENES / f"{name}.py" for name in IN_README], {}
    others, size = sorted(set(SCENES.glob("*.py")) - set(whole)), f"--size={WIDTH}"
    GALLERY.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for scene in render(whole, folder, size) + render(others, folder, size, f"--frames={FRAMES}"):
            fresh = Path(scene["files"][0]["path"])
            alts[fresh.stem] = scene["alt"]
            if not ((GALLERY / fresh.name).exists() and looks_the_same(fresh, GALLERY / fresh.name)):
                shutil.copyfile(fresh, GALLERY / fresh.name)
                print(f"Changed {fresh.name}")
    for picture in GALLERY.glob("*.gif"):
        if picture.stem not in alts:
            picture.unlink()
    return alts


if __name__ == "__main__":
    write_stills()
    alts, page = rendered_alts(), [INTRODUCTION]
    for number, (chapter, names) in enumerate(COURSE.items(), 1):
        page += [f"## {number}. {chapter}\n", *(lesson(SCENES / f"{name}.py", alts[name]) for name in names)]
    (ROOT / "docs" / "gallery.md").write_text("\n".join(page), encoding="utf-8")
