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
# The lessons and the README's picture come first, and keep every frame.
FRONT = [*sorted(SCENES.glob("lesson_*.py")), SCENES / "network_1_spirals.py"]
FRAMES, WIDTH = 32, 800  # for the others, so that the tracked pictures stay under 10 MB
INTRODUCTION = f"""# Gallery

Each picture comes from the file under it, in `scenes/`. Render one with `gdviz render scenes/boundary.py`, or all of
them with `gdviz render scenes`. `make gallery` writes this page; pictures after the third are cut to {FRAMES} frames
and {WIDTH} pixels.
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


if __name__ == "__main__":
    write_stills()
    others = sorted(set(SCENES.glob("*.py")) - set(FRONT))
    GALLERY.mkdir(parents=True, exist_ok=True)
    page = [INTRODUCTION]
    with tempfile.TemporaryDirectory() as folder:
        for scene in render(FRONT, folder) + render(others, folder, "--frames", str(FRAMES), "--size", str(WIDTH)):
            file, fresh = Path(scene["scene"]), Path(scene["files"][0]["path"])
            if not ((GALLERY / fresh.name).exists() and looks_the_same(fresh, GALLERY / fresh.name)):
                shutil.copyfile(fresh, GALLERY / fresh.name)
                print(f"Changed {fresh.name}")
            source = file.read_text(encoding="utf-8")
            picture = markdown(scene["alt"], f"../output/gallery/{fresh.name}")
            about = ast.get_docstring(ast.parse(source))
            page.append(f"## {file.name}\n\n{about}\n\n{picture}\n\n```python\n{source}```\n")
    for picture in GALLERY.glob("*.gif"):
        if not (SCENES / f"{picture.stem}.py").exists():
            picture.unlink()
    (ROOT / "docs" / "gallery.md").write_text("\n".join(page), encoding="utf-8")
