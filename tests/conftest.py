import json
import os
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from children import Child

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
LIKE_WINDOWS = sys.platform == "win32" or "LIKE_WINDOWS" in os.environ

# Numba reads this once, when it is first imported.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

settings.register_profile("steelyard", deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
settings.load_profile("steelyard")


# `make quick` leaves out tests that play many games or start processes: those marked `slow`, which take over three
# seconds each, and all those in files whose paths start like this.
SLOW = (
    *("tables/test_tune", "calibration/", "test_docs", "test_fitting", "test_layout", "release/"),
    *("cases/test_statistics", "cases/test_stale_figures", "cases/test_search", "reports/test_report"),
    *("reports/test_page", "reports/test_sentences"),
    *("analysis/running/test_cluster", "analysis/request/test_playtest_files", "analysis/stats/test_calibration_games"),
    *("strategies/games/test_ladder", "strategies/games/test_codex_players", "strategies/games/test_corvus_tactics"),
    *("simulator/user/test_commands", "simulator/compiled/test_kernels", "simulator/games/test_corvus_human_games"),
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.relative_to(Path(__file__).parent).as_posix().startswith(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def searching_ladder():
    """It would take hours to train for the hundreds of games here. A test of training asks for `real_ladder`."""
    from support import seat_searches

    return seat_searches()


@pytest.fixture
def real_ladder(searching_ladder, monkeypatch):
    from steelyard.strategies.seating.ladder import PLAIN_RUNGS

    for name, preset in searching_ladder.items():
        monkeypatch.setitem(PLAIN_RUNGS, name, preset)


@pytest.fixture(scope="session")
def shared():
    """The folder of material that belongs to other people and so stays outside the repository."""
    folder = Path(os.environ.get("STEELYARD_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the folder {folder}")
    return folder


@pytest.fixture(scope="session")
def words_of(tmp_path_factory):
    """Splits a line as a shell would, but the paths that tests put into it keep their spaces and backslashes."""
    folders = tmp_path_factory.getbasetemp(), ROOT, ROOT.parent, os.environ.get("STEELYARD_SHARED", ROOT)

    def split(line):
        for number, folder in enumerate(folders):
            line = line.replace(str(folder), f"\0{number}\0")
        lexer = shlex.shlex(line, posix=True)
        lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
        return [re.sub("\0([0-9])\0", lambda mark: str(folders[int(mark[1])]), word) for word in lexer]

    return split


@pytest.fixture
def command(capsys, tmp_path, monkeypatch, words_of):
    """Runs the command line in an empty folder, and gives its exit code and what it printed."""
    from steelyard.cli import main

    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        code = main([*words_of(line), *map(str, more)])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err, json=lambda: json.loads(out))

    return run


@pytest.fixture
def start(words_of, tmp_path_factory):
    """Starts the command line as a process, which hears Ctrl-C even if this one was told to ignore it."""
    children = []

    def run(line, *more, like_windows=LIKE_WINDOWS):
        children.append(Child([*words_of(line), *more], tmp_path_factory.mktemp("child") / "ctrl-c", like_windows))
        return children[-1]

    yield run
    for child in children:
        child.kill()
        child.wait()


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Copies an example into the working folder, with each (old, new) edit made, and gives its path."""
    monkeypatch.chdir(tmp_path)

    def copy(name, *edits):
        text = (EXAMPLES / f"{name}.py").read_text(encoding="utf-8")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        if not edits:
            return str(EXAMPLES / f"{name}.py")  # So that it is loaded and compiled once.
        (tmp_path / "game.py").write_text(text, encoding="utf-8")
        return str(tmp_path / "game.py")

    return copy
