from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Copies an example into the working folder, with each (old, new) edit made, and gives its path."""
    monkeypatch.chdir(tmp_path)

    def copy(name, *edits):
        text = (EXAMPLES / f"{name}.py").read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        if not edits:
            return str(EXAMPLES / f"{name}.py")  # So that it is loaded and compiled once.
        (tmp_path / "game.py").write_text(text)
        return str(tmp_path / "game.py")

    return copy
