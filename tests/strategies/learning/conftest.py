from pathlib import Path

import pytest

from steelyard.analysis.running import shelf


@pytest.fixture(autouse=True)
def player_cache(tmp_path, monkeypatch, real_ladder):
    """Each test starts with no trained player, and keeps the machine code of all."""
    monkeypatch.setattr(shelf, "cache_folder", lambda *_: tmp_path / "cache")
    return tmp_path / "cache" / "players"


@pytest.fixture
def game():
    """Gives the path of a game by its name: one of those here, an example or a prototype."""
    root = Path(__file__).parents[3]
    folders = (
        Path(__file__).parent / "games",
        root / "examples",
        root / "benchmarks/prototypes",
        root / "tests/kinds/games",
    )
    return lambda name: next(str(path) for folder in folders if (path := folder / f"{name}.py").exists())
