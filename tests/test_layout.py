"""The shape of the source: what CONTRIBUTING.md and the architecture page promise of it."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["analysis", "reports", "simulator", "strategies"]
MODULES = [*ROOT.glob("*.py"), *(path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


def test_no_folder_holds_more_than_twenty_modules():
    folders = [path.parent for path in MODULES]
    assert {folder for folder in folders if folders.count(folder) > 20} == set()


def test_every_folder_is_installed():
    folders = {".".join(["steelyard", *path.parent.relative_to(ROOT).parts]) for path in MODULES}
    assert folders == set(PROJECT["tool"]["setuptools"]["packages"])


def test_every_package_that_is_imported_is_declared():
    imported = set()
    for node in (node for path in MODULES for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            imported |= {name.partition(".")[0] for name in names}
    needs = [*PROJECT["project"]["dependencies"], *PROJECT["project"]["optional-dependencies"]["cluster"]]
    providers = packages_distributions()
    standard = sys.stdlib_module_names | {"annotationlib"}  # It came with Python 3.14.
    used = {providers[name][0].lower() for name in imported - standard - {"steelyard"}}
    assert used == {re.match(r"[\w-]+", need)[0] for need in needs}


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_files_that_a_guide_names_exist(page):
    named = re.findall(r"`((?:[a-z_]+/)+[a-z_]*(?:\.[a-z]+)?)`", (ROOT / page).read_text(encoding="utf-8"))
    assert len(named) > 5
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.fixture
def copy(tmp_path):
    """A copy of the package, and a function that runs Python with it."""
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, tmp_path / "steelyard" / layer, ignore=shutil.ignore_patterns("__pycache__"))
    for path in ROOT.glob("*.py"):
        shutil.copy(path, tmp_path / "steelyard")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return tmp_path / "steelyard", run


def test_a_new_question_needs_only_its_module_its_section_and_one_line(copy):
    package, run = copy
    for folder in ("analysis/questions", "reports/sections"):
        text = (package / folder / "restrictions.py").read_text("utf-8")
        text = re.sub(r"(scope\.)?config\.restrictions", '{"thinking": "random"}', text)
        text = text.replace('"casual"', '"mcts_casual"')
        (package / folder / "handicap.py").write_text(text.replace("restrictions", "handicap"))
    cli = (package / "cli.py").read_text("utf-8")
    line = re.search(r'^question\("restrictions".*\n', cli, re.M)[0]
    (package / "cli.py").write_text(cli.replace(line, line + line.replace("restrictions", "handicap")))

    game, few = (
        str(ROOT / "examples" / "tictactoe.py"),
        ["--games", "24", "--workers", "1", "--strategy", "mcts_casual"],
    )
    assert "Doing without thinking costs" in run("-m", "steelyard.cli", "handicap", game, *few)
    run("-m", "steelyard.cli", "report", game, "--effort", "quick", *few, "--out", "report")
    assert "Doing without thinking costs" in (package.parent / "report" / "index.html").read_text("utf-8")
    kept = json.loads((package.parent / "report" / "result.json").read_text("utf-8"))["figures"]["parts"]
    assert kept["handicap"]["tables"]["handicap"]["rows"][0]["change"] < 0


def test_cached_machine_code_is_not_served_after_an_edit_to_anything_that_kernels_use(copy):
    package, run = copy
    edited = ["simulator/compiled/intrinsics/bits.py", "simulator/payoff.py", "simulator/games/corvus/board.py"]
    edited += ["strategies/search/rewards.py", "strategies/search/deeper/new.py", "reports/plot.py"]
    script = f"""
from pathlib import Path
from steelyard.simulator.compiled import jit
from steelyard.simulator.games.corvus import GAME
from steelyard.strategies.search.compiled import choose

package = Path(jit.__file__).parents[2]
for name in [None, *{edited}]:
    if name:
        (package / name).parent.mkdir(exist_ok=True)
        with open(package / name, "a") as file:
            file.write("# An edit.")
    print(jit.cache_folder.__wrapped__(Path(choose.__code__.co_filename), Path(GAME.kernels.__file__)))
"""
    *folders, after_an_edit_to_a_report = run("-c", script).split()
    assert len(set(folders)) == len(edited)
    assert after_an_edit_to_a_report == folders[-1]
    assert (package / "strategies/search/deeper/new.py").exists()
