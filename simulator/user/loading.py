"""Finding the game in a designer's file: a plain Python class, or compiled functions."""

import inspect
from functools import cache, partial
from pathlib import Path

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Game
from steelyard.simulator.user.contract import REQUIRED, GameFile
from steelyard.simulator.user.plain_game import plain_game
from steelyard.simulator.user.source import Source


@cache
def load_game(source: Source, spec: str) -> Game:
    """The game in a file, whose path the user gave as `spec`."""
    module, file = source.module, GameFile(source, spec, partial(load_game, source, spec))
    if hasattr(module, "PUBLIC"):
        from steelyard.simulator.user.compiled_game import compiled_game  # Numba is slow to import.

        return compiled_game(file)
    classes = {kind for kind in vars(module).values() if inspect.isclass(kind) and kind.__module__ == module.__name__}
    fit = {kind: sum(hasattr(kind, name) for name in REQUIRED) + (kind.__name__ == "Game") / 2 for kind in classes}
    best = sorted((kind for kind in classes if fit[kind] == max(fit.values())), key=lambda kind: kind.__name__)
    if len(best) != 1:
        cause = f"could be {' or '.join(kind.__name__ for kind in best)}; call it Game" if best else "has no class"
        raise InputError(f"The game in {Path(spec).name} {cause}. `steelyard new FILE.py` writes one to start from.")
    return plain_game(best[0], file)
