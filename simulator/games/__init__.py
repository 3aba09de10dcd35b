"""The built-in games, a folder each, found by name."""

from importlib import import_module
from os import PathLike
from os.path import isfile
from pathlib import Path
from pkgutil import iter_modules

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Game
from steelyard.simulator.openspiel import PREFIX
from steelyard.simulator.openspiel.game import find_openspiel
from steelyard.simulator.origins import class_named
from steelyard.simulator.user.loading import load_game
from steelyard.simulator.user.source import Source

NAMES = sorted(module.name for module in iter_modules(__path__) if module.ispkg)
OTHERS = f"Give a game of your own as FILE.py, and one of OpenSpiel's as {PREFIX}NAME."
GameName = str | Path | type
"""A game as users give it: a name, the path of a .py file, or the class itself."""


def find_game(name: GameName) -> Game:
    """Finds a built-in game or one of OpenSpiel's by name, or loads a designer's game from its file or its class."""
    if not isinstance(name, str | PathLike) or class_named(str(name)):
        from steelyard.simulator.user.defined import class_game  # The command line seldom needs it.

        return class_game(name)
    folded = str(name).strip().lower()
    if folded.startswith(PREFIX):
        return find_openspiel(str(name))
    if folded.endswith(".py"):
        return load_game(Source.read(name), str(name))
    if folded not in NAMES:
        help_ = f"Did you mean {name}.py?" if isfile(f"{name}.py") else hint(folded, NAMES)
        raise InputError(f"There is no game {brief(name)}. {help_}\n{OTHERS}")
    game: Game = import_module(f"{__name__}.{folded}").GAME
    return game
