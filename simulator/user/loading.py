"""A designer's own game, in one file: a plain Python class, or compiled functions."""

import inspect
from functools import cache
from pathlib import Path

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Game
from steelyard.simulator.user.contract import REQUIRED
from steelyard.simulator.user.source import Source


@cache
def load_game(source: Source, spec: str) -> Game:
    """`spec` is the path as the user gave it."""
    module = source.module
    if hasattr(module, "PUBLIC"):
        from steelyard.simulator.user.compiled_game import compiled_game

        return compiled_game(source, spec)
    from steelyard.simulator.user.read_class import plain_game

    classes = {own for own in vars(module).values() if inspect.isclass(own) and own.__module__ == module.__name__}
    fit = {own: sum(hasattr(own, name) for name in REQUIRED) + (own.__name__ == "Game") / 2 for own in classes}
    best = sorted((own for own in classes if fit[own] == max(fit.values())), key=lambda own: own.__name__)
    if len(best) != 1:
        cause = f"could be {' or '.join(own.__name__ for own in best)}; call it Game" if best else "has no class"
        raise InputError(f"The game in {Path(spec).name} {cause}. `steelyard new FILE.py` writes one to start from.")
    return plain_game(best[0], source, spec)
