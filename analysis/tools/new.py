"""The `new` command: writing a small game to start from."""

from importlib.resources import files
from pathlib import Path

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.storage.files import write_text

KINDS = ("turns", "simultaneous", "teams", "cooperative", "solo", "factions")
"""The starting files in `templates`. The help in cli.py repeats them, so as not to import this."""


def new(file: str | Path, *, kind: str = "turns") -> Path:
    """Writes a small, commented game that runs as it is to a new `.py` file, and returns its path.

    `kind` is turns, simultaneous, teams, cooperative, solo or factions.
    """
    path, name = Path(file), str(kind).strip().lower().replace("-", "")
    if name not in KINDS:
        raise InputError(f"There is no kind of game {brief(kind)}. {hint(name, KINDS)}")
    if path.suffix != ".py":
        raise InputError(f"A game's file ends in .py, as in {path.stem or 'mygame'}.py.")
    if path.exists():
        raise InputError(f"{path} already exists, and is left as it is. Choose another name.")
    write_text(path, files(__package__).joinpath("templates", f"{name}.txt").read_text(encoding="utf-8"))
    return path
