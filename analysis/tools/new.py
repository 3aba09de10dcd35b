"""The `new` command: writing a small game to start from."""

from importlib.resources import files
from pathlib import Path

from steelyard.simulator.errors import InputError
from steelyard.simulator.storage.files import write_text


def new(file: str | Path) -> Path:
    """Writes a small, commented game that runs as it is to a new `.py` file, and returns its path."""
    path = Path(file)
    if path.suffix != ".py":
        raise InputError(f"A game's file ends in .py, as in {path.stem or 'mygame'}.py.")
    if path.exists():
        raise InputError(f"{path} already exists, and is left as it is. Choose another name.")
    write_text(path, files(__package__).joinpath("template.txt").read_text(encoding="utf-8"))
    return path
