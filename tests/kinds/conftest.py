import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def folder_of_games(command):
    """Every test here works in a folder with the small games of each kind, the old cases and the examples."""
    for folder in (HERE / "games", HERE.parent / "data" / "cases" / "games", HERE.parents[1] / "examples"):
        shutil.copytree(folder, ".", dirs_exist_ok=True)


@pytest.fixture
def edited():
    """Writes a copy of a game with each (old, new) edit made, and gives its name."""

    def write(name, *edits):
        text = Path(name).read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        Path("edited.py").write_text(text)
        return "edited.py"

    return write
