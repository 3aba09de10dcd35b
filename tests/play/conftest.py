import io
import json
import re
from pathlib import Path

import pytest

STASH = Path(__file__).parent / "games" / "stash.py"


@pytest.fixture
def play(command, monkeypatch):
    """Runs `steelyard play` on some typed lines, and gives what `command` does, with the record that it kept."""

    def run(game, flags, typed):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        done = command(f"play --records kept.jsonl {flags}", game)
        assert done.code == 0, done.err
        done.record = json.loads(Path("kept.jsonl").read_text().splitlines()[-1])
        return done

    return run


@pytest.fixture
def stash(tmp_path):
    """Writes the game Stash without some of its methods, and gives its path."""

    def write(*without):
        text = STASH.read_text()
        for name in without:
            text, found = re.subn(rf"    def {name}\(.*?\n\n(?=    def|\n)", "", text, flags=re.S)
            assert found == 1
        (path := tmp_path / "stash.py").write_text(text)
        return path

    return write
