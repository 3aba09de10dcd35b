import uuid
from pathlib import Path

import pytest

GAMES = Path(__file__).parents[1] / "calibration" / "games"
NAMES = ["Apple", "Beet", "Cherry", "Date", "Endive", "Fig", "Grape", "Hazel", "Kale", "Leek", "Melon", "Nut"]


@pytest.fixture
def draft(tmp_path, monkeypatch):
    """Writes the draft of twelve equal cards into the working folder, with other points for some, and edits made."""
    monkeypatch.chdir(tmp_path)

    def write(*edits, **points):
        text = (GAMES / "draft.py").read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        Path("draft.py").write_text(text)
        Path("draft.csv").write_text("name,points,copies\n" + "".join(f"{n},{points.get(n, 5)},2\n" for n in NAMES))
        return "draft.py"

    return write


@pytest.fixture
def game():
    return lambda name: str(next(Path(__file__).parents[1].glob(f"*/games/{name}.py")))


@pytest.fixture
def untrained():
    """An edit that makes the draft a game for which no cache has players."""
    return "class Draft:", f"class Draft:  # {uuid.uuid4()}"
