"""Runs the manual: each page's commands and code, in order, in an empty folder with the examples.

Each line of an `output` block must be one that the block before it printed.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import steelyard

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(sh|python|csv|output)(?: title="([^"]*)")?\n(.*?)^```', re.M | re.S)


def name(page):
    return page.relative_to(ROOT).as_posix()


def commands(block):
    return [line for line in block.replace("\\\n", " ").splitlines() if line.startswith("steelyard ")]


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))], ids=name)
def test_every_command_and_sample_runs(page, command, capsys, real_ladder):
    shutil.copytree(ROOT / "examples", "examples")
    scope, printed = {}, ""
    for language, title, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(code, encoding="utf-8")
        elif language == "output":
            assert [line for line in code.splitlines() if line != "..." and f"{line}\n" not in printed] == [], printed
        elif language == "python":
            exec(compile(code, name(page), "exec"), scope)
            printed = capsys.readouterr().out
        else:
            printed = "".join(output_of(line, command) for line in commands(code))


def output_of(line, command):
    expected = re.search(r"# exit ([0-9]+)", line)
    done = command(shlex.join(shlex.split(line, comments=True)[1:]))
    assert done.code == (int(expected[1]) if expected else 0), f"{line}\n{done.err}"
    return done.out


def test_the_readmes_game_is_the_example():
    files = {title: code for _, title, code in BLOCK.findall(PAGES[0].read_text(encoding="utf-8")) if title}
    assert files == {
        own: (ROOT / "examples" / own).read_text(encoding="utf-8") for own in ("harvest.csv", "harvest.py")
    }


def test_the_example_of_weights_runs(command):
    [line] = commands((ROOT / "examples" / "strategies" / "weights.sh").read_text())
    assert command(line.removeprefix("steelyard")).code == 0


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_docs_teach_every_public_name():
    taught = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [own for own in steelyard.__all__ if not re.search(rf"[`.]{own}\b", taught)] == []
    assert all(getattr(steelyard, own).__doc__ for own in steelyard.__all__)
