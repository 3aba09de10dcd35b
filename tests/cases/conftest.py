import shutil
import textwrap
from pathlib import Path

import pytest

from support import DATA


@pytest.fixture
def case(command):
    """Runs a command in a folder that holds the games with known answers, and the examples."""
    for folder in (DATA / "cases" / "games", DATA.parents[1] / "examples"):
        shutil.copytree(folder, ".", dirs_exist_ok=True)
    return lambda line: command(f"{line} --workers 1" if line.split()[0] not in ("verify", "show", "replay") else line)


@pytest.fixture
def write(case):
    """Writes a file, from a text or from another file with each (old, new) edit made, and gives its path."""

    def write(path, text, *edits):
        text = Path(text).read_text() if text.endswith(".py") else textwrap.dedent(text)
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
        return path

    return write
