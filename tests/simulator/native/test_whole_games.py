"""Whole games give the same digest, or the same error, on both engines."""

import re
import shutil
from pathlib import Path

import pytest

import steelyard
from steelyard.analysis.running import runner
from steelyard.simulator.errors import GameCrash

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
TRAPS = sorted((ROOT / "tests" / "data" / "traps").glob("*.py"))
GAMES = [
    path
    for folder in ("examples", "benchmarks/prototypes")
    for path in sorted((ROOT / folder).glob("*.py"))
    if not path.stem.endswith("_compiled")
]
BUILT_IN = {"random": 100, "heuristic": 4, "mcts,playouts=8,horizon=10": 2}


def summary(path, games, strategy, engine):
    return steelyard.simulate(str(path), games=games, strategy=strategy, engine=engine, workers=1).to_dict()


def pairings():
    for path in GAMES:
        bots = re.findall(r"^def (\w+)\(\w+, moves, rng", path.read_text(encoding="utf-8"), re.M)
        for strategy, games in (BUILT_IN | {f"{path}:{bot}": 30 for bot in bots}).items():
            name = f"{path.parent.name}/{path.stem}-{strategy.rpartition(':')[2].partition(',')[0]}"
            yield pytest.param(path, strategy, games, id=name)


@pytest.mark.parametrize("trap", TRAPS, ids=lambda path: path.stem)
def test_a_trap_gives_pythons_digest_or_pythons_error(trap, tmp_path):
    def outcome(engine):
        """Each engine has a copy of its own, since a trap may change its module."""
        (folder := tmp_path / engine).mkdir()
        try:
            return summary(shutil.copy(trap, folder), 50, "random", engine)["digest"]
        except GameCrash as error:
            return str(error).replace(str(folder), "")

    expected = outcome("python")
    assert ("RecursionError" in expected) == (trap.stem == "deep_recursion")
    assert outcome("auto") == expected


@pytest.mark.parametrize(("path", "strategy", "games"), list(pairings()))
def test_a_game_runs_natively_and_gives_pythons_digest(path, strategy, games):
    python, native = (summary(path, games, strategy, engine) for engine in ("python", "native"))
    assert python["engine"] == "python"
    assert (native["engine"], native["interpreted"]) == ("native", 0)
    assert native["digest"] == python["digest"]


@pytest.mark.parametrize("cluster", [None, "local"])
def test_workers_play_a_bot_from_another_file_natively(tmp_path, monkeypatch, cluster):
    (bot := tmp_path / "bot.py").write_text("def nth(view, moves, rng, n=0):\n    return moves[n % len(moves)]\n")
    asked = {"games": 300, "strategy": f"{bot}:nth,n=1,noise=0.3"}
    monkeypatch.setattr(runner, "_WORTH_PROCESSES", 0)
    native = steelyard.simulate(pig := str(ROOT / "examples" / "pig.py"), workers=2, cluster=cluster, **asked)
    assert (native.engine, native.interpreted) == ("native", 0)
    assert native.digest == steelyard.simulate(pig, workers=1, engine="python", **asked).digest
