"""Install gdviz as a stranger would, from a wheel and from git, and run every command offline in an empty folder."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Python reads this at start-up, so any attempt to reach the network fails the check.
OFFLINE = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        raise SystemExit(f"gdviz tried the network: {event}")

sys.addaudithook(refuse)
"""
COMMANDS = [
    "boundary --lang ja -o a.gif -o a.mp4 -o a.webp -o a.html -o a.png -o a.svg -o a.pdf -o a.csv",
    "boundary spirals",
    "compare --seeds 2",
    "regression",
    "landscape",
    "landscape x^2",
    "thresholds",
    "ordinal",
    "render ../scene.py",
]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result


def check(folder: Path, *requirements: str) -> None:
    scripts, empty = folder / "venv" / ("Scripts" if os.name == "nt" else "bin"), folder / "empty"
    run(sys.executable, "-m", "venv", folder / "venv")
    run(scripts / "python", "-m", "pip", "install", *requirements, cwd=folder)
    empty.mkdir()
    (folder / "sitecustomize.py").write_text(OFFLINE)
    (folder / "scene.py").write_text("import gdviz\nscene = gdviz.boundary('moons')\n")
    environment = os.environ | {"PYTHONPATH": str(folder), "MPLCONFIGDIR": str(folder / "matplotlib")}
    for command in COMMANDS:
        result = run(scripts / "gdviz", *command.split(), "--json", cwd=empty, env=environment)
        files = json.loads(result.stdout)["files"]
        if "Glyph" in result.stderr or not files or not all((empty / file["path"]).stat().st_size for file in files):
            sys.exit(f"gdviz {command} wrote nothing, or lacked a glyph:\n{result.stderr}")
        print(f"{folder.name}: gdviz {command}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("git", "clone", ROOT, scratch / "source")
        run(sys.executable, "-m", "venv", scratch / "builder")
        [builder] = scratch.glob("builder/*/python" + ".exe" * (os.name == "nt"))
        run(builder, "-m", "pip", "wheel", "--no-deps", "-w", scratch, scratch / "source")
        [wheel] = scratch.glob("*.whl")
        check(scratch / "wheel", f"{wheel}[ordinal]")
        check(scratch / "git", f"git+{ROOT.as_uri()}", "lightgbm")
