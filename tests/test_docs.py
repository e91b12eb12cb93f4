"""Every example in the manual runs, and the manual, the gallery and the product agree."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import gdviz
from gdviz.cli.commands import group
from tests.inputs import predictions, yes_or_no
from tests.support import ROOT, decoded, gdviz_command, strict_json

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
SCENES = sorted(ROOT.glob("scenes/*.py"))
CLOSES_ITSELF = """
from gdviz.cli import main
from gdviz.player.window import Player
tick = Player.tick
Player.tick = lambda player: tick(player) and player.close()
main()
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


COMMANDS = sorted(
    {
        line.partition(" #")[0].strip()
        for page in PAGES
        for block in blocks(page, "sh")
        for line in block.splitlines()
        if line.startswith("gdviz")
    }
    | {command.epilog.partition("Example: ")[2] for command in group.commands.values() if command.epilog}
)


@pytest.fixture
def readers_files(iris):
    y, scores = predictions(rows=400)
    iris.to_csv("flowers.csv", index=False)
    pd.DataFrame({"label": y, "prediction": scores}).to_csv("oof.csv", index=False)
    pd.DataFrame({"id": range(400), "prediction": scores}).to_csv("test_scores.csv", index=False)
    churned, p = yes_or_no(400, 0.2)
    customers = pd.DataFrame({"id": range(400), "p": p, "churned": churned})
    for name in ("scores.csv", "customers.csv"):
        customers.to_csv(name, index=False)
    customers.drop(columns="churned").to_csv("new_scores.csv", index=False)
    table = pd.DataFrame({"Id": range(400), "signal": scores, "Response": y + 1})
    table.to_csv("train.csv.zip", index=False)
    table.drop(columns="Response").to_csv("test.csv.zip", index=False)
    shutil.copytree(ROOT / "scenes", "scenes")


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(command, readers_files, request):
    arguments = shlex.split(command)[1:]
    if "--show" in arguments:
        request.getfixturevalue("display")
        result = subprocess.run([sys.executable, "-c", CLOSES_ITSELF, *arguments], capture_output=True, text=True)
    else:
        result = gdviz_command(*arguments)
    assert result.returncode == 0, result.stderr
    assert ("To render" if "--show" in arguments else "Wrote ") in result.stdout


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python") and p.stem != "gallery"], ids=lambda p: p.name
)
def test_python(page, readers_files):
    source = "\n".join(blocks(page, "python"))
    if "torch" in source:
        pytest.importorskip("torch")
    exec(compile(source, page.name, "exec"), {})
    written = re.findall(r'save\((?:animation, )?"([^"]+)"', source)
    assert written and all(Path(name).stat().st_size for name in written)


@pytest.mark.parametrize("command", ["boundary", "compare"])
def test_the_loss_and_the_panel_of_the_architecture_page_each_need_one_file_and_one_row(command):
    package = Path(shutil.copytree(ROOT / "gdviz", "copy/gdviz"))
    loss, panel = blocks(ROOT / "docs" / "architecture.md", "py")
    (package / "solver/losses/exponential.py").write_text(loss, encoding="utf-8")
    (package / "panels/sizes.py").write_text(panel, encoding="utf-8")
    with (package / "options/catalog.py").open("a") as catalog:
        catalog.write('LOSSES += ("exponential",)\nTRAINING_PANELS += ("sizes",)\n')
    flags = ["--loss=exponential", "--panels=sizes", "--frames=3", "--json", "-o", "../a.gif"]
    result = gdviz_command(command, *flags, cwd="copy")
    assert result.returncode == 0, result.stderr
    assert all(run["accuracy"] > 0.8 for run in strict_json(result.stdout)["runs"])
    first, *_, last = decoded("a.gif")[0]
    assert (first[150:] != last[150:]).any()  # below the header


def test_the_gallery_renders_and_its_page_and_pictures_are_current():
    result = gdviz_command("render", ROOT / "scenes", "--frames", 4, "--json")
    assert result.returncode == 0, result.stderr
    assert len(strict_json(result.stdout)["files"]) == len(SCENES)
    assert sorted(blocks(ROOT / "docs" / "gallery.md", "python")) == sorted(
        s.read_text(encoding="utf-8").split('"""\n\n', 1)[1] for s in SCENES
    )
    pictures = sorted(ROOT.glob("output/gallery/*"))
    assert [picture.stem for picture in pictures] == [scene.stem for scene in SCENES]
    assert sum(picture.stat().st_size for picture in [*pictures, *ROOT.glob("docs/*.png")]) < 10_000_000


def test_the_quoted_line_of_markdown_is_what_gdviz_prints():
    [line] = blocks(ROOT / "docs" / "quickstart.md", "text")
    assert f"![{gdviz.boundary().summary['alt']}]" in line


def test_every_flag_is_in_the_manual_and_every_link_leads_somewhere():
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    flags = {flag for command in group.commands.values() for option in command.params for flag in option.opts}
    assert not {flag for flag in flags if flag.startswith("-") and f"`{flag}" not in manual}
    for page in PAGES:
        prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for link, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / link if link else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, link, anchor)
